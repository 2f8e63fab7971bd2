"""One gate for every request: only the routes that the product uses, and only within the limits.

Left alone, Gradio would relay any URL, serve any upload and keep any file that it is sent.
"""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from anyio import CancelScope, move_on_after
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from protonet import limits
from protonet.errors import InputError, Message, ProtoNetError

from .fairness import Claim, address_of, choose_eviction
from .routes import refusal, route_of

# These are counted apart, since a whole class fetches them in the same second.
_STATIC = re.compile(
    r"/(|config/?|theme\.css|favicon\.ico|manifest\.json|robots\.txt|(assets|static|svelte|page)/.+)"
)
_READABLE = re.compile(
    r"/gradio_api/(info/?|app_id/?|startup-events|queue/data|heartbeat/[\w-]+|call/classify/\w+)"
)


@dataclass(eq=False)
class _Admitted:
    """A request that is being served."""

    address: str
    idle_since: float | None = None
    """Since when it has waited for its client. None while the server is working on it."""
    size: int = 0
    running: CancelScope = field(default_factory=CancelScope)
    refusal: Response | None = None

    def stop(self, error: ProtoNetError, status: int) -> None:
        self.refusal = refusal(error, status)
        self.refusal.headers["connection"] = "close"  # its body may never arrive
        self.size = 0
        self.running.cancel()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Marks a wait for the client, and stops the request if that takes too long."""
        before, self.idle_since = self.idle_since, time.monotonic()
        with move_on_after(limits.SILENCE.most) as deadline:
            yield
        self.idle_since = before
        if deadline.cancelled_caught:
            self.stop(limits.SILENCE.error(Message("the_request")), 408)
        if self.refusal:
            raise ClientDisconnect


class Guard:
    def __init__(self, app: ASGIApp, writable: Mapping[str, limits.Limit]) -> None:
        """`writable` has each route that takes a body, and the most that it takes."""
        self.app = app
        self.writable = [(compile_path(path)[0], most) for path, most in writable.items()]
        self.crowds: dict[limits.Limit, set[_Admitted]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        if scope.get("root_path"):
            self._restore_prefix(scope)
        path = route_of(scope)
        reading, at_once = scope["method"] in ("GET", "HEAD"), limits.REQUESTS_AT_ONCE
        request, limit = _Admitted(address_of(scope)), None
        if reading and _READABLE.fullmatch(path):
            # Gradio's streams stay open for as long as their client likes.
            limit, request.idle_since = limits.REQUEST_BYTES, time.monotonic()
        elif reading and _STATIC.fullmatch(path):
            limit, at_once = limits.REQUEST_BYTES, limits.STATIC_AT_ONCE
        elif scope["method"] == "POST":
            limit = next((most for route, most in self.writable if route.fullmatch(path)), None)
        if limit is None:
            return await refusal(InputError("no_such_route"), 404)(scope, receive, send)
        if int(Headers(scope=scope).get("content-length", 0)) > limit.most:
            return await refusal(limit.error(Message("the_request")))(scope, receive, send)
        if not self._admit(request, at_once):
            return await refusal(at_once.error(Message("server_busy")), 429)(scope, receive, send)
        try:
            return await self._serve(request, limit, scope, receive, send)
        finally:
            self.crowds[at_once].discard(request)

    def _restore_prefix(self, scope: Scope) -> None:
        """Puts back a prefix that a proxy took off, if the route begins with the same letters.

        Under the prefix "/playground", "/playground/decide" would otherwise be read as "/decide".
        """
        if not self._is_known(route_of(scope)) and self._is_known(scope["path"]):
            scope["path"] = scope["root_path"] + scope["path"]

    def _is_known(self, path: str) -> bool:
        patterns = [_STATIC, _READABLE, *(route for route, _ in self.writable)]
        return any(pattern.fullmatch(path) for pattern in patterns)

    def _admit(self, request: _Admitted, at_once: limits.Limit) -> bool:
        crowd = self.crowds.setdefault(at_once, set())
        if len(crowd) >= at_once.most:
            claims = (Claim(other, other.address, other.idle_since) for other in crowd)
            if (leaving := choose_eviction(claims, request.address)) is None:
                return False
            leaving.stop(at_once.error(Message("server_busy")), 429)
            crowd.remove(leaving)
        crowd.add(request)
        return True

    def _hold(self, request: _Admitted, size: int) -> None:
        """Counts more of a body. Small ones always fit, so that verdicts never wait for uploads."""
        request.size += size
        if request.size <= limits.MB:
            return
        large = [
            other for crowd in self.crowds.values() for other in crowd if other.size > limits.MB
        ]
        while request.size and sum(other.size for other in large) > limits.HELD_BYTES.most:
            claims = (Claim(other, other.address, other.idle_since, other.size) for other in large)
            leaving = choose_eviction(claims, request.address, 0) or request
            leaving.stop(limits.HELD_BYTES.error(Message("server_busy")), 429)

    async def _serve(
        self, request: _Admitted, limit: limits.Limit, scope: Scope, receive: Receive, send: Send
    ) -> None:
        has_body = answered = False

        async def counted() -> Event:
            nonlocal has_body
            if has_body:  # what comes next is the client's leaving, which has no deadline
                return await receive()
            with request.waiting():
                message = await receive()
            has_body = not message.get("more_body")
            self._hold(request, len(message.get("body", b"")))
            if request.size > limit.most:
                request.stop(limit.error(Message("the_request")), 413)
            if request.refusal:
                raise ClientDisconnect
            return message

        async def timed(message: Event) -> None:
            nonlocal answered
            if not request.refusal:
                with request.waiting():
                    await send(message)
                    answered = True

        with request.running, suppress(ClientDisconnect):
            await self.app(scope, counted, timed)
        if request.refusal and not answered:
            with move_on_after(limits.SILENCE.most):
                await request.refusal(scope, receive, send)
