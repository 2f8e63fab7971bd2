"""The pictures that lessons use until a visitor brings their own. All are model-drawn."""

from dataclasses import dataclass
from functools import cache
from typing import Self, TypedDict

import numpy as np

from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.alphabet import invent_character, write
from protonet.data.dataset import Dataset
from protonet.images.picture import Source
from protonet.images.strokes import Strokes


class DrawnExample(TypedDict):
    label: int
    strokes: Strokes


class Drawings(TypedDict):
    names: list[str]
    examples: list[DrawnExample]


@dataclass(frozen=True)
class SampleSet:
    support: Support
    shown: Drawings

    @classmethod
    def fit(cls, dataset: Dataset) -> Self:
        task = Task.fit(dataset, "drawing")
        examples: list[DrawnExample] = [
            {"label": label, "strokes": [np.round(s).tolist() for s in source.strokes or []]}
            for label, source in zip(task.support.labels.tolist(), task.sources, strict=True)
        ]
        return cls(task.support, {"names": task.classes, "examples": examples})


@cache
def starter_sets() -> SampleSet:
    return SampleSet.fit(
        Dataset(starters.load("doodles").classes | starters.load("alphabet").classes)
    )


@cache
def letters() -> SampleSet:
    """Six invented letters, each in ten careless hands."""
    rng = np.random.default_rng(5)
    characters = {name: invent_character(rng) for name in "ABCDEF"}
    return SampleSet.fit(
        Dataset(
            {
                name: [
                    Source.of_strokes(name, [(100 * s).tolist() for s in write(letter, rng, 0.11)])
                    for _ in range(10)
                ]
                for name, letter in characters.items()
            }
        )
    )
