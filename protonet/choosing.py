"""How `auto` chooses an encoder: by the kind of picture, then by leave-one-out scores."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain

import torch
from torch import Tensor

from protonet.encoders.catalogue import load_calibration
from protonet.errors import DownloadError
from protonet.explaining.scoreboard import leave_one_out_distances
from protonet.pictures.kind import Kind
from protonet.support import Support

Embed = Callable[[str, list[int]], Sequence[Tensor | None]]
"""Given an encoder's name and some examples' indices, their embeddings: None where it refuses."""

CANDIDATES: dict[Kind, list[str]] = {
    "drawing": ["drawing", "pixels", "photo"],
    "graphic": ["photo", "pixels", "drawing"],
    "photo": ["photo"],
}
"""The first is the kind's usual encoder."""

_SHOTS = (3, 5, 8)
_MOST_CLASSES = 12
_MARGIN = 3.0


@dataclass(frozen=True)
class Choice:
    encoder: str
    kind: Kind
    usual: str
    """The encoder that the kind of picture alone would get."""
    right: dict[str, int] = field(default_factory=dict)
    """For each encoder that was scored, how many of `total` examples it got right."""
    total: int = 0
    unavailable: list[str] = field(default_factory=list)
    """The encoders that could not be downloaded."""


def choose_encoder(kind: Kind, labels: Sequence[int], drawn: int, embed: Embed) -> Choice:
    """`drawn` of the examples are pen strokes. The same examples always give the same choice."""
    names = CANDIDATES[kind]
    # Pen strokes are what `drawing` was trained on, and must never wait for a download.
    if len(names) == 1 or 2 * drawn >= len(labels):
        return Choice(names[0], kind, names[0])
    unavailable: list[str] = []

    def available(name: str) -> bool:
        try:
            if name not in unavailable:
                embed(name, [])
        except DownloadError:
            unavailable.append(name)
        return name not in unavailable

    chosen = usual = next(filter(available, names))
    scores: dict[str, _Score] = {}
    for trial in _trials(labels, partial(embed, usual)):
        score = cache(partial(_score, embed, kind, trial, labels))
        for rival in names:
            # A loss is never below 0, so an encoder that does well needs no comparing.
            to_beat = score(chosen).loss - _MARGIN
            if to_beat > 0 and available(rival) and score(rival).loss < to_beat:
                chosen = rival
        scores = {name: score(name) for name in (usual, chosen)}
    right = {name: scored.right for name, scored in scores.items()}
    return Choice(chosen, kind, usual, right, scores[usual].total if scores else 0, unavailable)


def _trials(
    labels: Sequence[int], embed: Callable[[list[int]], Sequence[Tensor | None]]
) -> Iterator[list[int]]:
    """Growing sets of examples to score the encoders on, as lists of their indices.

    A class takes part with its first 3, 5 or 8 readable examples, so most new examples change
    nothing. Each trial's winner stays until a later trial shows a clearly better one.
    """
    members = defaultdict[int, list[int]](list)
    for index, label in enumerate(labels):
        members[label].append(index)
    large = [first[: _SHOTS[-1]] for first in members.values() if len(first) >= _SHOTS[0]]
    asked = list(chain.from_iterable(large[:_MOST_CLASSES])) if len(large) > 1 else []
    readable = {index for index, v in zip(asked, embed(asked), strict=True) if v is not None}
    classes = [[index for index in first if index in readable] for first in large]
    taken: dict[int, list[int]] = {}
    for shot in _SHOTS:
        grown = {n: indices[:shot] for n, indices in enumerate(classes) if len(indices) >= shot}
        taken |= grown
        if grown and len(taken) > 1:
            yield sorted(chain.from_iterable(taken.values()))


@dataclass(frozen=True)
class _Score:
    loss: float
    right: int
    total: int


def _score(embed: Embed, kind: Kind, trial: list[int], labels: Sequence[int], name: str) -> _Score:
    """Each example is classified by the others, with the page's own probabilities."""
    found = embed(name, trial)
    blank = next((torch.zeros_like(v) for v in found if v is not None), torch.zeros(1))
    embeddings = torch.stack([blank if vector is None else vector for vector in found])
    truth = torch.tensor([labels[index] for index in trial]).unique(return_inverse=True)[1]
    support = Support.of(embeddings, truth, load_calibration(name)[kind].raw)
    verdict = support.verdict(
        "euclidean", leave_one_out_distances(support)["euclidean"], support.shots
    )
    likelihoods = verdict.probabilities.gather(1, truth[:, None])
    right = verdict.nearest.gather(1, truth[:, None])[:, 0] & (verdict.nearest.sum(dim=1) == 1)
    return _Score(-likelihoods.clamp(min=1e-3).log().sum().item(), int(right.sum()), len(trial))
