"""Turns a table of handlers into routes. They bypass Gradio's queue, which costs 40 ms a trip."""

import logging
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import Signature, signature
from typing import Any, Literal

import torch
from anyio import to_thread
from pydantic import ValidationError
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Scope

from protonet import limits
from protonet.errors import (
    DownloadError,
    InputError,
    LimitError,
    Message,
    ProtoNetError,
    first_problem,
)

from .cache import CacheMiss
from .fairness import WorkerPool, address_of
from .replies import ErrorReply, to_phrase

PREFIX = "/playground/"

Pool = Literal["quick", "heavy", "training", "relay", "downloading", "live"]
"""Each sort of work has its own threads, so a query never waits behind an import or training."""
_THREADS: dict[Pool, int] = {
    "quick": 2,  # more would only fight over the interpreter
    "heavy": 2,
    "training": 1,
    "relay": 1,
    "downloading": 2,
    # Cameras never rest, so they share half the cores.
    "live": max(1, torch.get_num_threads() // 2),
}
_COMPUTING: list[Pool] = ["quick", "heavy", "training"]
_QUIET_SECONDS = 2


@dataclass(frozen=True)
class Endpoint:
    """A route. The annotations of its handler are the types of its request and its reply.

    A handler takes a pydantic `request`, or else an uploaded file's bytes and name. It may also
    take the path's fields, the client's `address`, and `alone`: whether the server has lately
    had nothing to compute but cameras' frames. It returns JSON, bytes, or lines of JSON.
    """

    handle: Callable[..., Any]
    limit: limits.Limit = limits.REQUEST_BYTES
    pool: Pool = "heavy"

    @cached_property
    def signature(self) -> Signature:
        return signature(self.handle)

    def answer(self, body: bytes, request: Request, is_alone: Callable[[], bool]) -> Any:
        parameters = self.signature.parameters
        if "request" not in parameters:
            return self.handle(
                body, request.query_params.get("name", "")[:500] or Message("the_file")
            )
        limits.check_json(body, Message("the_request"))
        try:
            message = parameters["request"].annotation.model_validate_json(body)
        except ValidationError as error:
            raise InputError("invalid", problem=first_problem(error)) from None
        offered = {"address": address_of(request.scope), "alone": is_alone()}
        taken = {name: value for name, value in offered.items() if name in parameters}
        return self.handle(message, **request.path_params, **taken)


def route_of(scope: Scope) -> str:
    """Returns a request's path within the app, which may itself be served under a path."""
    return scope["path"].removeprefix(scope.get("root_path", ""))


def routes(table: dict[str, Endpoint], version: str) -> list[Route]:
    """Returns the routes. They turn away a page whose files are not of this `version`."""
    pools = {name: WorkerPool(threads) for name, threads in _THREADS.items()}

    def is_alone() -> bool:
        return all(pools[name].idle_seconds > _QUIET_SECONDS for name in _COMPUTING)

    async def respond(endpoint: Endpoint, request: Request) -> Response:
        body, pool = await request.body(), pools[endpoint.pool]
        if request.headers.get("x-version", version) != version:
            return Response(status_code=412)
        try:
            reply = await _run(pool, request, partial(endpoint.answer, body, request, is_alone))
        except CacheMiss:
            return Response(status_code=409)
        except ProtoNetError as error:
            return refusal(error)
        if isinstance(reply, bytes):
            return Response(reply, media_type="application/octet-stream")
        if isinstance(reply, Iterator):
            return StreamingResponse(
                _stream(reply, pool, request), media_type="application/x-ndjson"
            )
        return json_response(reply)

    return [
        Route(PREFIX + name, partial(respond, e), methods=["POST"]) for name, e in table.items()
    ]


def json_response(reply: object, status: int = 200) -> Response:
    """Returns the reply as JSON, with tensors and arrays as lists."""
    return Response(
        to_json(reply, fallback=lambda array: array.tolist()), status, media_type="application/json"
    )


def refusal(error: ProtoNetError, status: int | None = None) -> Response:
    usual = (
        413 if isinstance(error, LimitError) else 424 if isinstance(error, DownloadError) else 422
    )
    return json_response(_error_reply(error), status or usual)


def _error_reply(error: ProtoNetError) -> ErrorReply:
    return {"error": str(error), "phrase": to_phrase(error.message)}


async def _run(pool: WorkerPool, request: Request, job: Callable[[], Any]) -> Any:
    async with pool.turn(address_of(request.scope), request.headers.get("x-page", "")) as limiter:
        return await to_thread.run_sync(job, limiter=limiter)


async def _stream(
    lines: Iterator[object], pool: WorkerPool, request: Request
) -> AsyncIterator[bytes]:
    """Streams a line at a time, so that others' work gets its turn between two pictures."""
    try:
        while line := await _run(pool, request, partial(next, lines, None)):
            yield to_json(line) + b"\n"
    except ProtoNetError as error:
        yield to_json(_error_reply(error)) + b"\n"
    except Exception:
        # The status has gone out already, and a reply that just broke off would be asked for again.
        logging.getLogger(__name__).exception("failed while streaming %s", request.url.path)
        yield to_json(_error_reply(InputError("server_failed"))) + b"\n"
