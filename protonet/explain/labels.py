"""Places a figure's labels inside its frame, clear of each other and of its markers.

Positions here are in points. A box is its left, bottom, right and top.
"""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from protonet.explain.fonts import font_for
from protonet.explain.projection import Positions

MARKER_RADIUS = 8

_PADDING = 2
_GAPS = (0, 6, 14, 24, 36, 50, 70, 95, 125)
# The first wins a tie: below, above, right, left, and then all the way round.
_ANGLES = np.radians([270, 90, 0, 180, *np.arange(7.5, 360, 15)])
_COST_OF_A_LEADER = 12
_COST_OF_CROSSING = 20


class Labels:
    """The axes must have their final limits."""

    def __init__(self, axes: Axes, markers: ArrayLike, lines: Iterable[ArrayLike] = ()) -> None:
        """Labels never cover `markers`, and keep off `lines` if they can. Both are data."""
        axes.apply_aspect()
        points = Affine2D().scale(72 / axes.figure.dpi)
        self._axes, self._points, self._data = axes, points, axes.transData + points
        self._frame = axes.bbox.transformed(points).padded(-_PADDING).extents
        self._markers = self._data.transform(markers)
        self._taken = _around(self._markers, MARKER_RADIUS)
        dots = [_dots(*self._data.transform(line)) for line in lines]
        self._lines = np.vstack([np.empty((0, 4)), *dots])

    def add(
        self, text: str, at: ArrayLike, colour: str, size: float, radius: float = MARKER_RADIUS
    ) -> bool:
        """Labels what lies within `radius` of `at`, and returns whether there was room.

        A leader joins the two if the label is not next to it, or is near another marker too.
        """
        outline = "none" if radius else colour
        label = self._axes.text(
            0,
            0,
            text,
            color=colour,
            fontproperties=font_for(text, size),
            ha="center",
            va="center",
            parse_math=False,  # a class may be called $5 or $10
            # Without an outline, a number's leader would look like a minus sign.
            bbox={"boxstyle": "round,pad=0.15", "fc": (1, 1, 1, 0.85), "ec": outline, "lw": 0.6},
            zorder=7,
        )
        half = np.divide(label.get_window_extent().transformed(self._points).size, 2) + _PADDING
        anchor = self._data.transform(at)
        found = self._best_place(anchor, half, radius)
        if found is None:
            label.remove()
            return False
        box, needs_leader = found
        x, y = self._data.inverted().transform((box[:2] + box[2:]) / 2)
        label.set_position((x, y))
        self._taken = np.vstack([self._taken, box])
        if needs_leader:
            end = anchor.clip(box[:2] + _PADDING, box[2:] - _PADDING)
            leader = self._data.inverted().transform([anchor, end])
            self._axes.plot(*leader.T, color=colour, lw=0.9, zorder=3.5, gid="leader")
            self._taken = np.vstack([self._taken, _dots(anchor, end)])
        return True

    def add_to_line(self, text: str, line: Positions, colour: str, size: float) -> None:
        """Labels the part of the line's middle that is farthest from all else."""
        middle = np.linspace(line[0], line[1], 11)[[5, 4, 6, 3, 7]]
        room = _apart(self._taken, self._data.transform(middle)).min(axis=0)
        self.add(text, middle[room.clip(max=4 * MARKER_RADIUS).argmax()], colour, size, radius=0)

    def taken(self) -> Positions:
        """The lowest and highest corner of each marker and label, as data.  (N, 2, 2)"""
        corners = self._data.inverted().transform(self._taken.reshape(-1, 2))
        return np.sort(corners.reshape(-1, 2, 2), axis=1)

    def _best_place(
        self, anchor: Positions, half: Positions, radius: float
    ) -> tuple[Positions, bool] | None:
        directions = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
        touching = directions / (abs(directions) / (half + radius + 0.1)).max(axis=1, keepdims=True)
        centres = np.vstack([anchor + touching + gap * directions for gap in _GAPS])
        if not radius:  # a number may sit on the line that it measures
            centres = np.vstack([anchor, centres])
        centres = centres.clip(self._frame[:2] + half, self._frame[2:] - half)
        boxes = _around(centres, half)
        taken = _near(self._taken, boxes)
        boxes = boxes[~_overlap(boxes, taken).any(axis=1)]
        if not len(boxes):
            return None

        own = _apart(boxes, anchor[None])[:, 0]
        is_own = (self._markers == anchor).all(axis=1)
        rivals = self._markers[~is_own] if is_own.sum() < 2 else self._markers
        nearest_rival = _apart(boxes, rivals).min(axis=1, initial=np.inf)
        needs_leader = (own > 1.5 * radius + _PADDING) | (nearest_rival < 2 * own)
        leaders = np.linspace(anchor, anchor.clip(boxes[:, :2], boxes[:, 2:]), 12)
        in_the_way = taken[_apart(taken, anchor[None])[:, 0] > 0]
        crossings = sum(_overlap(_around(dots, 1), in_the_way).any(axis=1) for dots in leaders)
        on_a_line = _overlap(boxes, _near(self._lines, boxes)).any(axis=1) & (own > 0)
        cost = own + _COST_OF_A_LEADER * needs_leader + _COST_OF_CROSSING * (crossings + on_a_line)
        best = cost.round().argmin()
        return boxes[best], bool(needs_leader[best])


def _around(centres: Positions, half: float | Positions) -> Positions:
    return np.hstack([centres - half, centres + half])


def _dots(start: Positions, end: Positions) -> Positions:
    """Small boxes along a line."""
    return _around(np.linspace(start, end, 2 + int(np.hypot(*(end - start)) / 4)), 1)


def _near(others: Positions, boxes: Positions) -> Positions:
    """Those of `others` that are within the bounds of `boxes`, which saves comparing the rest."""
    bounds = np.r_[boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)]
    return others[_overlap(bounds[None], others)[0]]


def _overlap(boxes: Positions, others: Positions) -> np.ndarray:
    """(A, 4), (B, 4) -> (A, B)"""
    both_ways = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return both_ways[..., 0] & both_ways[..., 1]


def _apart(boxes: Positions, points: Positions) -> Positions:
    """How far each box is from each point.  (A, 4), (B, 2) -> (A, B)"""
    return np.linalg.norm(points - points.clip(boxes[:, None, :2], boxes[:, None, 2:]), axis=-1)
