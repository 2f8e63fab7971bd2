"""Puts every route behind Gradio's login, which by itself covers only Gradio's own."""

import re

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from .routes import route_of

# The login form and its files, and the request by which Gradio starts itself.
_OPEN = re.compile(
    r"/(|login|config/?|theme\.css|favicon\.ico|manifest\.json|robots\.txt"
    r"|(assets|static|svelte)/.+|gradio_api/(startup-events|app_id/?))"
)


async def is_logged_in(scope: Scope) -> bool:
    """Tells whether the request has the login, or the app asks for none."""
    return bool(await scope["app"].is_authenticated(Request(scope)))


class Login:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _OPEN.fullmatch(route_of(scope)) or await is_logged_in(scope):
            return await self.app(scope, receive, send)
        return await JSONResponse({"error": "Not authenticated"}, 401)(scope, receive, send)
