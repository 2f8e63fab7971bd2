"""The shipped encoder's training classes, and the mixed episodes drawn from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from protonet.data.alphabet import invent_character, write
from protonet.data.public import omniglot, quickdraw
from protonet.experiments.drawing.augmentation import Drawing, oriented
from protonet.images.lines import Points, densify, redraw
from protonet.progress import progress_bar

ORIENTATIONS = 8


@dataclass(frozen=True)
class EpisodeMix:
    """How many classes of each sort an episode has, and how it varies their drawings."""

    categories: int = 40
    characters: int = 20
    invented: int = 4
    examples: int = 4
    variation: float = 1.25
    mirrored: float = 0.5
    """The share of sketches that face the other way. A mirrored character is another class."""


@dataclass(frozen=True)
class Episode:
    images: Tensor  # (way, examples, 1, SIDE, SIDE): categories, characters, then invented ones
    categories: Tensor
    characters: Tensor
    sketches: Tensor  # (categories, examples): which drawings of each category


@dataclass(frozen=True)
class DrawingDataset:
    categories: list[list[Drawing]]
    characters: list[list[Drawing]]

    @classmethod
    def load(cls) -> Self:
        bitmaps = quickdraw.bitmaps()
        sketches = quickdraw.load("train").classes
        categories = [sources + bitmaps.get(name, []) for name, sources in sketches.items()]
        characters = list(omniglot.load("train").classes.values())
        traced = [
            list(map(Drawing.of, sources))
            for sources in progress_bar(categories + characters, "tracing", unit=" classes")
        ]
        return cls(traced[: len(categories)], traced[len(categories) :])

    def episode(self, mix: EpisodeMix, rng: np.random.Generator) -> Episode:
        def some(population: int, count: int) -> np.ndarray:
            return rng.choice(population, count, replace=False)

        drawn: list[Points] = []
        categories = some(len(self.categories), mix.categories)
        sketches = np.stack([some(len(self.categories[n]), mix.examples) for n in categories])
        for category, chosen in zip(categories, sketches, strict=True):
            for index in chosen:
                points = self.categories[category][index].varied(rng, mix.variation)
                drawn.append(oriented(points, int(rng.random() < mix.mirrored)))

        characters = some(ORIENTATIONS * len(self.characters), mix.characters)
        for character, orientation in zip(*divmod(characters, ORIENTATIONS), strict=True):
            hands = self.characters[character]
            for index in some(len(hands), mix.examples):
                drawn.append(oriented(hands[index].varied(rng, 1), orientation))

        for _ in range(mix.invented):
            invention = invent_character(rng)
            for _ in range(mix.examples):
                drawn.append(np.concatenate(densify([s.tolist() for s in write(invention, rng)])))

        images = torch.from_numpy(np.stack(list(map(redraw, drawn))))[:, None]
        numbers = map(torch.from_numpy, (categories, characters, sketches))
        return Episode(images.unflatten(0, (-1, mix.examples)), *numbers)
