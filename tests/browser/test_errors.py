import csv
import io
import json
import re

from playwright.sync_api import expect

from caesar.analysis import notes
from caesar.ui import visitor

PASSAGE = "The mill has nine wheels. Tea is $3 to 4$ and *cake* is in the <east> room."
MISS = "Which <b>metal</b> is *it*?"
QUESTIONS = (
    "passage,question,answer,kind\n"
    f"{PASSAGE},How many wheels has the mill?,nine,count\n"
    f"{PASSAGE},What is the cake made of?,Flour,stuff\n"
    f"{PASSAGE},{MISS},Zinc,stuff\n"
    f"{PASSAGE},Why?,,other\n"
)
TAG = "=bad <i>gold</i>"


def test_upload_filter_open_tag_reload_and_export(visit, new_page, choose):
    page = visit("/errors")
    rows = page.locator(".cases a")
    expect(page.get_by_text("162 questions, answered by")).to_be_visible()
    page.get_by_text("Analyse your own questions").click()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": QUESTIONS.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_text("4 questions on 1 passage, 3 with a gold answer")).to_be_visible()
    page.get_by_role("button", name="Analyse", exact=True).click()
    expect(rows).to_have_count(4)
    expect(page.locator(".headline")).to_contain_text("3 of 4 scored")

    page.locator(".bars").get_by_role("button", name="Gold cannot be reached").click()
    expect(rows).to_have_count(2)
    rows.filter(has_text=MISS).press("Enter")
    heading = page.get_by_role("heading", name=MISS)
    expect(heading).to_be_in_viewport()
    expect(page.locator(".passage").first).to_have_text(PASSAGE)
    expect(page.locator(".evidence")).to_contain_text("the gold is not in the passage")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)

    tags, note = editor(page)
    write(tags, TAG, "Enter")
    expect(rows.locator(".tag")).to_have_text(TAG)
    page.keyboard.press("Escape")
    write(note, "Zinc is nowhere.")
    page.get_by_role("button", name="Previous", exact=True).click()
    expect(rows.filter(has_text=MISS)).to_contain_text("Zinc is nowhere.")
    expect(note).to_be_empty()

    page.reload()
    expect(rows).to_have_count(2)
    page.locator(".bars").get_by_role("button", name="Gold cannot be reached").click()
    expect(rows).to_have_count(4)
    page.get_by_role("tab", name="Tags").click()
    page.locator(".bars").get_by_role("button", name=TAG).click()
    expect(rows).to_have_count(1)
    expect(heading).to_be_visible()
    page.get_by_role("tab", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Rows as CSV").click()
    [row] = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert (row["question"], row["tags"], row["note"]) == (MISS, f"'{TAG}", "Zinc is nowhere.")

    [token] = [c["value"] for c in page.context.cookies() if c["name"] == visitor.COOKIE]
    assert token not in page.url
    stranger = new_page(viewport={"width": 390, "height": 844})
    stranger.goto(page.url)
    expect(stranger.locator(".headline")).to_contain_text(re.compile(r"Questions\s*162"))
    expect(stranger.get_by_text("belongs to another browser")).to_be_visible()
    expect(stranger.locator(".passage .gold").first).to_be_visible()
    assert stranger.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390

    # Where the server was not sent the cookie, as on some hosts, the browser hands it over.
    stranger.set_viewport_size({"width": 1440, "height": 900})
    seen_by_scripts = f"{{ get: () => '{visitor.COOKIE}={token}', set() {{}} }}"
    stranger.add_init_script(f"Object.defineProperty(document, 'cookie', {seen_by_scripts})")
    stranger.goto("/errors")
    expect(stranger.locator(".headline")).to_be_visible()
    stranger.locator('[data-test-script-state="notRunning"]').wait_for()
    choose(stranger, "Analysis", "mine.csv", exact=False)
    expect(stranger.locator(".cases .tag")).to_have_text(TAG)


def editor(page):
    boxes = ("combobox", "Tags"), ("textbox", "Note")
    return (page.get_by_role(role, name=name, exact=True) for role, name in boxes)


def write(box, text, key=None):
    """With real keys, since filling a box would hide that it takes none."""
    box.click()
    box.page.keyboard.type(text)
    if key:
        box.page.keyboard.press(key)


def opened_tags(page):
    return page.locator('.cases [aria-current="true"] .tag')


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Rows as CSV").click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def test_a_download_holds_what_was_typed_a_moment_before(visit):
    page = visit("/errors")
    page.get_by_role("tab", name="Export").click()
    expect(page.get_by_role("button", name="Rows as CSV")).to_be_visible()
    _, note = editor(page)
    for typed, whole in (("Just now", "Just now"), (", then changed", "Just now, then changed")):
        write(note, typed)
        assert [row["note"] for row in downloaded(page) if row["note"]] == [whole]
    write(page.get_by_placeholder("Search", exact=True), "then changed")
    assert len(downloaded(page)) == 1


def test_tags_and_notes_are_never_lost(visit):
    page, heading = visit("/errors"), ".section-heading .eyebrow >> nth=0"
    tags, note = editor(page)
    write(tags, "long gold", "Tab")
    expect(tags).not_to_be_focused()
    expect(opened_tags(page)).to_have_text(["long gold"])
    write(note, "Left at once")
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator(heading)).to_contain_text("Question 2 of")
    write(tags, "long", "Enter")
    expect(opened_tags(page)).to_have_text(["long"])
    page.keyboard.press("Escape")

    other = page.context.new_page()
    other.goto(page.url)
    expect(opened_tags(other)).to_have_text(["long"])
    page.get_by_role("button", name="Add the tag long gold").click()
    expect(opened_tags(page)).to_have_text(["long", "long gold"])
    write(next(editor(other)), "theirs, LONG", "Enter")
    expect(opened_tags(other)).to_have_text(["long", "long gold", "theirs"])
    other.close()

    write(note, "Half a thou")
    expect(page.locator(".cases a").nth(1)).to_contain_text("Half a thou")
    expect(note).to_be_focused()
    page.reload()
    expect(page.locator(heading)).to_contain_text("Question 2 of")
    expect(page.locator(".cases a").nth(1)).to_contain_text("Half a thou")
    expect(note).to_have_value("Half a thou")

    page.get_by_role("tab", name="Tags").click()
    page.locator(".bars").get_by_role("button", name="long gold").click()
    expect(page.locator(heading)).to_contain_text("Question 1 of 2")
    expect(note).to_have_value("Left at once")
    write(tags, "", "Backspace")
    expect(page.get_by_text("the open one is outside the filter")).to_be_visible()
    page.keyboard.press("Escape")

    note.fill(too_long := "x" * (notes.NOTE_CHARACTERS + 1))
    expect(page.get_by_role("alert").filter(has_text="A note takes")).to_be_visible()
    expect(note).to_have_value(too_long)


