"""Euclidean or cosine."""

from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

import numpy as np

from protonet.classifier.leave_one_out import UNSCORED, leave_one_out
from protonet.classifier.prototypes import Support
from protonet.data.settings import Settings
from protonet.errors import InputError
from protonet.evaluation.recorded import recorded
from protonet.evaluation.scoring import length_spread
from protonet.explain.regions import Region, borders, linear_scores, regions, square
from protonet.method import METRICS, cosine, squared_euclidean, unit_length

from .numerals import decimals, distinguishable, nearest, operands, printed
from .scene import (
    REACH,
    Accuracy,
    Lesson,
    Matrix,
    Point,
    Polygons,
    Printed,
    Scalar,
    Scene,
    ThreePoints,
    Vector,
    Visitor,
    tensor,
)
from .uneven import Newcomer, Uneven, samples


class RegionsReply(Printed):
    origin: Vector
    vectors: Matrix
    lengths: Vector
    regions: list[Region]
    borders: dict[str, Polygons]
    distances: dict[str, Vector]
    winners: dict[str, list[int]]


class Regions(Scene, frozen=True):
    prototypes: ThreePoints = ((-2.0, -1.0), (3.5, 2.0), (0.5, -3.0))
    origin: Point = (-3.5, -3.0)
    query: Point = (-0.3, -1.0)
    normalise: bool = False
    centre: bool = False

    def show(self, visitor: Visitor) -> RegionsReply:
        origin = tensor(self.prototypes).mean(dim=0) if self.centre else tensor(self.origin)
        vectors = tensor([*self.prototypes, self.query]) - origin
        # A point on the origin has no direction, and a float's error must not give it one.
        vectors = vectors.where(vectors.abs() > 1e-9, 0)
        vectors = unit_length(vectors) if self.normalise else vectors
        lengths = vectors.norm(dim=-1)
        prototypes, query = vectors[:3], vectors[3:]
        scores, plane = linear_scores(prototypes), square(np.zeros(2), 4 * max(REACH))
        distances = {metric: d(query, prototypes)[0] for metric, d in METRICS.items()}
        winners = {metric: nearest(measured) for metric, measured in distances.items()}
        squares = distinguishable(distances["euclidean"], 2)
        angles, best = distinguishable(distances["cosine"], 3), winners["cosine"][0]
        given = [decimals(lengths[3], 2), decimals(lengths[best], 2), angles[best]]
        z, c, angle = operands(_law_of_cosines, given, squares[best])
        # Every position is measured from the origin.
        return {
            "origin": origin,
            "vectors": vectors,
            "lengths": lengths,
            "regions": regions(scores, range(3), plane),
            "borders": {metric: borders(rows, plane) for metric, rows in scores.items()},
            "distances": distances,
            "winners": winners,
            "printed": printed(
                lengths=[decimals(length, 2) for length in lengths[:3]],
                euclidean=squares,
                cosine=angles,
                z=z,
                c=c,
                angle=angle,
                square=squares[best],
            ),
        }


def _law_of_cosines(z: Decimal, c: Decimal, angle: Decimal) -> Decimal:
    return (z - c) ** 2 + 2 * z * c * angle


class MetricRow(TypedDict):
    name: str
    euclidean: Accuracy
    cosine: Accuracy
    disagreement: Scalar
    length_spread: float


class MeasuredReply(TypedDict):
    rows: list[MetricRow]
    printed: NotRequired[dict[str, str | list[str]]]


class Measured(Scene, frozen=True):
    data: Literal["quickdraw:test", "omniglot-vinyals:test", "grocery:test"] = "quickdraw:test"
    shot: Literal[1, 5] = 1
    own: bool = False

    pool = "heavy"

    def show(self, visitor: Visitor) -> MeasuredReply:
        if own := visitor.own:
            centred = own.embeddings - own.embeddings.mean(dim=0)
            variants = {
                "raw": Support.fit(own.embeddings, own.labels, own.calibration),
                "normalised": Support.fit(
                    own.embeddings, own.labels, own.calibration, Settings(normalise=True)
                ),
                "centred": Support.fit(centred, own.labels, own.calibration),
            }
            scored = sum(size for size in own.shots if size > 1)
            return {
                "rows": [_left_out(name, s) for name, s in variants.items()],
                "printed": printed(classes=len(own.shots), scored=scored),
            }
        return {
            "rows": [
                row | {"name": row["encoder"]}
                for row in recorded("comparison")["rows"]
                if (row["data"], row["way"], row["shot"]) == (self.data, 5, self.shot)
            ]
        }


def _left_out(name: str, support: Support) -> MetricRow:
    said = leave_one_out(support)
    scored = said["euclidean"] != UNSCORED
    if not scored.any():
        raise InputError("needs_two_examples")
    right = {metric: (labels == support.labels)[scored].double() for metric, labels in said.items()}
    return {
        "name": name,
        "euclidean": {"accuracy": right["euclidean"].mean()},
        "cosine": {"accuracy": right["cosine"].mean()},
        "disagreement": (said["euclidean"] != said["cosine"])[scored].double().mean(),
        "length_spread": length_spread(support.prototypes),
    }


LESSON = Lesson(
    {"regions": Regions, "uneven": Uneven, "newcomer": Newcomer, "measured": Measured},
    check=[Regions(origin=origin) for origin in [(-3.5, -3.0), (-5.0, 0.0), (4.5, -1.5)]],
    code=[squared_euclidean, cosine, unit_length],
    samples=samples,
)
