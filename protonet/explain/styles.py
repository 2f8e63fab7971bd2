"""Each class's colour and marker, for the page and the figures alike."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    light: str
    """Readable as text on white."""
    dark: str
    marker: list[tuple[float, float]]
    """A polygon of radius about 1, with y running down."""


def _polygon(
    corners: int, turn: float = 0, outer: float = 1, inner: float | None = None
) -> list[tuple[float, float]]:
    radii = [outer] * corners if inner is None else [outer, inner] * corners
    angles = (math.radians(turn + 360 * index / len(radii)) for index in range(len(radii)))
    return [
        (round(radius * math.sin(angle), 3), round(-radius * math.cos(angle), 3))
        for radius, angle in zip(radii, angles, strict=True)
    ]


_MARKERS = [
    _polygon(4, outer=1.15),
    _polygon(4, 45, 1.15),
    _polygon(3, outer=1.2),
    _polygon(20, outer=0.92),
    _polygon(5, outer=1.25, inner=0.55),
    _polygon(3, 180, 1.2),
    _polygon(4, 45, 1.35, 0.5),
    _polygon(3, 90, 1.2),
    _polygon(5, outer=1.05),
    _polygon(4, 0, 1.35, 0.5),
    _polygon(3, 270, 1.2),
]
_COLOURS = [
    ("#0069a8", "#5cb8f2"),
    ("#b84d00", "#ff9a4d"),
    ("#007a58", "#3fd0a4"),
    ("#a3438f", "#ee93db"),
    ("#7d6700", "#dcc84a"),
    ("#5b4bc4", "#ab9fff"),
    ("#c22645", "#ff8598"),
    ("#00737f", "#4fd0de"),
    ("#4d7410", "#a3d35c"),
    ("#74594a", "#ccb09e"),
]

# Ten colours against eleven markers: no two of the first 110 classes share both.
STYLES = [Style(*_COLOURS[n % len(_COLOURS)], _MARKERS[n % len(_MARKERS)]) for n in range(110)]
