"""How to read t-SNE."""

from typing import Annotated, Literal, TypedDict

import numpy as np
import torch
from pydantic import Field
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from torch import Tensor

from protonet.errors import InputError
from protonet.explain.projection import neighbours, neighbours_kept, principal_components
from protonet.explain.tsne import neighbour_probabilities, tsne
from protonet.limits import MB

from ..server.cache import Cache, key_for
from .numerals import decimals, operands, printed
from .sample_sets import letters
from .scene import Lesson, Matrix, Printed, Scalar, Scene, Seed, Vector, Visitor, another

NEIGHBOURS = 3
_MOST_POINTS = 150

_layouts = Cache[np.ndarray](4 * MB, lambda layout: layout.nbytes)


def _made(name: str) -> tuple[Tensor, Tensor]:
    """Returns sixty points in ten dimensions: one cloud, or three of unequal sizes and gaps."""
    noise = torch.from_numpy(np.random.default_rng(0).normal(size=(60, 10)))
    if name == "noise":
        return noise, torch.zeros(60, dtype=torch.long)
    labels = torch.arange(60) // 20
    centres = torch.tensor([[0.0], [10.0], [80.0]]) * torch.eye(10)[0]
    return centres[labels] + noise * torch.tensor([[0.3], [0.3], [3.0]])[labels], labels


class Projection(TypedDict):
    layout: Matrix
    kept: float
    order: Scalar


class ViewsReply(Printed):
    labels: Vector
    most: dict[str, int]
    focus: int
    another: int
    true: Vector
    neighbours: Vector
    tsne: Projection
    pca: Projection


class Views(Scene, frozen=True):
    points: Literal["letters", "uneven", "noise"] = "letters"
    perplexity: Literal[2, 3, 5, 10, 20, 30, 50] = 10
    seed: Seed = 0
    focus: Annotated[int, Field(ge=0, le=9999)] = 0
    own: bool = False

    pool = "heavy"

    def show(self, visitor: Visitor) -> ViewsReply:
        pool = visitor.own or (letters().support if self.points == "letters" else None)
        points, labels = (pool.examples, pool.labels) if pool else _made(self.points)
        shown = np.linspace(0, len(points) - 1, min(len(points), _MOST_POINTS)).astype(int)
        vectors = points.numpy()[shown]
        if len(np.unique(vectors, axis=0)) < NEIGHBOURS + 3:
            raise InputError("needs_different_examples", least=NEIGHBOURS + 3)
        true, focus = squareform(pdist(vectors)), self.focus % len(shown)
        most = len(shown) - 2  # any more, and a point would pick all the others alike
        perplexity = min(self.perplexity, most)
        key = key_for(visitor.token, vectors.tobytes(), f"{perplexity} {self.seed}".encode())
        if (layout := _layouts.get(visitor.token, key)) is None:
            start = np.random.default_rng(self.seed).normal(size=(len(shown), 2))
            layout = _layouts.put(visitor.token, key, tsne(true**2, start, perplexity))
        [bits] = operands(
            lambda h: 2**h, [decimals(np.log2(perplexity), 3)], decimals(perplexity, 1)
        )
        return {
            "labels": labels[shown.tolist()],
            "most": {"perplexity": most},
            "printed": printed(
                perplexity=perplexity, bits=bits, shown=len(shown), examples=len(points)
            ),
            "focus": focus,
            "another": another(focus, len(shown)),
            "true": true[focus],
            "neighbours": neighbours(true, NEIGHBOURS)[focus],
            "tsne": _judged(layout, true),
            "pca": _judged(principal_components(vectors), true),
        }


def _judged(layout: np.ndarray, true: np.ndarray) -> Projection:
    drawn = squareform(pdist(layout))
    return {
        "layout": layout,
        "kept": neighbours_kept(true, drawn, NEIGHBOURS),
        "order": np.nan_to_num(spearmanr(squareform(true), squareform(drawn)).statistic),
    }


LESSON = Lesson(
    {"views": Views},
    check=[Views(points="uneven")],
    code=[neighbour_probabilities, tsne, principal_components, neighbours_kept],
)
