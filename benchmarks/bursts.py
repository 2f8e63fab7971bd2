"""How well each rule for near-duplicates tells a hand's tremor from a new view.

python -m benchmarks.bursts [SPLIT]     # test, or val to choose on
"""

import cmath
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PIL import Image

from benchmarks.filming import filmed, held_up, moved
from benchmarks.forms import FORMS
from demo.playground.near_duplicates import LEAST_DIFFERENCE, difference
from protonet import load_encoder
from protonet.data.public import photos, quickdraw
from protonet.images.picture import Picture

SCENES = 24
TREMOR, MOVEMENT = 0.01, 0.08  # of the frame's width
SKIPPED = 0.95

Rule = Callable[[Picture, Picture], float]


def clips(split: str) -> Iterator[tuple[str, list[Picture]]]:
    """Yields a frame, then it with a tremor, then it moved, then another picture of its class."""
    rng = np.random.default_rng(0)
    grocery = list(photos.load_grocery(split).classes.values())
    objects = list(photos.load_objects(split).classes.values())
    doodles = list(quickdraw.load(split).classes.values())
    for n in range(SCENES):
        produce, things, drawn = (
            [classes[n % len(classes)][2 * (n // len(classes)) + k] for k in (0, 1)]
            for classes in (grocery, objects, doodles)
        )
        # Both sheets lie in the same place and light, which makes them harder to tell apart.
        sheets = [FORMS["pen on paper"](s.strokes or [], np.random.default_rng(n)) for s in drawn]
        room = produce[0].open().image
        setups: dict[str, tuple[list[Picture], Callable[[Image.Image, complex], Image.Image]]] = {
            "a phone over produce": ([source.open() for source in produce], moved),
            "an object at a webcam": ([s.open() for s in things], partial(held_up, room=room)),
            "a drawing on paper": ([Picture.from_bytes(s, "sheet") for s in sheets], moved),
        }
        for name, ((first, second), view) in setups.items():
            shots = [(first, 0), (first, TREMOR), (first, MOVEMENT), (second, 0)]
            views = (view(p.image, cmath.rect(by, rng.uniform(0, 2 * np.pi))) for p, by in shots)
            yield name, [Picture.from_bytes(filmed(seen, rng), name) for seen in views]


def rules() -> dict[str, Rule]:
    encoder, vectors = load_encoder("photo"), dict[int, np.ndarray]()

    def by_embedding(a: Picture, b: Picture) -> float:
        vectors.update({id(p): encoder.vector(p) for p in (a, b) if id(p) not in vectors})
        return float(np.linalg.norm(vectors[id(a)] - vectors[id(b)]))

    def by_pixels(a: Picture, b: Picture) -> float:
        return float(np.abs(np.asarray(a.image, dtype=int) - np.asarray(b.image)).mean())

    def by_outline(side: int) -> Rule:
        return lambda a, b: difference(a.thumbnail(), b.thumbnail(), side)

    outlines = {f"thumbnails at {side} x {side}": by_outline(side) for side in (4, 8, 16, 32)}
    return {"`photo`'s embeddings": by_embedding, "the pixels": by_pixels, **outlines}


def main(split: str = "test") -> None:
    setups, frames = zip(*clips(split), strict=True)

    def distances(rule: Rule) -> np.ndarray:
        return np.array([[rule(first, later) for later in rest] for first, *rest in frames])

    def row(name: str, found: np.ndarray, least: float) -> None:
        tremor, move, other = (found >= least).mean(axis=0)
        print(f"| {name} | {least:.3g} | {1 - tremor:.0%} | {move:.0%} | {other:.0%} |")

    print("| rule | threshold | tremors skipped | moves kept | other pictures kept |")
    print("| --- " * 5 + "|")
    for name, rule in rules().items():
        found = distances(rule)
        row(name, found, float(np.quantile(found[:, 0], SKIPPED)))
    found = distances(lambda a, b: difference(a.thumbnail(), b.thumbnail()))
    row("the page's rule", found, LEAST_DIFFERENCE)
    for setup in dict.fromkeys(setups):
        row(f"the same, on {setup}", found[np.equal(setups, setup)], LEAST_DIFFERENCE)


if __name__ == "__main__":
    main(*sys.argv[1:])
