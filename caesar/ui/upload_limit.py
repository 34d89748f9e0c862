"""A limit on how much one visitor uploads, since Streamlit holds every file in memory."""

from cachetools import TTLCache
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from caesar.ui import visitor

MEGABYTES, MINUTES = 500, 10
REFUSAL = f"You can upload {MEGABYTES} MB in {MINUTES} minutes. Try again a little later."

_sizes: TTLCache[str, list[int]] = TTLCache(10_000, 60 * MINUTES)


def _limited(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = scope.get("method") == "PUT" and not _has_room(Request(scope))
        await (PlainTextResponse(REFUSAL, 429) if is_refused else app)(scope, receive, send)

    return serve


def _has_room(request: Request) -> bool:
    sizes = _sizes.setdefault(request.cookies.get(visitor.COOKIE, ""), [])
    size = int(request.headers.get("content-length", MEGABYTES * 2**20))
    if has_room := sum(sizes) + size <= MEGABYTES * 2**20:
        sizes.append(size)
    return has_room


MIDDLEWARE = [Middleware(_limited)]
