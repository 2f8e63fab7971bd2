"""Euclidean or cosine."""

from dataclasses import asdict
from decimal import Decimal
from typing import Literal

import numpy as np

from protonet.errors import InputError
from protonet.experiments.recorded import recorded
from protonet.explaining.regions import borders, linear_scores, regions, square
from protonet.explaining.scoreboard import UNSCORED, leave_one_out
from protonet.measuring.evaluation import length_spread
from protonet.method import METRICS, cosine, squared_euclidean, unit_length
from protonet.support import Support

from ..replies import Reply
from .numerals import decimals, nearest, operands, printed, told_apart
from .scene import REACH, Lesson, Scene, Spot, ThreeSpots, Visitor, tensor


class Regions(Scene, frozen=True):
    prototypes: ThreeSpots = ((-2.0, -1.0), (3.5, 2.0), (0.5, -3.0))
    origin: Spot = (-3.5, -3.0)
    query: Spot = (-0.3, -1.0)
    normalise: bool = False
    centre: bool = False

    def show(self, visitor: Visitor) -> Reply:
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
        squares = told_apart(distances["euclidean"], 2)
        angles, best = told_apart(distances["cosine"], 3), winners["cosine"][0]
        given = [decimals(lengths[3], 2), decimals(lengths[best], 2), angles[best]]
        z, c, angle = operands(_law_of_cosines, given, squares[best])
        # Every position is measured from the origin.
        return {
            "origin": origin,
            "vectors": vectors,
            "lengths": lengths,
            "regions": list(map(asdict, regions(scores, range(3), plane))),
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


class Measured(Scene, frozen=True):
    data: Literal["quickdraw:test", "omniglot-vinyals:test", "grocery:test"] = "quickdraw:test"
    shot: Literal[1, 5] = 1
    own: bool = False

    lane = "heavy"

    def show(self, visitor: Visitor) -> Reply:
        if own := visitor.own:
            centred = own.embeddings - own.embeddings.mean(dim=0)
            variants = {
                "raw": Support.of(own.embeddings, own.labels, own.scale),
                "normalised": Support.of(own.embeddings, own.labels, own.scale, normalise=True),
                "centred": Support.of(centred, own.labels, own.scale),
            }
            scored = sum(size for size in own.shots if size > 1)
            return {
                "rows": [{"name": name} | _left_out(s) for name, s in variants.items()],
                "printed": printed(classes=len(own.shots), scored=scored),
            }
        return {
            "rows": [
                {"name": row["encoder"]} | row
                for row in recorded("comparison")["rows"]
                if (row["data"], row["way"], row["shot"]) == (self.data, 5, self.shot)
            ]
        }


def _left_out(support: Support) -> Reply:
    said = leave_one_out(support)
    scored = said["euclidean"] != UNSCORED
    if not scored.any():
        raise InputError("this needs a class with two examples or more")
    return {
        metric: {"accuracy": (labels == support.labels)[scored].double().mean()}
        for metric, labels in said.items()
    } | {
        "disagreement": (said["euclidean"] != said["cosine"])[scored].double().mean(),
        "length_spread": length_spread(support.prototypes),
    }


LESSON = Lesson(
    {"regions": Regions, "measured": Measured},
    check=[Regions(origin=origin) for origin in [(-3.5, -3.0), (-5.0, 0.0), (4.5, -1.5)]],
    code=[squared_euclidean, cosine, unit_length],
)
