"""The API's uploads: each is its sender's alone, is used once, and is then deleted.

Gradio's own store names a file by its content and keeps it, and would fetch any URL given
in a file's place.
"""

import asyncio
import atexit
import json
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anyio import to_thread
from gradio.utils import get_upload_folder
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from protonet import limits
from protonet.errors import InputError, ProtoNetError

from .routes import refusal

UPLOAD_ROUTE = "/gradio_api/upload"
CALL_ROUTES = ("/gradio_api/queue/join", "/gradio_api/call/classify")

_UNUSED_SECONDS = 600


@dataclass(frozen=True)
class _Held:
    name: str
    size: int


class Uploads:
    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}
        atexit.register(self._discard_all)

    async def receive(self, request: Request) -> Response:
        async with request.form(max_files=2) as form:
            files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
            sizes = [file.size or 0 for file in files] + [h.size for h in list(self._held.values())]
            if sum(sizes) > limits.HELD_BYTES.most:
                return refusal(limits.HELD_BYTES.error("the server is busy"), 429)
            paths = [await to_thread.run_sync(self._store, file) for file in files]
        for path in paths:
            asyncio.get_running_loop().call_later(_UNUSED_SECONDS, self._discard, path)
        return JSONResponse(paths)

    def take(self, file: Any) -> tuple[str, bytes] | None:
        """The upload's name and content, for the last time."""
        if not self.holds(file):
            return None
        taken = self._held[file["path"]].name, Path(file["path"]).read_bytes()
        self._discard(file["path"])
        return taken

    def holds(self, file: Any) -> bool:
        return isinstance(file, dict) and str(file.get("path")) in self._held

    def _store(self, file: UploadFile) -> str:
        path = Path(get_upload_folder()).absolute() / f"protonet-{secrets.token_hex(16)}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with path.open("wb") as stored:
            shutil.copyfileobj(file.file, stored)
        self._held[str(path)] = _Held((file.filename or "the file")[:500], file.size or 0)
        return str(path)

    def _discard_all(self) -> None:
        for path in list(self._held):
            self._discard(path)

    def _discard(self, path: str) -> None:
        self._held.pop(path, None)
        Path(path).unlink(missing_ok=True)


class OnlyUploads:
    """Refuses a call that names any file but an upload, before Gradio can go and get it."""

    def __init__(self, app: ASGIApp, uploads: Uploads) -> None:
        self.app, self.uploads = app, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith(CALL_ROUTES):
            return await self.app(scope, receive, send)
        body = await Request(scope, receive).body()
        try:
            self._check(body)
        except ProtoNetError as error:
            return await refusal(error)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, again, send)

    def _check(self, body: bytes) -> None:
        limits.check_json(body, "the request")
        try:
            files = list(_files_in(json.loads(body)))
        except (ValueError, RecursionError):
            raise InputError("the request is not JSON") from None
        if not all(map(self.uploads.holds, files)):
            for file in files:
                self.uploads.take(file)
            raise InputError("upload each file with the call; a URL or a path here is not accepted")


def _files_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and ("path" in value or "url" in value):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _files_in(member)
