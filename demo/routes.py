"""The page's routes, in one table. They bypass Gradio's queue, which costs 40 ms a trip."""

import json
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from anyio import to_thread
from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from protonet import limits
from protonet.errors import DownloadError, InputError, LimitError, ProtoNetError, first_problem

from . import exporting, importing, messages
from .classroom import addresses, rooms
from .classroom import messages as classroom
from .fairness import Lane, address_of
from .lessons import catalogue as lessons
from .memory import ForgottenError
from .playground import Playground
from .replies import Reply

PREFIX = "/playground/"

# Threads for each kind of work, so that a query never queues behind an import or a training run.
# More than two quick ones would only fight over the interpreter.
_LANES = {"quick": 2, "heavy": 2, "training": 1, "relay": 1, "downloading": 2}


@dataclass(frozen=True)
class Endpoint:
    message: type[BaseModel] | None
    """None for a file, which comes as the body, with its name in the address."""
    handle: Callable[..., Any]
    limit: limits.Limit = limits.REQUEST_BYTES
    lane: str = "heavy"
    takes_address: bool = False
    """Whether `handle` is also given the client's address."""


def endpoints(playground: Playground, relay: rooms.Rooms) -> dict[str, Endpoint]:
    large = limits.UPLOAD_BYTES
    return {
        "support": Endpoint(messages.Describe, playground.describe, lane="quick"),
        "decide": Endpoint(messages.Decide, playground.decide, lane="quick"),
        "forget": Endpoint(messages.Visit, playground.forget, lane="quick"),
        "embed": Endpoint(messages.Embed, playground.embed),
        "map": Endpoint(messages.Lay, playground.lay),
        "disagreement": Endpoint(messages.Search, playground.search),
        "picture": Endpoint(None, importing.import_picture, limits.PICTURE_BYTES),
        "zip": Endpoint(None, importing.import_zip, large),
        "zip-pictures": Endpoint(None, importing.import_zip_pictures, large),
        "arrange": Endpoint(messages.Paths, importing.arrange_folder, large),
        "project-folder": Endpoint(messages.Folder, importing.import_project_folder, large),
        "set": Endpoint(messages.PublicSet, importing.import_set, lane="downloading"),
        "save": Endpoint(messages.Project, exporting.save_project, large),
        "export": Endpoint(messages.Export, partial(exporting.export, playground)),
        "link": Endpoint(messages.Project, exporting.make_link),
        "linked": Endpoint(messages.Link, importing.import_link),
        "prototypes": Endpoint(messages.OnSupport, playground.prototypes, lane="quick"),
        "qr": Endpoint(classroom.Address, addresses.qr_code),
        "room-code": Endpoint(classroom.Secret, rooms.room_code),
        # The code is in the path, so that a proxy can send a whole room to one replica.
        "room/{code}/host": Endpoint(
            classroom.Hosting, relay.host, lane="relay", takes_address=True
        ),
        "room/{code}/close": Endpoint(classroom.Secret, relay.close, lane="relay"),
        "room/{code}/attend": Endpoint(classroom.Attending, relay.attend, lane="relay"),
        "room/{code}/send": Endpoint(classroom.Sending, relay.send, lane="quick"),
        "room/{code}/decide": Endpoint(classroom.Asking, relay.decide, lane="quick"),
        "lessons": Endpoint(lessons.Contents, lessons.contents),
        "lesson": Endpoint(lessons.Opening, lessons.open_lesson),
    } | {
        f"scene/{lane}": Endpoint(
            lessons.Showing, partial(lessons.show, playground, lane), lane=lane
        )
        for lane in ("quick", "heavy", "training")
    }


def routes(table: dict[str, Endpoint]) -> list[Route]:
    lanes = {name: Lane(threads) for name, threads in _LANES.items()}

    def route(name: str, endpoint: Endpoint) -> Route:
        async def respond(request: Request) -> Response:
            body, lane = await request.body(), lanes[endpoint.lane]
            try:
                reply = await _run(lane, request, partial(_answer, endpoint, body, request))
            except ForgottenError:
                return Response(status_code=409)
            except ProtoNetError as error:
                return refusal(error)
            if isinstance(reply, bytes):
                return Response(reply, media_type="application/octet-stream")
            if isinstance(reply, dict):
                return Response(json.dumps(reply, default=vars), media_type="application/json")
            return StreamingResponse(
                _stream(reply, lane, request), media_type="application/x-ndjson"
            )

        return Route(PREFIX + name, respond, methods=["POST"])

    return [route(name, endpoint) for name, endpoint in table.items()]


def refusal(error: ProtoNetError, status: int | None = None) -> Response:
    status = status or {LimitError: 413, DownloadError: 424}.get(type(error), 422)
    return Response(json.dumps({"error": str(error)}), status, media_type="application/json")


def _answer(endpoint: Endpoint, body: bytes, request: Request) -> Any:
    if endpoint.message is None:
        return endpoint.handle(body, request.query_params.get("name", "the file")[:500])
    limits.check_json(body, "the request")
    try:
        message = endpoint.message.model_validate_json(body)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None
    address = {"address": address_of(request.scope)} if endpoint.takes_address else {}
    return endpoint.handle(message, **request.path_params, **address)


async def _run(lane: Lane, request: Request, job: Callable[[], Any]) -> Any:
    async with lane.turn(address_of(request.scope), request.headers.get("x-page", "")) as limiter:
        return await to_thread.run_sync(job, limiter=limiter)


async def _stream(lines: Iterator[Reply], lane: Lane, request: Request) -> AsyncIterator[str]:
    """A line at a time, so that others' work gets its turn between two pictures."""
    try:
        while line := await _run(lane, request, partial(next, lines, None)):
            yield json.dumps(line) + "\n"
    except ProtoNetError as error:
        yield json.dumps({"error": str(error)}) + "\n"
    except Exception:
        # The status has gone out already, and a reply that just broke off would be asked for again.
        logging.getLogger(__name__).exception("failed while streaming %s", request.url.path)
        failure = InputError("the server failed while reading it; its log has the cause")
        yield json.dumps({"error": str(failure)}) + "\n"
