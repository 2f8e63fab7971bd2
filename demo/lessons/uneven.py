"""Lesson 3's scenes on uneven shots: one case worked in full, and the measured effect."""

from functools import cache
from typing import Annotated, Literal, TypedDict

from pydantic import Field

from protonet.classifier.prototypes import Support
from protonet.data import starters
from protonet.evaluation.recorded import recorded
from protonet.method import METRICS

from .numerals import decimals, distinguishable, nearest, operands, printed
from .sample_sets import Drawings, SampleSet
from .scene import Printed, Scene, Visitor, tensor

_TREES = 7
"""The garden's first examples are its trees. The one after these is kept back as a query."""


@cache
def _garden() -> SampleSet:
    """Returns the garden, with its query as one more example of its last class."""
    garden = starters.load("garden")
    assert garden.query
    garden.add("bush", [garden.query])
    return SampleSet.fit(garden)


def samples() -> Drawings:
    return _garden().shown


class UnevenReply(Printed):
    query: int
    examples: list[int]
    """This and `query` are indices into the lesson's samples."""
    winners: dict[str, list[int]]


class Uneven(Scene, frozen=True):
    trees: Annotated[int, Field(ge=1, le=_TREES)] = _TREES
    query: Literal["bush", "tree"] = "bush"

    def show(self, visitor: Visitor) -> UnevenReply:
        garden = _garden().support
        last = len(garden.labels) - 1
        query, others = {"tree": _TREES, "bush": last}[self.query], range(_TREES + 1, last)

        def fitted(examples: list[int]) -> Support:
            return Support.fit(
                garden.embeddings[examples], garden.labels[examples], garden.calibration
            )

        examples = [*range(self.trees), *others]
        support = fitted(examples)
        # One tree has no spread, so it is always measured on all of them.
        spread = fitted([*range(_TREES), *others]).spreads["euclidean"]
        point = garden.examples[[query]]
        distances = {metric: d(point, support.prototypes)[0] for metric, d in METRICS.items()}
        noise = [decimals(spread / shots, 0) for shots in support.shots]
        # The noise is only an estimate, so it is taken off in the whole numbers that are shown.
        distances["evened"] = distances["euclidean"] - tensor([float(n.rounded) for n in noise])
        [s2] = operands(lambda s2: s2 / self.trees, [decimals(spread, 0)], noise[0])
        return {
            "query": query,
            "examples": examples,
            "winners": {name: nearest(measured) for name, measured in distances.items()},
            "printed": printed(
                euclidean=distinguishable(distances["euclidean"], 0),
                noise=noise,
                evened=distinguishable(distances["evened"], 0),
                cosine=distinguishable(distances["cosine"], 2),
                spread=s2,
                trees=self.trees,
                treeNoise=noise[0],
            ),
        }


class Shares(TypedDict):
    euclidean: float
    cosine: float
    split: float


class NewcomerReply(TypedDict):
    small: Shares
    large: Shares


class Newcomer(Scene, frozen=True):
    few: Literal[1, 2, 4, 8] = 1

    def show(self, visitor: Visitor) -> NewcomerReply:
        [row] = [row for row in recorded("uneven")["rows"] if row["shot"] == self.few]
        return {"small": row["small"], "large": row["large"]}
