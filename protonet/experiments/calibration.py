"""Temperatures and thresholds for the encoders that are not trained here."""

from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter

from protonet.data import omniglot, photos, quickdraw
from protonet.encoders.calibration import Calibration
from protonet.encoders.catalogue import CALIBRATIONS, FIXED
from protonet.encoders.encoder import Encoder
from protonet.encoders.quickening import quickened
from protonet.experiments.bench import Bench
from protonet.files.collection import Collection
from protonet.files.writing import write_atomically
from protonet.measuring.calibrating import calibrate
from protonet.measuring.evaluation import Labelled
from protonet.pictures.kind import Kind
from protonet.progress import progress_bar

VALIDATION: dict[Kind, Callable[[], list[Collection]]] = {
    "photo": lambda: [photos.load_grocery("val"), photos.load_flowers("val")],
    "drawing": lambda: [
        quickdraw.load("val").sample(20, 20),
        omniglot.load("val").sample(20, 12),
    ],
}


def embedded(encoder: Encoder, collection: Collection) -> Labelled:
    pictures = progress_bar(collection.sources(), encoder.name, unit=" pictures")
    return Labelled(encoder.embed(pictures), collection.labels())


def run(bench: Bench) -> Path:
    calibrations = {}
    for name, fixed in FIXED.items():
        encoder = Encoder(name, fixed.look, quickened(fixed.load(None)), {})
        calibrations[name] = {
            kind: calibrate([embedded(encoder, data) for data in VALIDATION[kind]()])
            for kind in fixed.kinds
        }
    path = bench.file("encoders", CALIBRATIONS.name)
    write_atomically(path, TypeAdapter(dict[str, Calibration]).dump_json(calibrations) + b"\n")
    return path
