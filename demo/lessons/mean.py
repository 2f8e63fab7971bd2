"""A prototype is a mean."""

from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from protonet.episodes import Shape
from protonet.experiments.recorded import recorded
from protonet.explaining.regions import cells, linear_scores, square
from protonet.measuring.evaluation import Labelled
from protonet.measuring.shots import compare, methods, nearest_neighbour
from protonet.method import class_means, squared_euclidean

from ..replies import Reply
from .numerals import added, decimals, nearest, printed, told_apart
from .scene import REACH, Lesson, Scene, Spot, Visitor, most_shots, tensor

Members = Annotated[list[Spot], Field(min_length=1, max_length=8)]

_OTHERS = ([(1.5, 2.4), (2.9, 2.9), (3.1, 1.3)], [(0.4, -2.6), (1.9, -1.6), (2.5, -3.0)])
_THREE = [(-4.2, 1.2), (-3.0, -0.6), (-1.8, 0.9)]


class Points(Scene, frozen=True):
    classes: tuple[Members, Members, Members] = (_THREE, *_OTHERS)
    query: Spot = (-0.8, -0.8)

    def show(self, visitor: Visitor) -> Reply:
        examples = tensor([spot for members in self.classes for spot in members])
        labels = torch.tensor([n for n, members in enumerate(self.classes) for _ in members])
        prototypes = class_means(examples, labels)
        distances = squared_euclidean(tensor([self.query]), prototypes)[0]
        scores = linear_scores(prototypes)["euclidean"]
        xs, ys = (added([decimals(v, 1) for v in axis]) for axis in tensor(self.classes[0]).T)
        cx, cy = (decimals(value, 2) for value in prototypes[0])
        to_a, to_b, to_c = told_apart(distances, 2)
        return {
            "prototypes": prototypes,
            "cells": cells(scores, square(np.zeros(2), 2 * max(REACH))),
            "winners": nearest(distances),
            "printed": printed(
                xs=xs, ys=ys, count=len(self.classes[0]), cx=cx, cy=cy, dA=to_a, dB=to_b, dC=to_c
            ),
        }


class Shots(Scene, frozen=True):
    shot: Annotated[int, Field(ge=1, le=20)] = 5
    own: bool = False

    lane = "heavy"

    def show(self, visitor: Visitor) -> Reply:
        if visitor.own is None:
            return recorded("shots")
        own = visitor.own
        # The same classes at every number of shots, or the curve would compare different tasks.
        least = min(most_shots(own) + 1, max(2, max(own.shots) // 2))
        usable = [size for size in own.shots if size >= least]
        kept = own.labels.bincount()[own.labels] >= least
        data, way = Labelled(own.examples[kept], own.labels[kept]), min(5, len(usable))
        heads = methods(own.fitted_temperature("euclidean", [1] * len(own.shots)))
        rows = [
            {"shot": shot} | compare(data, Shape(way, shot, 1), 200, heads)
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
