"""Prototypical Networks, small enough to read beside the paper. Start with `method.py`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from protonet.classifier.estimator import PrototypeClassifier
    from protonet.classifier.task import classify
    from protonet.encoders.registry import load_encoder
    from protonet.errors import ProtoNetError
    from protonet.explain.explanation import explain_verdict
    from protonet.model import Model, fit, open_picture

__all__ = [
    "Model",
    "ProtoNetError",
    "PrototypeClassifier",
    "classify",
    "explain_verdict",
    "fit",
    "load_encoder",
    "open_picture",
]

_MODULES = {
    "Model": "model",
    "ProtoNetError": "errors",
    "PrototypeClassifier": "classifier.estimator",
    "classify": "classifier.task",
    "explain_verdict": "explain.explanation",
    "fit": "model",
    "load_encoder": "encoders.registry",
    "open_picture": "model",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `protonet --help` does not wait for torch.
    if name not in _MODULES:
        raise AttributeError(f"module 'protonet' has no attribute {name!r}")
    return getattr(import_module(f"protonet.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})  # so that a notebook completes the names above
