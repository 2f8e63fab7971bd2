"""Prototypical Networks, small enough to read beside the paper. Start with `method.py`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from protonet.classifier import PrototypeClassifier
    from protonet.encoders.catalogue import load_encoder
    from protonet.errors import ProtoNetError
    from protonet.task import classify

__all__ = ["ProtoNetError", "PrototypeClassifier", "classify", "load_encoder"]

_HOMES = {
    "ProtoNetError": "errors",
    "PrototypeClassifier": "classifier",
    "classify": "task",
    "load_encoder": "encoders.catalogue",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `protonet --help` does not wait for torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'protonet' has no attribute {name!r}")
    return getattr(import_module(f"protonet.{_HOMES[name]}"), name)
