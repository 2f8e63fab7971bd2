"""The API's uploads: each is its sender's alone, is used once, and is then deleted.

Gradio's own store names a file by its content and keeps it, and would fetch any URL given in a
file's place. So Gradio never sees a file. An upload waits in memory, or in a temporary file that
has no name and cannot outlast the process, and a call reaches Gradio with only its key.
"""

import asyncio
import json
import secrets
import time
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from protonet import limits
from protonet.errors import InputError, ProtoNetError, first_problem

from .fairness import Claim, address_of, choose_eviction
from .routes import refusal

UPLOAD_ROUTE = "/gradio_api/upload"
CALL_ROUTES = ("/gradio_api/queue/join", "/gradio_api/call/classify")

_UNUSED_SECONDS = 600
_LEAST_BYTES = 2 * limits.MB
"""What a small upload counts as, which bounds the number of open files too."""


class Uploads:
    def __init__(self) -> None:
        self._files: dict[str, UploadFile] = {}
        self._claims: dict[str, Claim[str]] = {}

    async def receive(self, request: Request) -> Response:
        try:
            form = await request.form(max_files=2)
        except (HTTPException, FormParserError):
            return refusal(InputError("bad_upload"))
        files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
        sizes = [max(file.size or 0, _LEAST_BYTES) for file in files]
        address = address_of(request.scope)
        if not self._make_room(address, sum(sizes)):
            await form.close()
            return refusal(limits.HELD_BYTES.error(Message("server_busy")), 429)
        keys = [f"protonet-{secrets.token_hex(16)}" for _ in files]
        for key, file, size in zip(keys, files, sizes, strict=True):
            self._files[key], self._claims[key] = file, Claim(key, address, time.monotonic(), size)
            asyncio.get_running_loop().call_later(_UNUSED_SECONDS, self.discard, key)
        return JSONResponse(keys)

    def __contains__(self, key: str) -> bool:
        return key in self._files

    def take(self, key: str) -> tuple[str, bytes] | None:
        """The upload's name and content, for the last time."""
        self._claims.pop(key, None)
        if (upload := self._files.pop(key, None)) is None:
            return None
        with upload.file as file:
            return (upload.filename or "the file")[:500], file.read()

    def discard(self, key: str) -> None:
        self._claims.pop(key, None)
        if upload := self._files.pop(key, None):
            upload.file.close()

    def _make_room(self, address: str, size: int) -> bool:
        while True:
            claims = list(self._claims.values())
            if sum(claim.size for claim in claims) + size <= limits.HELD_BYTES.most:
                return True
            if (key := choose_eviction(claims, address, size)) is None:
                return False
            self.discard(key)


class _File(BaseModel):
    path: str


class _Call(BaseModel):
    """All of a call that is passed on to Gradio, which answers other shapes with a 500."""

    data: tuple[_File, _File, Annotated[str, Field(max_length=200)] | None] | tuple[_File, _File]
    session_hash: Annotated[str, Field(pattern=r"^[\w-]{1,64}$")] | None = None
    fn_index: Literal[0] | None = None


class OnlyUploads:
    """Checks each call before Gradio does. A call that fails takes its uploads with it."""

    def __init__(self, app: ASGIApp, uploads: Uploads) -> None:
        self.app, self.uploads = app, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith(CALL_ROUTES):
            return await self.app(scope, receive, send)
        body = await Request(scope, receive).body()
        named, queued = list[str](), False

        async def watched(message: Message) -> None:
            nonlocal queued
            queued |= message.get("status") == 200
            await send(message)

        try:
            limits.check_json(body, Message("the_request"))
            named = _paths_in(body)
            unread: list[Message] = [{"type": "http.request", "body": self._checked(body, named)}]

            async def again() -> Message:
                return unread.pop() if unread else await receive()

            await self.app(scope, again, watched)
        except ProtoNetError as error:
            await refusal(error)(scope, receive, send)
        finally:
            if not queued:
                for key in named:
                    self.uploads.discard(key)

    def _checked(self, body: bytes, named: list[str]) -> bytes:
        """The call as Gradio gets it, with a key in each file's place."""
        if not all(key in self.uploads for key in named):
            raise InputError("upload_by_url")
        try:
            call = _Call.model_validate_json(body)
        except ValidationError as error:
            problem = first_problem(error)
            raise InputError("bad_classify_call", problem=problem) from None
        support, query, *rest = call.data
        data = [support.path, query.path, next(iter(rest), None) or ""]
        return json.dumps({"data": data, "session_hash": call.session_hash, "fn_index": 0}).encode()


def _paths_in(body: bytes) -> list[str]:
    """Every file that a call names, however it is malformed."""

    def walk(value: Any) -> Iterator[str]:
        if isinstance(value, dict) and ("path" in value or "url" in value):
            yield str(value.get("path"))
        if isinstance(value, dict | list):
            for member in value.values() if isinstance(value, dict) else value:
                yield from walk(member)

    try:
        return list(walk(json.loads(body)))
    except (ValueError, RecursionError):
        raise InputError("not_json") from None
