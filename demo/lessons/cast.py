"""The pictures that lessons use until a visitor brings their own. All are model-drawn."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from protonet.data import starters
from protonet.data.alphabet import invent_character, write
from protonet.files.collection import Collection
from protonet.pictures.picture import Source
from protonet.support import Support
from protonet.task import Task

from ..replies import Reply


@dataclass(frozen=True)
class Cast:
    support: Support
    shown: Reply
    """The classes' names and the examples' strokes."""

    @classmethod
    def of(cls, collection: Collection) -> "Cast":
        task = Task.of(collection, "drawing")
        examples = [
            {"label": label, "strokes": [np.round(s).tolist() for s in source.strokes or []]}
            for label, source in zip(task.support.labels.tolist(), task.sources, strict=True)
        ]
        return cls(task.support, {"names": task.classes, "examples": examples})


@cache
def starter_sets() -> Cast:
    return Cast.of(Collection(starters.load("doodles").classes | starters.load("alphabet").classes))


@cache
def letters() -> Cast:
    """Six invented letters, each in ten careless hands."""
    rng = np.random.default_rng(5)
    characters = {name: invent_character(rng) for name in "ABCDEF"}
    return Cast.of(
        Collection(
            {
                name: [
                    Source.of_strokes(name, [(100 * s).tolist() for s in write(letter, rng, 0.11)])
                    for _ in range(10)
                ]
                for name, letter in characters.items()
            }
        )
    )
