"""Temperatures and thresholds for the named encoders, fitted on varied validation classes."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from protonet.data.dataset import Dataset
from protonet.data.public import omniglot, photos, quickdraw
from protonet.encoders.calibration import Calibration
from protonet.encoders.encoder import Embedding, Encoder, stack
from protonet.encoders.registry import CALIBRATIONS, ENCODERS
from protonet.evaluation.calibration import calibrate
from protonet.evaluation.scoring import LabelledEmbeddings
from protonet.experiments.simulated import sets
from protonet.experiments.workspace import Workspace
from protonet.images.kind import Kind
from protonet.writing import write_atomically

VALIDATION: dict[Kind, Callable[[], list[Dataset]]] = {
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


def embedded(encoder: Encoder, dataset: Dataset) -> LabelledEmbeddings:
    outcomes = enumerate(encoder.try_embed(dataset.sources()))
    found = {index: e for index, e in outcomes if isinstance(e, Embedding)}
    return LabelledEmbeddings(stack(found.values()), dataset.labels()[list(found)])


def run(workspace: Workspace) -> Path:
    calibrations, validation = {}, cache(lambda kind: VALIDATION[kind]())
    for name, entry in ENCODERS.items():
        encoder = entry.load(None)
        calibrations[name] = {
            kind: calibrate([embedded(encoder, data) for data in validation(kind)])
            for kind in entry.kinds
        }
    path = workspace.file("encoders", CALIBRATIONS.name)
    write_atomically(path, TypeAdapter(dict[str, Calibration]).dump_json(calibrations) + b"\n")
    return path
