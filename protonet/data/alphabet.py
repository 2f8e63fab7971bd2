"""An invented alphabet: a seeded generator of characters, and of hands that write them."""

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline

Stroke = NDArray[np.float64]
Character = list[tuple[Stroke, bool]]
"""For each stroke, the points that it passes through and whether it curves between them."""

_GRID = [(x, y) for x in range(3) for y in range(4)]
_KNOTS = [(5,), (6,), (4, 2), (5, 2), (3, 3), (4, 3), (3, 2, 2), (4, 2, 2)]  # per stroke


def invent_character(rng: np.random.Generator) -> Character:
    """Invents one to three strokes on a 3 x 4 grid. Later strokes tend to join earlier ones."""
    character: Character = []
    visited: list[tuple[int, int]] = []
    for knots in rng.permutation(_KNOTS[rng.integers(len(_KNOTS))]):
        free = [cell for cell in _GRID if cell not in visited]
        starts = visited if visited and rng.random() < 0.6 else free
        path = [starts[rng.integers(len(starts))]]
        for _ in range(knots - 1):
            choices = [cell for cell in free if cell not in path]
            reach = np.linalg.norm(np.subtract(choices, path[-1]), axis=1)
            liking = np.exp(-((reach - (3.2 if knots == 2 else 1.5)) ** 2))
            path.append(choices[rng.choice(len(choices), p=liking / liking.sum())])
        visited += path
        character.append((np.array(path) / 3, bool(rng.random() < 0.6)))
    return character


def write(character: Character, rng: np.random.Generator, wobble: float = 0.05) -> list[Stroke]:
    """Writes the character with a new slant and proportions, and no point hit exactly."""
    hand = np.eye(2) + rng.normal(0, 2 * wobble, (2, 2))
    strokes = []
    for knots, curved in character:
        aimed = knots + rng.normal(0, wobble, knots.shape) + rng.normal(0, wobble / 2, 2)
        degree = min(len(knots) - 1, 3) if curved else 1
        path = make_interp_spline(np.arange(len(knots)), aimed, k=degree)
        strokes.append(path(np.linspace(0, len(knots) - 1, 8 * len(knots) - 7)) @ hand)
    return strokes
