"""Classes of graphics, which no public set of this project has."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image

from protonet.data.dataset import Dataset
from protonet.experiments.simulated.graphics import coloured_in, emblem, pencil_sketch
from protonet.images.inputs import as_source
from protonet.images.picture import Source, encode


def emblems(classes: int, examples: int) -> Dataset:
    """A class is one design."""
    rng = np.random.default_rng(0)
    return Dataset(
        {
            str(seed): [_saved(emblem(np.random.default_rng(seed), rng)) for _ in range(examples)]
            for seed in range(classes)
        }
    )


def coloured(doodles: Dataset) -> Dataset:
    return redrawn(doodles, lambda source, rng: coloured_in(source.strokes or [], rng))


def sketched(photos: Dataset) -> Dataset:
    return redrawn(photos, lambda source, rng: pencil_sketch(source.open().image, rng))


def redrawn(data: Dataset, redraw: Callable[[Source, Generator], Image.Image]) -> Dataset:
    rng = np.random.default_rng(0)
    return Dataset(
        {name: [_saved(redraw(s, rng)) for s in sources] for name, sources in data.classes.items()}
    )


def _saved(image: Image.Image) -> Source:
    return as_source(encode(image))
