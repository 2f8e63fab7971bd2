"""Which class each metric picks, all over a plane. Both are linear, so regions are polygons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from protonet.method import linear_layer, unit_length

Point = tuple[float, float]
Vector = NDArray[np.float64]

_TINY = 1e-9


@dataclass(frozen=True)
class Region:
    euclidean: int
    cosine: int
    corners: list[Point]


def linear_scores(prototypes: Tensor) -> dict[str, Vector]:
    """For each metric, a row (wx, wy, b) a class: the highest w . z + b wins.  (K, 2) -> (K, 3)"""
    layers = {
        "euclidean": linear_layer(prototypes),
        "cosine": (unit_length(prototypes), torch.zeros(len(prototypes))),
    }
    return {metric: torch.column_stack(layer).numpy() for metric, layer in layers.items()}


def square(centre: Vector, reach: float) -> list[Vector]:
    return list(centre + reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]))


def cells(scores: Vector, corners: list[Vector]) -> list[list[Vector]]:
    """The part of a convex polygon that each class wins. A tie goes to the earlier class."""
    won = []
    for index, own in enumerate(scores):
        cell = corners
        for rival, lead in enumerate(own - scores):
            if np.abs(lead).max() > _TINY:
                cell = _clip(cell, lead)
            elif rival < index:
                cell = []
        won.append(cell)
    return won


def borders(scores: Vector, corners: list[Vector]) -> list[list[Vector]]:
    """The ends of each line on which two classes share the lead, within a convex polygon."""
    found = []
    for index, cell in enumerate(cells(scores, corners)):
        for lead in scores[index] - scores[index + 1 :]:
            ends = [corner for corner in cell if abs(corner @ lead[:2] + lead[2]) < 1e-7]
            if len(ends) > 1 and np.abs(lead).max() > _TINY:
                found.append(ends)
    return found


def regions(
    scores: dict[str, Vector], labels: Sequence[int], corners: list[Vector]
) -> list[Region]:
    """A convex polygon, divided by both metrics' verdicts."""
    return [
        Region(euclidean, cosine, [(float(x), float(y)) for x, y in piece])
        for euclidean, cell in zip(labels, cells(scores["euclidean"], corners), strict=True)
        for cosine, piece in zip(labels, cells(scores["cosine"], cell), strict=True)
        if len(piece) > 2
    ]


def _clip(corners: list[Vector], lead: Vector) -> list[Vector]:
    """The part of a convex polygon where the lead, w . z + b, is not negative."""
    heights = [corner @ lead[:2] + lead[2] for corner in corners]
    kept = []
    for index, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        before, was = corners[index - 1], heights[index - 1]
        if (was < 0) != (height < 0):
            kept.append(before + (corner - before) * was / (was - height))
        if height >= 0:
            kept.append(corner)
    return kept
