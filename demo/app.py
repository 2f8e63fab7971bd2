"""The Gradio app around the page, and its launch."""

import os
import threading
import time
from importlib import import_module
from pathlib import Path
from typing import Any

import gradio as gr
import torch
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from threadpoolctl import threadpool_limits

from protonet import limits
from protonet.errors import ProtoNetError
from protonet.locations import ASSETS

from .classroom import routes as classroom
from .classroom.addresses import announce, local_addresses
from .classroom.rooms import Rooms
from .lessons import routes as lessons
from .playground import routes as playground
from .server.api import classify_api
from .server.cache import expire_everywhere
from .server.classifiers import Classifiers
from .server.encoders import Encoders
from .server.guard import Guard
from .server.languages import page_words
from .server.routes import PREFIX, Endpoint, json_response, routes
from .server.uploads import CALL_ROUTES, UPLOAD_ROUTE, OnlyUploads, Uploads
from .setup import Setup, fixed_setup

STATIC = Path(__file__).parent / "static"


class _FreshFiles(StaticFiles):
    """Has the browser check its copies at each load, so old modules never mix with new."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = "no-cache"
        return response


def serve(trained_encoder: Path | None = None, on_network: bool = False) -> None:
    # A lone drawing gains nothing from more threads, and other visitors need the cores.
    torch.set_num_threads(max(1, torch.get_num_threads() // 2))
    threadpool_limits(1, "blas")
    encoders, uploads = Encoders(trained_encoder), Uploads()
    encoders.get("drawing")
    with gr.Blocks(title="ProtoNet Playground", analytics_enabled=False, fill_width=True) as blocks:
        gr.HTML(
            html_template=_static("page.html"),
            js_on_load=_static("on-load.js"),
            apply_default_css=False,
            elem_id="protonet",
        )
        gr.api(classify_api(encoders, uploads), api_name="classify", concurrency_limit=2)
        if os.environ.get("SPACES_ZERO_GPU") == "true":
            # ZeroGPU starts no app without a GPU function on an event. This one is never called.
            gr.Button(visible=False).click(
                import_module("spaces").GPU(lambda: None), api_visibility="private"
            )
    blocks.queue(max_size=limits.REQUESTS_AT_ONCE.most)

    # Never another port: the browser keeps its work under this one.
    port = int(os.environ.get("GRADIO_SERVER_PORT", 7860))
    try:
        blocks.launch(
            server_name="0.0.0.0" if on_network else None,
            server_port=port,
            theme=gr.themes.Base(font=["system-ui"], font_mono=["monospace"]),
            favicon_path=STATIC / "icon.svg",
            head=_static("head.html"),
            footer_links=[],
            ssr_mode=False,
            run_history=False,
            enable_monitoring=False,
            prevent_thread_lock=True,
            app_kwargs=_additions(encoders, uploads, port if on_network else None),
        )
    except OSError as error:
        raise ProtoNetError("port_in_use", port=port) from error
    if on_network:
        announce(port)
    blocks.block_thread()


def endpoints(classifiers: Classifiers, rooms: Rooms) -> dict[str, Endpoint]:
    tabs = (
        playground.endpoints(classifiers)
        | lessons.endpoints(classifiers)
        | classroom.endpoints(rooms)
    )
    return classifiers.endpoints() | tabs


def _additions(encoders: Encoders, uploads: Uploads, shared_port: int | None) -> dict[str, Any]:
    """Returns the routes and middleware that the page adds to Gradio's app."""
    classifiers = Classifiers(encoders)
    rooms = Rooms(classifiers)
    threading.Thread(target=_keep_tidy, args=[rooms], daemon=True).start()
    table = endpoints(classifiers, rooms)
    writable = {PREFIX + name: endpoint.limit for name, endpoint in table.items()}
    writable |= dict.fromkeys(CALL_ROUTES, limits.REQUEST_BYTES) | {
        UPLOAD_ROUTE: limits.UPLOAD_BYTES
    }
    fixed = fixed_setup(encoders)

    def setup(request: Request) -> Response:
        words = page_words(request.query_params.get("language", ""))
        addresses = local_addresses(shared_port) if shared_port else []
        reply: Setup = {**fixed, **words, "addresses": addresses}
        return json_response(reply)

    return {
        "routes": [
            *routes(table),
            Route(UPLOAD_ROUTE, uploads.receive, methods=["POST"]),
            Route("/page/setup.json", setup),
            Mount("/page/fonts", StaticFiles(directory=ASSETS / "fonts")),
            Mount("/page", _FreshFiles(directory=STATIC)),
        ],
        "middleware": [Middleware(Guard, writable), Middleware(OnlyUploads, uploads)],
    }


def _keep_tidy(rooms: Rooms) -> None:
    while True:
        time.sleep(5)
        rooms.expire()
        expire_everywhere()


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
