"""What the page needs of the server, as routes and middleware to add to Gradio's app."""

import threading
import time
from os import PathLike

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from protonet import limits

from .classroom import routes as classroom
from .classroom.addresses import reach_of
from .classroom.rooms import Rooms
from .lessons import routes as lessons
from .playground import routes as playground
from .server.cache import expire_everywhere
from .server.classifiers import Classifiers
from .server.encoders import Encoders
from .server.files import PageFiles, Preload
from .server.guard import Guard
from .server.languages import page_words
from .server.login import Login
from .server.routes import PREFIX, Endpoint, json_response, routes
from .server.uploads import CALL_ROUTES, UPLOAD_ROUTE, OnlyUploads, Uploads
from .setup import Setup, fixed_setup


def endpoints(classifiers: Classifiers, rooms: Rooms) -> dict[str, Endpoint]:
    tabs = (
        playground.endpoints(classifiers)
        | lessons.endpoints(classifiers)
        | classroom.endpoints(rooms)
    )
    return classifiers.endpoints() | tabs


class Backend:
    def __init__(self, encoder: str | PathLike[str] | None = None) -> None:
        self.encoders, self.uploads, self.files = Encoders(encoder), Uploads(), PageFiles()
        self.encoders.get("drawing")
        classifiers = Classifiers(self.encoders)
        rooms = Rooms(classifiers)
        self._endpoints = endpoints(classifiers, rooms)
        self._fixed_setup = fixed_setup(self.encoders)
        threading.Thread(target=_keep_tidy, args=[rooms], daemon=True).start()

    def routes(self) -> list[Route]:
        return [
            *routes(self._endpoints, self.files.version),
            Route(UPLOAD_ROUTE, self.uploads.receive, methods=["POST"]),
            Route("/page/setup.json", self._setup),
            Route("/page/{version}/{name:path}", self.files.respond),
        ]

    def middleware(self) -> list[Middleware]:
        writable = {PREFIX + name: endpoint.limit for name, endpoint in self._endpoints.items()}
        writable |= dict.fromkeys(CALL_ROUTES, limits.REQUEST_BYTES)
        writable |= {UPLOAD_ROUTE: limits.UPLOAD_BYTES, "/login": limits.REQUEST_BYTES}
        return [
            Middleware(Guard, writable),
            Middleware(Login),
            Middleware(OnlyUploads, self.uploads),
            Middleware(Preload, self.files),
        ]

    def _setup(self, request: Request) -> Response:
        chosen, usual = request.query_params.get("lang"), request.headers.get("accept-language")
        words = page_words(f"{chosen},{usual}")
        reply: Setup = {**self._fixed_setup, **words, "reach": reach_of(request.app.get_blocks())}
        return json_response(reply)


def _keep_tidy(rooms: Rooms) -> None:
    while True:
        time.sleep(5)
        rooms.expire()
        expire_everywhere()
