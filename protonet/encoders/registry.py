"""The table of named encoders."""

import copyreg
import os
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from protonet.encoders.calibration import Calibration
from protonet.encoders.encoder import Encoder
from protonet.encoders.hub import HubModel, OnProgress
from protonet.encoders.networks import Darkness
from protonet.encoders.timm_models import PREFIX, full_name, timm_encoder
from protonet.encoders.trained import open_encoder
from protonet.encoders.transforms import colours
from protonet.errors import InputError
from protonet.images.kind import KINDS, Kind
from protonet.locations import ASSETS

DRAWING_WEIGHTS = ASSETS / "encoders" / "drawing.safetensors"
PAPER_WEIGHTS = {
    "euclidean": ASSETS / "encoders" / "paper.safetensors",
    "cosine": ASSETS / "encoders" / "paper-cosine.safetensors",
}
"""The paper's network, by the metric that it was trained with."""
CALIBRATIONS = ASSETS / "encoders" / "calibration.json"
DINOV2 = HubModel("timm/vit_small_patch14_dinov2.lvd142m", 88, {"img_size": 224}, int8=True)


@dataclass(frozen=True)
class EncoderEntry:
    load: Callable[[OnProgress | None], Encoder]
    """Gives the encoder without its name and calibration."""
    kinds: tuple[Kind, ...] = ("photo", "graphic", "drawing")
    """The kinds of picture to calibrate it for, with its own first."""
    large: bool = True
    """Whether it is too slow to score on whole test sets."""
    hub: HubModel | None = None
    """Where its weights come from, if they do not ship with the project."""

    @classmethod
    def from_hub(cls, model: HubModel) -> Self:
        return cls(model.encoder, hub=model)


ENCODERS = {
    "drawing": EncoderEntry(lambda _: open_encoder(DRAWING_WEIGHTS), KINDS, large=False),
    "photo": EncoderEntry.from_hub(DINOV2),
    "resnet18": EncoderEntry.from_hub(HubModel("timm/resnet18.a1_in1k", 47)),
    "pixels": EncoderEntry(
        lambda _: Encoder(partial(colours, side=16), Darkness(), Darkness), KINDS, large=False
    ),
    "paper": EncoderEntry(lambda _: open_encoder(PAPER_WEIGHTS["euclidean"]), KINDS, large=False),
    "paper-cosine": EncoderEntry(
        lambda _: open_encoder(PAPER_WEIGHTS["cosine"]), KINDS, large=False
    ),
}

_loaded: dict[str, Encoder] = {}


def load_encoder(name: str | os.PathLike[str], on_progress: OnProgress | None = None) -> Encoder:
    """Takes a name from `ENCODERS`, a file written by `protonet train`, or timm/NAME."""
    name = os.fspath(name)
    if name not in ENCODERS:
        if Path(name).is_file():
            return replace(open_encoder(Path(name)), name=name)
        if not name.startswith(PREFIX):
            raise InputError("unknown_encoder", known=[*ENCODERS, "timm/NAME"], name=repr(name))
        name = full_name(name)
    if name not in _loaded:
        _loaded[name] = _built_in(name, on_progress) if name in ENCODERS else timm_encoder(name)
    return _loaded[name]


def _built_in(name: str, on_progress: OnProgress | None) -> Encoder:
    calibrations = TypeAdapter(dict[str, Calibration]).validate_json(CALIBRATIONS.read_bytes())
    if name not in calibrations:
        raise InputError("not_calibrated", name=name)
    return replace(ENCODERS[name].load(on_progress), name=name, calibration=calibrations[name])


def _pickled(encoder: Encoder) -> Any:
    """A named encoder goes by its name, so a pickle holds no path into this machine's cache."""
    loaded = _loaded.get(encoder.name)
    if loaded and all(getattr(encoder, f.name) is getattr(loaded, f.name) for f in fields(loaded)):
        return load_encoder, (encoder.name,)
    return encoder.__reduce_ex__(2)


copyreg.pickle(Encoder, _pickled)
