"""Temperatures and thresholds for the named encoders, fitted on varied validation classes."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from protonet.data import omniglot, photos, quickdraw
from protonet.data.simulated import sets
from protonet.encoders.calibration import Calibration
from protonet.encoders.catalogue import CALIBRATIONS, ENCODERS, FIXED, load_uncalibrated
from protonet.encoders.encoder import Encoder
from protonet.experiments.bench import Bench
from protonet.files.collection import Collection
from protonet.files.writing import write_atomically
from protonet.measuring.calibrating import calibrate
from protonet.measuring.evaluation import Labelled
from protonet.pictures.kind import KINDS, Kind

VALIDATION: dict[Kind, Callable[[], list[Collection]]] = {
    "drawing": lambda: [
        quickdraw.load("val").sample(30, 36),
        omniglot.load("val").sample(60, 12),
    ],
    "graphic": lambda: [
        sets.emblems(14, 12),
        sets.coloured(quickdraw.load("val").sample(14, 12)),
        sets.sketched(photos.load_objects("val").sample(14, 12)),
    ],
    "photo": lambda: [
        photos.load_grocery("val"),
        photos.load_flowers("val"),
        photos.load_objects("val"),
        photos.load_rubbish("val"),
    ],
}


def embedded(encoder: Encoder, collection: Collection) -> Labelled:
    found = encoder.embed_readable(collection.sources())
    return Labelled(found.embeddings, collection.labels()[found.positions])


def run(bench: Bench) -> Path:
    calibrations, validation = {}, cache(lambda kind: VALIDATION[kind]())
    for name in ENCODERS:
        encoder = load_uncalibrated(name)
        calibrations[name] = {
            kind: calibrate([embedded(encoder, data) for data in validation(kind)])
            for kind in (FIXED[name].kinds if name in FIXED else KINDS)
        }
    path = bench.file("encoders", CALIBRATIONS.name)
    write_atomically(path, TypeAdapter(dict[str, Calibration]).dump_json(calibrations) + b"\n")
    return path
