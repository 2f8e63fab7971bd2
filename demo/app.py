"""The playground as a Gradio app: `build` it, `launch` it, or `mount` it in a FastAPI app."""

import os
import sys
from os import PathLike
from typing import Any

import gradio as gr
import torch
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from protonet import limits
from protonet.errors import ProtoNetError

from .backend import Backend
from .server.api import classify_api
from .server.files import STATIC

_NOTEBOOK_HEIGHT = 760


class PlaygroundBlocks(gr.Blocks):
    """Blocks whose `launch` brings the page's routes, and the guard."""

    backend: Backend

    def launch(self, **options: Any) -> Any:  # type: ignore[override]
        """Takes the options of `gradio.Blocks.launch`, by name."""
        options = {"height": _NOTEBOOK_HEIGHT, "favicon_path": STATIC / "icon.svg"} | options
        if options.get("share") is None:
            # Left unset, Gradio would open a public tunnel on Colab, Kaggle and SageMaker.
            options["share"] = os.environ.get("GRADIO_SHARE", "").lower() == "true"
        in_background = options.get("prevent_thread_lock") or hasattr(sys, "ps1")
        if not in_background and options.get("server_port") is None:
            options["server_port"] = usual_port()
        try:
            launched = super().launch(**self.with_defaults(options))
        except OSError as error:
            if self.is_running or not options.get("server_port"):
                raise
            raise ProtoNetError("port_in_use", port=options["server_port"]) from error
        self._use_own_frontend()
        return launched

    def block_thread(self) -> None:
        """Serves until interrupted. The process does nothing else now, so it is tuned to serve."""
        self._use_own_frontend()
        # A lone drawing gains nothing from more threads, and other visitors need the cores.
        torch.set_num_threads(max(1, torch.get_num_threads() // 2))
        threadpool_limits(1, "blas")
        super().block_thread()

    def with_defaults(self, options: dict[str, Any]) -> dict[str, Any]:
        """Returns the options that `launch` and `mount` share, with the caller's on top."""
        defaults = {
            "theme": gr.themes.Base(font=["system-ui"], font_mono=["monospace"]),
            "footer_links": [],
            "ssr_mode": False,
            "run_history": False,
            "enable_monitoring": False,
        }
        app_kwargs = dict(options.get("app_kwargs") or {})
        app_kwargs["routes"] = [*self.backend.routes(), *app_kwargs.get("routes", [])]
        app_kwargs["middleware"] = [*app_kwargs.get("middleware", []), *self.backend.middleware()]
        return defaults | options | {"app_kwargs": app_kwargs}

    def _use_own_frontend(self) -> None:
        # While `share` is set, Gradio's page loads from a CDN. The tunnel does not need it set.
        self.share = False


def build(encoder: str | PathLike[str] | None = None) -> PlaygroundBlocks:
    """Returns the app as Blocks. It offers `encoder` too: timm/NAME, or a trained one's file."""
    backend = Backend(encoder)
    blocks = PlaygroundBlocks(title="ProtoNet Playground", analytics_enabled=False, fill_width=True)
    blocks.backend = backend
    with blocks:
        gr.HTML(
            html_template=backend.files.text("page.html"),
            js_on_load=backend.files.text("on-load.js"),
            apply_default_css=False,
            elem_id="protonet",
        )
        classify = classify_api(backend.encoders, backend.uploads)
        gr.api(classify, api_name="classify", concurrency_limit=2)
        _declare_gpu_function()
    blocks.queue(max_size=limits.REQUESTS_AT_ONCE.most)
    return blocks


def launch(*, encoder: str | PathLike[str] | None = None, **options: Any) -> Any:
    """Builds and serves the playground. It takes and returns what `gradio.Blocks.launch` does."""
    return build(encoder).launch(**options)


def mount(
    app: FastAPI, path: str, *, encoder: str | PathLike[str] | None = None, **options: Any
) -> FastAPI:
    """Serves the playground under `path`. It takes `gradio.mount_gradio_app`'s options."""
    blocks = build(encoder)
    return gr.mount_gradio_app(app, blocks, path, **blocks.with_defaults(options))


def usual_port() -> int:
    """Returns the port. Gradio would move to a free one, but a browser keeps its work per port."""
    return int(os.environ.get("GRADIO_SERVER_PORT", 7860))


def _declare_gpu_function() -> None:
    """ZeroGPU starts no app without a GPU function on an event. This one is never called."""
    try:
        from spaces import GPU
    except ImportError:
        return

    def unused() -> None:
        pass

    # On any other hardware, `GPU` returns the function as it is.
    if (on_gpu := GPU(unused)) is not unused:
        gr.Button(visible=False).click(on_gpu, api_visibility="private")
