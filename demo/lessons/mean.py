"""A prototype is a mean."""

from typing import Annotated, Any, NotRequired, TypedDict

import numpy as np
import torch
from pydantic import Field

from protonet.episodes import EpisodeShape
from protonet.evaluation.baselines import compare, methods, nearest_neighbour
from protonet.evaluation.recorded import recorded
from protonet.evaluation.scoring import LabelledEmbeddings
from protonet.explain.regions import cells, linear_scores, square
from protonet.method import class_means, squared_euclidean

from .numerals import added, decimals, distinguishable, nearest, printed
from .scene import (
    REACH,
    Accuracy,
    Lesson,
    Matrix,
    Point,
    Polygons,
    Printed,
    Scene,
    Visitor,
    most_shots,
    tensor,
)

Members = Annotated[list[Point], Field(min_length=1, max_length=8)]

_OTHERS = ([(1.5, 2.4), (2.9, 2.9), (3.1, 1.3)], [(0.4, -2.6), (1.9, -1.6), (2.5, -3.0)])
_THREE = [(-4.2, 1.2), (-3.0, -0.6), (-1.8, 0.9)]


class PointsReply(Printed):
    prototypes: Matrix
    cells: Polygons
    winners: list[int]


class Points(Scene, frozen=True):
    classes: tuple[Members, Members, Members] = (_THREE, *_OTHERS)
    query: Point = (-0.8, -0.8)

    def show(self, visitor: Visitor) -> PointsReply:
        examples = tensor([spot for members in self.classes for spot in members])
        labels = torch.tensor([n for n, members in enumerate(self.classes) for _ in members])
        prototypes = class_means(examples, labels)
        distances = squared_euclidean(tensor([self.query]), prototypes)[0]
        scores = linear_scores(prototypes)["euclidean"]
        xs, ys = (added([decimals(v, 1) for v in axis]) for axis in tensor(self.classes[0]).T)
        cx, cy = (decimals(value, 2) for value in prototypes[0])
        to_a, to_b, to_c = distinguishable(distances, 2)
        return {
            "prototypes": prototypes,
            "cells": cells(scores, square(np.zeros(2), 2 * max(REACH))),
            "winners": nearest(distances),
            "printed": printed(
                xs=xs, ys=ys, count=len(self.classes[0]), cx=cx, cy=cy, dA=to_a, dB=to_b, dC=to_c
            ),
        }


class ShotRow(TypedDict):
    shot: int
    prototypes: Accuracy
    matching: Accuracy
    nearest: Accuracy


class ShotsReply(TypedDict):
    way: int
    episodes: int
    rows: list[ShotRow]
    printed: NotRequired[dict[str, str | list[str]]]


class Shots(Scene, frozen=True):
    shot: Annotated[int, Field(ge=1, le=20)] = 5
    own: bool = False

    pool = "heavy"

    def show(self, visitor: Visitor) -> ShotsReply:
        if visitor.own is None:
            shots = recorded("shots")
            return {"way": shots["way"], "episodes": shots["episodes"], "rows": shots["rows"]}
        own = visitor.own
        # Every number of shots uses the same classes, or the curve would compare different tasks.
        least = min(most_shots(own) + 1, max(2, max(own.shots) // 2))
        usable = [size for size in own.shots if size >= least]
        kept = own.labels.bincount()[own.labels] >= least
        data, way = LabelledEmbeddings(own.examples[kept], own.labels[kept]), min(5, len(usable))
        heads = methods(own.fitted_temperature("euclidean", [1] * len(own.shots)))
        rows: list[Any] = [
            {"shot": shot} | compare(data, EpisodeShape(way, shot, 1), 200, heads)
            for shot in (1, 2, 3, 5, 10, 20)
            if shot < min(usable)
        ]
        counts = printed(usable=len(usable), classes=len(own.shots), least=min(usable), way=way)
        return {"way": way, "episodes": 200, "rows": rows, "printed": counts}


LESSON = Lesson(
    {"points": Points, "shots": Shots},
    check=[Points(), Points(classes=([*_THREE, (5.0, 0.5)], *_OTHERS))],
    code=[class_means, squared_euclidean, nearest_neighbour],
)
