"""One gate for every request: only the routes that the product uses, and only within the limits.

Left alone, Gradio would relay any URL, serve any upload and keep any file that it is sent.
"""

import re
from collections import Counter
from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from protonet import limits
from protonet.errors import InputError, LimitError

from .routes import refusal

# These are counted apart, since a whole class fetches them in the same second.
_STATIC = re.compile(
    r"/(|config/?|theme\.css|favicon\.ico|manifest\.json|robots\.txt|(assets|static|svelte|page)/.+)"
)
_READABLE = re.compile(
    r"/gradio_api/(info/?|app_id/?|startup-events|queue/data|heartbeat/[\w-]+|call/classify/\w+)"
)


class Guard:
    def __init__(self, app: ASGIApp, writable: Mapping[str, limits.Limit]) -> None:
        """`writable` has each route that takes a body, and the most that it takes."""
        self.writable = [(compile_path(path)[0], most) for path, most in writable.items()]
        self.app, self.requests, self.held = app, Counter[limits.Limit](), 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        reading, crowd = scope["method"] in ("GET", "HEAD"), limits.REQUESTS_AT_ONCE
        limit = limits.REQUEST_BYTES if reading and _READABLE.fullmatch(path) else None
        if reading and _STATIC.fullmatch(path):
            limit, crowd = limits.REQUEST_BYTES, limits.STATIC_AT_ONCE
        elif scope["method"] == "POST":
            limit = next((most for route, most in self.writable if route.fullmatch(path)), None)
        if limit is None:
            return await refusal(InputError("there is no such route"), 404)(scope, receive, send)
        if self.requests[crowd] >= crowd.most:
            return await refusal(crowd.error("the server is busy"), 429)(scope, receive, send)
        self.requests[crowd] += 1
        try:
            return await self._admit(limit, scope, receive, send)
        finally:
            self.requests[crowd] -= 1

    async def _admit(self, limit: limits.Limit, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0
        failure: tuple[LimitError, int] | None = None

        async def counted() -> Message:
            nonlocal size, failure
            message = await receive()
            size += (arrived := len(message.get("body", b"")))
            self.held += arrived
            if size > limit.most:
                failure = limit.error("the request"), 413
            elif self.held > limits.HELD_BYTES.most and size > limits.MB:
                failure = limits.HELD_BYTES.error("the server is busy"), 429
            return {"type": "http.disconnect"} if failure else message

        async def unless_failed(message: Message) -> None:
            if not failure:
                await send(message)

        if int(Headers(scope=scope).get("content-length", 0)) > limit.most:
            return await refusal(limit.error("the request"))(scope, receive, send)
        try:
            await self.app(scope, counted, unless_failed)
        except ClientDisconnect:
            pass
        finally:
            self.held -= size
        return await refusal(*failure)(scope, receive, send) if failure else None
