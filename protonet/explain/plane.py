"""The decision plane: the exact picture of one decision.

It passes through the origin and two competing prototypes a and b. What projecting the query
drops is orthogonal to both, so the query stays on the same side of both boundaries.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from protonet.classifier.prototypes import Prediction
from protonet.explain.regions import Point, Region, Vector, linear_scores, regions, square
from protonet.explain.uneven_shots import UnevenShots
from protonet.method import unit_length

Reason = Literal["agree", "tie", "longer", "shorter"]
"""Why the verdicts differ: cosine's winner is longer, or shorter, than Euclidean's.

Length is always the cause. At the other's length, the smaller angle would be nearer too.
"""

_TINY = 1e-9


@dataclass(frozen=True)
class Rival:
    """A prototype in the plane, with its true measures in the full space."""

    label: int
    at: Point
    length: float
    distance: float
    """Squared Euclidean, from the query."""
    angle: float
    """In degrees, from the query."""


@dataclass(frozen=True)
class Plane:
    """The decision plane, in coordinates in which y runs up."""

    rivals: tuple[Rival, Rival]
    """The Euclidean winner, then one that ties with it or wins by cosine, else the runner-up."""
    query: Point
    reason: Reason
    boundaries: dict[str, list[Point]]
    """Each metric's line, as two far points; empty if it cannot tell the rivals apart."""
    regions: list[Region]
    view: tuple[float, float, float, float]
    """Left, bottom, right and top of what is worth showing."""
    uneven: UnevenShots | None = None
    """The cause behind `reason`, if that is uneven shots. It takes more than the plane to tell."""


def decision_plane(prediction: Prediction, prototypes: Tensor) -> Plane:
    query, verdicts, winner = prediction.point, prediction.verdicts, prediction.winner
    distances, cosines = (verdicts[metric].distances[0] for metric in ("euclidean", "cosine"))
    nearest = torch.stack([verdicts[metric].nearest[0] for metric in ("euclidean", "cosine")])
    others = [label for label in distances.argsort(stable=True).tolist() if label != winner]
    contenders = [label for label in others if nearest[:, label].any()]
    other = (contenders or others)[0]
    # The earlier class is always on the left, so the picture does not flip as the pen moves.
    left, right = sorted((winner, other))
    axes = _axes(prototypes[left], prototypes[right], query)
    a, b, q = (
        axes @ prototypes[left].numpy(),
        axes @ prototypes[right].numpy(),
        axes @ query.numpy(),
    )

    def rival(label: int) -> Rival:
        at = a if label == left else b
        angle = math.degrees(math.acos(max(-1.0, 1 - float(cosines[label]))))
        return Rival(label, _point(at), float(np.hypot(*at)), float(distances[label]), angle)

    rivals = (rival(winner), rival(other))
    tied = nearest[:, [winner, other]].all(dim=1).any()
    lengths: Reason = "longer" if rivals[1].length > rivals[0].length else "shorter"
    reason: Reason = "tie" if tied else lengths if contenders else "agree"

    scores = linear_scores(torch.tensor(np.stack([a, b])))
    view = _view(a, b, q)
    reach = 8 * max(view[2] - view[0], view[3] - view[1])
    centre = np.array([view[0] + view[2], view[1] + view[3]]) / 2
    return Plane(
        rivals,
        _point(q),
        reason,
        {metric: _boundary(rows[0] - rows[1], centre, reach) for metric, rows in scores.items()},
        regions(scores, (left, right), square(centre, reach)),
        view,
    )


def _axes(a: Tensor, b: Tensor, query: Tensor) -> Vector:
    """Returns orthonormal (across, up), with up halving the angle aOb.  (2, D)

    Where a and b span less than a plane, the query supplies what is missing.
    """
    a_unit, b_unit, q_unit = unit_length(torch.stack([a, b, query])).numpy()
    found: list[Vector] = []
    for candidate in (a_unit + b_unit, b_unit - a_unit, q_unit):
        for axis in found * 2:  # a second pass removes the first one's rounding error
            candidate = candidate - (candidate @ axis) * axis
        if (length := np.linalg.norm(candidate)) > _TINY:
            found.append(candidate / length)
    up, across, *_ = *found, np.zeros_like(a_unit), np.zeros_like(a_unit)
    return np.stack([across, up])


def _view(a: Vector, b: Vector, q: Vector) -> tuple[float, float, float, float]:
    points = np.stack([a, b, q])
    with_origin = np.vstack([points, [0, 0]])
    # The origin is left out when showing it would crowd the rest into a corner.
    size = np.ptp(points, axis=0).max()
    if size < _TINY or np.ptp(with_origin, axis=0).max() < 1.8 * size:
        points = with_origin
    room = 0.08 * (np.ptp(points, axis=0).max() or 1.0)
    return *_point(points.min(axis=0) - room), *_point(points.max(axis=0) + room)


def _boundary(lead: Vector, centre: Vector, reach: float) -> list[Point]:
    normal, offset = lead[:2], -lead[2]
    length = float(np.hypot(*normal))
    if length < _TINY:
        return []
    foot = centre + normal * (offset - centre @ normal) / length**2
    along = np.array([-normal[1], normal[0]]) * reach / length
    return [_point(foot - along), _point(foot + along)]


def _point(vector: Vector) -> Point:
    return float(vector[0]), float(vector[1])
