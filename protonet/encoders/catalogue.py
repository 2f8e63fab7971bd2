"""The encoders that have a name."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from pydantic import TypeAdapter
from torch import nn

from protonet.encoders import networks, sights
from protonet.encoders.calibration import Calibration
from protonet.encoders.encoder import Encoder
from protonet.encoders.hub import HubModel, OnProgress
from protonet.encoders.looking import Look
from protonet.encoders.quickening import quickened
from protonet.encoders.trained import open_encoder
from protonet.errors import InputError
from protonet.locations import ASSETS
from protonet.pictures.kind import Kind

DRAWING_WEIGHTS = ASSETS / "encoders" / "drawing.safetensors"
CALIBRATIONS = ASSETS / "encoders" / "calibration.json"


@dataclass(frozen=True)
class Fixed:
    """An encoder that this project calibrates but does not train."""

    look: Look
    load: Callable[[OnProgress | None], nn.Module]
    kinds: tuple[Kind, ...]
    """Its own kind of picture first."""
    large: bool = True
    """Whether it is too slow to score on whole test sets."""


DINOV2 = HubModel("timm/vit_small_patch14_dinov2.lvd142m", 88, {"img_size": 224})
FIXED = {
    "photo": Fixed(
        partial(sights.colours_with_margins, side=224),
        DINOV2.load,
        ("photo", "graphic", "drawing"),
    ),
    "resnet18": Fixed(
        partial(sights.colours_with_margins, side=224),
        HubModel("timm/resnet18.a1_in1k", 47).load,
        ("photo", "graphic", "drawing"),
    ),
    "pixels": Fixed(
        partial(sights.colours, side=16),
        lambda _: networks.Darkness(),
        ("drawing", "graphic", "photo"),
        large=False,
    ),
}
ENCODERS = ["drawing", *FIXED]

_loaded: dict[str, Encoder] = {}


def load_encoder(name: str | os.PathLike[str], on_progress: OnProgress | None = None) -> Encoder:
    """One of `ENCODERS`, or a file written by `protonet train`."""
    name = os.fspath(name)
    if name not in ENCODERS:
        if not Path(name).is_file():
            raise InputError(f"encoder must be one of {ENCODERS} or a file, not {name!r}")
        return open_encoder(Path(name), name)
    if name not in _loaded:
        calibration = load_calibration(name)
        _loaded[name] = replace(load_uncalibrated(name, on_progress), calibration=calibration)
    return _loaded[name]


def load_uncalibrated(name: str, on_progress: OnProgress | None = None) -> Encoder:
    """One of `ENCODERS`, without what `protonet reproduce calibration` fits."""
    if name == "drawing":
        return open_encoder(DRAWING_WEIGHTS, name)
    return Encoder(name, FIXED[name].look, quickened(FIXED[name].load(on_progress)), {})


@cache
def load_calibration(name: str) -> Calibration:
    calibrations = TypeAdapter(dict[str, Calibration]).validate_json(CALIBRATIONS.read_bytes())
    if name not in calibrations:
        raise InputError(f"{name} has no temperatures yet: run `protonet reproduce calibration`")
    return calibrations[name]
