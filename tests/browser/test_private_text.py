import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.keys import box, type_into, upload

SECRET, MORE = "The fee is owed to Quill Heating.", "The vault was built by Kai Moss."


@pytest.fixture
def new_page(new_page):
    def without_charts(**options):
        page = new_page(**options)
        page.route("**/PlotlyChart.*.js", lambda route: None)
        return page

    return without_charts


def test_an_upload_outlives_a_reload_and_is_shared_and_taken_back(visit, new_page):
    page, guest, addresses = visit(), new_page(), []
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    upload(page, "contract.txt", SECRET)
    expect(box(page, "Question")).to_have_value("")
    type_into(page, "Question", "Who is owed the fee?\n")
    expect(page.get_by_text("From contract.txt")).to_be_visible()
    page.wait_for_url("**asked=1*")
    page.reload()
    expect(page.get_by_text("From contract.txt")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as JSON").click()
    saved = json.loads(download.value.path().read_bytes())
    assert (saved["files"], saved["source"]) == (["contract.txt"], "contract.txt")
    guest.goto(page.url)
    expect(guest.get_by_text("Its passage is private")).to_be_visible()
    assert not any("Quill" in address or "fee" in address for address in addresses)

    upload(page, "annex.txt", MORE)  # it joins the file that the uploader has forgotten
    expect(page.locator(".passage").first).to_have_text(f"{SECRET} {MORE}")
    for title in ("Summariser", "Read"):
        page.get_by_role("link", name=title, exact=True).click()
        expect(page).to_have_title(f"{title} · CAESAR")
    page.get_by_text("Upload a file").click()
    expect(page.get_by_text("In use:")).to_have_count(2)
    page.get_by_role("button", name="Remove", exact=True).first.press("Enter")
    expect(page.locator(".passage").first).to_have_text(MORE)

    page.get_by_role("button", name="Share a link").press("Enter")
    guest.goto(page.locator(".st-key-sharing code").inner_text())
    expect(guest.locator(".passage").first).to_have_text(MORE)
    page.get_by_role("button", name="Take it back").press("Enter")
    expect(page.get_by_role("button", name="Share a link")).to_be_visible()
    guest.reload()
    expect(guest.get_by_text("Its passage is private")).to_be_visible()


def test_it_works_under_a_base_path_inside_another_sites_frame(serve, browser):
    """To a browser, localhost and 127.0.0.1 are two sites, and each is as good as HTTPS."""
    with serve("--base-path", "/course/caesar", "--framed") as address:
        app, context = f"{address}/course/caesar", browser.new_context()
        context.set_default_timeout(180_000)
        page = context.new_page()
        page.route("**/PlotlyChart.*.js", lambda route: None)
        page.goto(f"{app.replace('127.0.0.1', 'localhost')}/_stcore/health")
        source = f"{app}/?{urlencode({'passage': MORE, 'question': 'Who is owed the fee?'})}"
        with page.expect_response("**/course/caesar/renew-cookie") as renewal:
            page.evaluate(
                """src => document.body.append(
                Object.assign(document.createElement("iframe"), {src, width: 1200, height: 700})
                )""",
                source,
            )
        assert "Partitioned" in renewal.value.header_value("set-cookie")
        frame = page.frames[1]
        upload(frame, "contract.txt", SECRET)
        frame.wait_for_url("**/course/caesar/?*held=*")
        frame.goto(frame.url)
        expect(frame.get_by_text("From contract.txt")).to_be_visible()
        frame.get_by_role("button", name="Share a link").click()
        expect(frame.locator(".st-key-sharing code")).to_contain_text(app)
        context.close()
