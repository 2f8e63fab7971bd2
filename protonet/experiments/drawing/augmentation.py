"""Drawings as points along their lines, and the ways in which another hand might vary them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from protonet.images.lines import Points, centre_lines, centred, densify
from protonet.images.picture import Picture, Source
from protonet.images.strokes import render_strokes

_BROAD_PEN = 11


@dataclass(frozen=True)
class Drawing:
    """Points lie around the origin, about 1 across."""

    tracings: list[Points]
    """Its centre lines; a broad pen merges lines that a fine one keeps apart."""
    strokes: list[Points] | None = None

    @classmethod
    def of(cls, source: Source) -> Self:
        pictures = [source.open()]
        if source.strokes:
            pictures.append(Picture(source.name, render_strokes(source.strokes, pen=_BROAD_PEN)))
        tracings = [centred([centre_lines(picture.ink.map)])[0] for picture in pictures]
        return cls(tracings, densify(source.strokes) if source.strokes else None)

    def varied(self, rng: np.random.Generator, strength: float) -> Points:
        if self.strokes and rng.random() < 0.4:
            return warped(restroked(self.strokes, rng, strength), rng, strength)
        return warped(self.tracings[-1 if rng.random() < 0.3 else 0], rng, strength)


def restroked(strokes: list[Points], rng: np.random.Generator, strength: float) -> Points:
    """Each stroke placed and sized a little differently, and now and then a short one left out."""
    longest = max(map(len, strokes))
    kept = [stroke for stroke in strokes if len(stroke) > longest / 2 or rng.random() > 0.12]
    bends = np.eye(2) + rng.normal(0, 0.06 * strength, (len(kept), 2, 2))
    shifts = rng.normal(0, 0.015 * strength, (len(kept), 2))
    middles = [(stroke[0] + stroke[len(stroke) // 2]) / 2 for stroke in kept]
    moved = zip(kept, middles, bends, shifts, strict=True)
    points = [(stroke - middle) @ bend + (middle + shift) for stroke, middle, bend, shift in moved]
    return np.concatenate(points, dtype=np.float32)


def warped(points: Points, rng: np.random.Generator, strength: float) -> Points:
    """The page rippled, stretched and slightly turned."""
    noise = rng.standard_normal((10, 3), dtype=np.float32)
    ripple = np.sin(points @ (4 * noise[:2]) + 3 * noise[2]) @ (0.025 * strength * noise[3:6, :2])
    turn = 0.1 * noise[6, 0] * np.array([[0, -1], [1, 0]], dtype=np.float32)
    return (points + ripple) @ (
        np.eye(2, dtype=np.float32) + strength * (turn + 0.08 * noise[7:9, :2])
    )


def oriented(points: Points, orientation: int) -> Points:
    """One of the square's eight symmetries; 0 is upright and 1 its mirror image."""
    signs = np.array([1 - (orientation & 2), 1 - 2 * (orientation & 1)], dtype=np.float32)
    return (points[:, ::-1] if orientation & 4 else points) * signs
