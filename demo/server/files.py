"""The page's files, served so that a first visit is quick and no visit mixes two releases.

Their addresses hold a hash of them all, so a browser keeps them for good and never asks again.
"""

import hashlib
import posixpath
import re
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from protonet.errors import InputError
from protonet.locations import ASSETS

from .login import is_logged_in
from .routes import refusal, route_of

STATIC = Path(__file__).parent.parent / "static"

# Not from `mimetypes`, which on Windows reads a registry that often calls scripts plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_MODULE_IMPORT = re.compile(r'^(?:import|export|\}).*"(\.[^"]+\.js)";\r?$', re.MULTILINE)
_DYNAMIC_IMPORT = re.compile(r'import\("\./([^"]+)"\)')
_SHEET_IMPORT = re.compile(r'@import "([^"]+)";')


class PageFiles:
    """The files as they were at the start, so that an update on disk waits for a restart."""

    def __init__(self, folder: Path = STATIC) -> None:
        paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
        paths |= {f"fonts/{path.name}": path for path in (ASSETS / "fonts").iterdir()}
        self._files = {n: p.read_bytes() for n, p in sorted(paths.items()) if p.suffix in _TYPES}
        # The types change when a request or a reply does, and an open page must then load again.
        digest = hashlib.sha256((folder / "core" / "api.d.ts").read_bytes())
        for name, content in self._files.items():
            digest.update(name.encode() + content)
        self.version = digest.hexdigest()[:12]
        self._files["main.css"] = _SHEET_IMPORT.sub(
            lambda found: self.text(found[1]), self.text("main.css")
        ).encode()

    def text(self, name: str) -> str:
        return self._files[name].decode()

    def modules(self, entry: str) -> list[str]:
        """Returns a module, and all that must load before it runs."""
        found = [entry]
        for name in found:
            for target in _MODULE_IMPORT.findall(self.text(name)):
                imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
                if imported not in found:
                    found.append(imported)
        return found

    def head(self) -> str:
        """Returns tags that fetch the whole playground at once, instead of level by level."""
        folder = f"page/{self.version}/"
        steps = _DYNAMIC_IMPORT.findall(self.text("start.js"))
        names = dict.fromkeys(name for step in steps for name in self.modules(step))
        # A browser has six connections, and Gradio's own files must not wait behind all of ours.
        preloads = (
            f'<link rel="modulepreload" fetchpriority="low" href="{folder}{name}" />'
            for name in names
        )
        return self.text("head.html").replace("{folder}", folder) + "".join(preloads)

    async def respond(self, request: Request) -> Response:
        name = request.path_params["name"]
        if request.path_params["version"] != self.version or name not in self._files:
            return refusal(InputError("no_such_route"), 404)
        headers = {"cache-control": "private, max-age=31536000, immutable"}
        return Response(self._files[name], headers=headers, media_type=_TYPES[Path(name).suffix])


class Preload:
    """Adds the page's tags to Gradio's HTML, so that both load side by side.

    Gradio's own `head` option would add them only once its scripts have loaded, a second later.
    """

    def __init__(self, app: ASGIApp, files: PageFiles) -> None:
        self.app, self.head = app, files.head()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope.get("method") == "GET" and route_of(scope) == "/"
        if not (is_page and await is_logged_in(scope)):
            return await self.app(scope, receive, send)
        theme = scope["app"].get_blocks().theme_hash
        language = quote(Request(scope).query_params.get("lang", ""), safe="")
        tags = self.head.replace("{theme}", theme).replace("{lang}", language).encode()

        async def with_tags(message: Event) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                del headers["content-length"]
                headers["cache-control"] = "no-cache"  # it names the files' version
            else:
                before, end, after = message["body"].rpartition(b"</head>")
                message["body"] = before + (tags + end if end else b"") + after
            await send(message)

        return await self.app(scope, receive, with_tags)
