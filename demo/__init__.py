"""The Gradio app: a package of handlers for each tab, and the page's JavaScript in static/."""

from typing import TYPE_CHECKING, Any

from protonet.cli.imports import import_quickly

if TYPE_CHECKING:
    from .app import build, launch, mount

__all__ = ["build", "launch", "mount"]


def __getattr__(name: str) -> Any:
    # On first use, so that a part of this package can be imported without the rest.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_quickly(f"{__name__}.app"), name)
