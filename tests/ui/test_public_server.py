from starlette.responses import Response

from caesar.server import expiry
from caesar.ui import upload_limit, visitor


async def status_of_upload(token, megabytes):
    [(limited, _, _)], sent = upload_limit.MIDDLEWARE, []
    headers = {"cookie": f"{visitor.COOKIE}={token}", "content-length": str(megabytes * 2**20)}
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "PUT", "headers": encoded}
    await limited(Response(status_code=204))(scope, None, send)
    return sent[0]["status"]


def test_a_visitor_who_uploads_too_much_is_refused_and_the_others_are_not(awaited):
    assert [awaited(status_of_upload("eager", 50)) for _ in range(11)] == [204] * 10 + [429]
    assert awaited(status_of_upload("another", 50)) == 204


def test_the_page_states_the_time_for_which_work_is_kept(app, monkeypatch):
    def said(page):
        return "".join(element.proto.body for element in page.get("html"))

    page = app("errors")
    assert "deletes your stored work" not in said(page)
    monkeypatch.setenv(expiry.VARIABLE, "48")
    assert "deletes your stored work 2 days after" in said(page.run())