def test_from_four_systems_to_a_report_with_two_coders_tags(visit, new_page, tmp_path):
    def file(name, contents):
        return {"name": name, "mimeType": "text/plain", "buffer": contents.encode()}

    def press(name):
        page.locator('[data-test-script-state="notRunning"]').wait_for()
        page.get_by_role("button", name=name, exact=isinstance(name, str)).first.click()

    def fetched(name):
        with page.expect_download() as download:
            press(re.compile(name))
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    lines = [f"q{n},Oda built mill {n} in 1874.,Who built mill {n}?,Oda" for n in range(12)]
    misses = {"old": [11], "new": [0, 1, 2, 11], "worst": range(4, 12), "same": [11]}
    answers = [
        file(
            f"{name}.json",
            json.dumps({f"q{n}": "1874" if n in wrong else "Oda" for n in range(12)}),
        )
        for name, wrong in misses.items()
    ]
    page = visit("/errors")
    rows, uploads = page.locator(".cases a"), page.locator("input[type=file]")
    page.get_by_text("Analyse your own questions").click()
    uploads.first.set_input_files(file("q.csv", "\n".join(["id,passage,question,answer", *lines])))
    expect(page.get_by_text("12 questions on 12 passages")).to_be_visible()
    uploads.last.set_input_files(answers)
    expect(page.get_by_text(": 12 answers.")).to_have_count(4)
    press("Analyse")
    expect(page.get_by_text("worst.json is worse than old.json")).to_be_visible()

    press(re.compile("1 suspect golds"))
    expect(rows).to_have_count(1)
    expect(page.locator("table.answers tr.wrong")).to_have_count(4)
    press(re.compile("Correct the gold"))
    press("Accept it too")
    expect(page.get_by_text("The gold answers of 1 question were changed")).to_be_visible()

    press("broke 3")
    expect(rows).to_have_count(3)
    tags, note = editor(page)
    for place, tag in enumerate(("date", "date", "vague")):
        rows.nth(place).click()
        expect(page.get_by_text(f"Question {place + 1} of 3")).to_be_visible()
        write(tags, tag, "Tab")
        expect(opened_tags(page)).to_have_text([tag])
    write(note, "It gave <b>the year</b>.")
    expect(rows.last).to_contain_text("the year")

    page.get_by_role("tab", name="Tags").click()
    page.get_by_text("Code the errors with a colleague").click()
    sample = fetched("Sample as CSV").read_text("utf-8-sig")
    assert sample.count("Who built") == 3 and "vague" not in sample
    theirs = sample.replace(",,,Oda built", ",Date,,Oda built")
    uploads.last.set_input_files(file("sample.csv", theirs))
    write(page.get_by_role("textbox", name="Their name"), "Ann")
    press("Merge")
    expect(page.locator("table.kappas")).to_contain_text(re.compile(r"date\s*2\s*0\s*1\s*0.00"))
    press("Settle 1 disagreement")
    expect(rows).to_have_count(1)
    press("Keep both")
    expect(page.get_by_text("Settled: 1 of 1 disagreement")).to_be_visible()

    page.get_by_role("tab", name="Export").click()
    report = new_page(offline=True)
    report.goto(fetched("Report").as_uri())
    expect(report.locator("#tags")).to_contain_text("It gave <b>the year</b>.")
    expect(report.locator("#tags")).to_contain_text("Agreement with Ann")
    expect(report.locator("article img")).to_have_count(3)
    report.get_by_label("Show").select_option(label="vague (1)")
    expect(report.locator("article:visible")).to_have_count(1)
    write(report.get_by_label("Search"), "no such words")
    expect(report.locator("article:visible")).to_have_count(0)


