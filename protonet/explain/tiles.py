"""Where a map's thumbnails go so that all can be seen. The page and the figure share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from protonet.explain.map import Map, Positions


@dataclass(frozen=True)
class Tiles:
    """In the map's own units."""

    centres: Positions
    side: float
    view: tuple[float, float, float, float]
    """Left, top, right and bottom."""


def arrange_tiles(fitted: Map, aspect: float, queries: Sequence[Positions] = ()) -> Tiles:
    """Nudges thumbnails off each other and off the prototypes, which never move.

    The view takes in `queries` too.
    """
    count = len(fitted.examples)
    shown = np.vstack([fitted.positions, *queries])
    low, high = shown.min(axis=0), shown.max(axis=0)
    share = min(0.135, np.sqrt(0.3 * aspect / len(fitted.positions)))  # of the view's height
    frame = np.array([aspect, 1.0])
    height = float(((high - low) / (frame - 2.1 * min(share, aspect / 4))).max()) or 1.0
    side, middle = share * height, (low + high) / 2
    reach = frame * height / 2

    # A prototype keeps room for its marker, and for its name just below.
    fixed = np.vstack([fitted.prototypes, fitted.prototypes + np.array([0, 0.062 * height])])
    room = np.repeat([[0.025, 0.025], [0.085, 0.025]], len(fitted.prototypes), axis=0) * height
    clearance = np.vstack([np.full((count, 2), 1.08 * side), room + 0.54 * side]).astype(np.float32)
    centres = fitted.examples + np.random.default_rng(0).normal(0, 1e-3 * side, (count, 2))
    centres[:, 1] -= 0.01 * side
    for _ in range(120 if count < 150 else 40):
        others = np.vstack([centres, fixed])
        rows, columns = _overlapping(centres, others, clearance)
        if not len(rows):
            break
        apart = centres[rows] - others[columns]
        overlap = (clearance[columns] - abs(apart)).min(axis=1, keepdims=True) + 0.02 * side
        direction = apart / np.maximum(np.linalg.norm(apart, axis=1, keepdims=True), 1e-12)
        np.add.at(centres, rows, 0.5 * overlap * direction)
        centres = centres.clip(middle - reach + 0.55 * side, middle + reach - 0.55 * side)
    left, top, right, bottom = np.concatenate([middle - reach, middle + reach]).tolist()
    return Tiles(centres, side, (left, top, right, bottom))


def move_tiles_off(tiles: Tiles, boxes: Positions) -> Tiles:
    """Each thumbnail that touches a box or another thumbnail goes to the nearest free place.

    `boxes` is (N, 2, 2), the lowest and highest corners. With no room, all are made smaller.
    """
    low, high = np.reshape(tiles.view, (2, 2))
    half = 0.53 * tiles.side
    grid = np.stack(np.meshgrid(*np.linspace(low + half, high - half, 120).T), -1).reshape(-1, 2)
    places = np.vstack([tiles.centres, grid])
    free = np.ones(len(places), bool)

    def take(lowest: Positions, highest: Positions) -> None:
        free[((places > lowest - half) & (places < highest + half)).all(axis=1)] = False

    for box in boxes:
        take(*box)
    centres = tiles.centres.copy()
    # Those that can stay go first, so that one move does not push a whole cluster along.
    for index in np.argsort(~free[: len(centres)], kind="stable"):
        if not free.any():
            return move_tiles_off(replace(tiles, side=0.85 * tiles.side), boxes)
        centres[index] = places[free][((places[free] - centres[index]) ** 2).sum(axis=1).argmin()]
        take(centres[index] - half, centres[index] + half)
    return replace(tiles, centres=centres)


def _overlapping(
    centres: Positions, others: Positions, clearance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which centres lie within the clearance of which others. The others start with the centres."""
    count = len(centres)
    tiles = KDTree(centres).query_pairs(clearance[0, 0], p=np.inf, output_type="ndarray")
    markers = np.argwhere((abs(centres[:, None] - others[count:]) < clearance[count:]).all(axis=-1))
    rows, columns = np.vstack([tiles, tiles[:, ::-1], markers + np.array([0, count])]).T
    return rows, columns
