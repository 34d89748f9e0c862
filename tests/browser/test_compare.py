from playwright.sync_api import expect

from caesar import Reader
from caesar.analysis import scoreboard
from caesar.reader import checkpoint
from caesar.views.markup import percent

PASSAGE = "Tea is $3 in the <east> room. The *mill* was built by Oda Venn in 1874."
QUESTION = "Who built the mill?"


def test_two_readers_are_compared_on_the_same_axes(visit, choose):
    page = visit("/compare", passage=PASSAGE, question=QUESTION)
    expect(page.locator(".passage")).to_have_text(PASSAGE)
    expect(page.locator(".answer-group li")).to_have_count(len(checkpoint.shipped()))
    expect(page.locator(".scoreboard tbody tr")).to_have_count(len(scoreboard.load().rows))

    titles = {"bidaf": "BiDAF", "rasor": "RaSoR"}
    readings = [Reader.load(name, "cpu").read(PASSAGE, QUESTION) for name in titles]
    for title, reading in zip(titles.values(), readings, strict=True):
        group = page.locator(".answer-group", has_text=title)
        expect(group.locator(".quoted")).to_have_text(reading.answer.text)
        expect(group.locator("li", has_text=title)).to_contain_text(percent(reading.reply.chance))

    pointer = page.locator('.st-key-compare-pointer[data-stale="false"]')
    for menu, title in zip(("First reader", "Second reader"), titles.values(), strict=True):
        choose(page, menu, title)
        expect(pointer).to_contain_text(title)
    headings = [f"{t}: “{r.answer.text}”" for t, r in zip(titles.values(), readings, strict=True)]
    for chart in (page.locator(".st-key-compare-attention"), pointer):
        expect(chart.locator(".annotation")).to_have_text(headings)
        expect(chart.locator(".xtick")).to_have_count(len(readings[0].tokens))
    expect(page.get_by_text("Where each passage word looks in the question")).to_be_visible()

    choose(page, "Second reader", "MPCM")
    expect(page.get_by_text("The raw affinity of each pair of words")).to_be_visible()

    page.get_by_role("button", name="Open MPCM on the Read page").click()
    expect(page.get_by_role("heading", name="The relevancy filter")).to_be_visible()
    expect(page.locator(".passage").first).to_have_text(PASSAGE)


def test_an_empty_question_is_named_and_the_scores_stay(visit):
    page = visit("/compare", passage=PASSAGE, question=" ")
    expect(page.get_by_role("alert")).to_contain_text("The question is empty")
    expect(page.locator(".answer-group")).to_have_count(0)
    expect(page.locator(".scoreboard")).to_be_visible()