def test_a_restart_of_the_server_loses_neither_the_place_nor_a_note(browser, serve, tmp_path):
    page = browser.new_page()
    page.set_default_timeout(180_000)
    tags, note = editor(page)
    with serve(CAESAR_DATA_DIR=str(tmp_path)) as address:
        page.goto(f"{address}/errors")
        page.get_by_role("button", name="Next", exact=True).click()
        expect(page.get_by_text("Question 2 of")).to_be_visible()
        page.locator('[data-test-script-state="notRunning"]').wait_for()
        write(note, "Before it went down.")
        expect(page.locator(".cases a").nth(1)).to_contain_text("Before it went down.")
    expect(note).to_be_disabled()
    with serve(port=int(address.rpartition(":")[2]), CAESAR_DATA_DIR=str(tmp_path)):
        expect(note).to_be_enabled()
        write(tags, "afterwards", "Enter")
        expect(note).to_have_value("Before it went down.")
        expect(page.locator(".cases a").nth(1).locator(".tag")).to_have_text("afterwards")
        expect(page.get_by_text("Question 2 of")).to_be_visible()
    page.close()


def test_a_flipped_answer_is_one_click_from_its_heatmaps(visit, choose):
    page = visit("/errors", analysis="practice", slice="Question word:: who")
    page.get_by_text("Test a hunch").click()
    choose(page, "Rule", "a rule of your own", key="End")
    write(page.get_by_role("textbox", name="Your rule"), "Who -> When")
    page.get_by_role("button", name=re.compile(r"Rewrite \d+ questions")).click()
    flip = page.locator(".flips a").first
    expect(flip.locator("u")).to_have_text(["Who", "When"])
    flip.click()
    expect(page.locator(".question").last).to_contain_text("When")
    expect(page.locator(".js-plotly-plot .ytick").first).to_be_attached()
    assert "When" in page.locator(".js-plotly-plot .ytick").all_text_contents()


def test_the_server_sets_the_cookie_again_so_that_safari_keeps_it(page):
    with page.expect_response("**/renew-cookie") as renewal:
        page.goto("/errors")
    token = page.request.post("/renew-cookie").headers["set-cookie"].partition(";")[0]
    assert re.fullmatch(f"{visitor.COOKIE}=[0-9a-f]{{32}}", token)
    assert f"Max-Age={400 * 24 * 3600}" in renewal.value.header_value("set-cookie")
