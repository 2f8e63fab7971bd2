"""How `auto` chooses an encoder: by the kind of picture, then by leave-one-out scores."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain

import numpy as np
import torch

from protonet.classifier.leave_one_out import left_out_distances
from protonet.encoders.encoder import Embedding
from protonet.errors import DownloadError, Message
from protonet.images.kind import Kind
from protonet.method import class_means, squared_euclidean

Embed = Callable[[str, list[int]], Sequence[Embedding | Message]]
"""Takes an encoder's name and some examples' indices, and embeds them."""

CANDIDATES: dict[Kind, list[str]] = {
    "drawing": ["drawing", "pixels", "photo"],
    "graphic": ["photo", "pixels", "drawing"],
    "photo": ["photo"],
}
"""The first is the kind's usual encoder."""

_SHOTS = (3, 5, 8)
_WAY = 5  # more classes would make the trials slow, and give luck more chances
_ROUNDING = 1e-3  # must not separate pictures that look the same
# The rest was chosen on the validation halves of the sets in `benchmarks/picture_sets.py`.
_GOOD_ENOUGH = {"pixels": 2.0, "photo": 0.3, "drawing": 0.0}
"""A rival is tried only on a separation below this. `pixels` is cheap; `photo` is a download."""
_DOUBT = 0.5
"""In a doubtful trial, the separation must be lower by this much before a rival is tried."""
_SLIGHT, _DECISIVE = 0.5, 4.0
"""The lead that a rival needs, usually and in a doubtful trial. See `_Score.leads`."""


@dataclass(frozen=True)
class Choice:
    encoder: str
    kind: Kind
    usual: str
    """The encoder that the kind of picture alone would get."""
    right: dict[str, int] = field(default_factory=dict)
    """How many of `total` examples that and the chosen one got right, in the deciding trial."""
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
    held = {usual}
    for trial in _trials(labels, partial(embed, usual)):
        score = cache(partial(_score, embed, trial))
        for rival in names:
            # A few classes can mislead, and going back on a choice looks like flicker.
            doubtful = len(trial) < _WAY or rival in held
            wanted = score(chosen).separation < _GOOD_ENOUGH[rival] - doubtful * _DOUBT
            lead = _DECISIVE if doubtful else _SLIGHT
            if wanted and available(rival) and score(rival).leads(score(chosen), lead):
                chosen, scores = rival, {name: score(name) for name in (usual, rival)}
                held.add(rival)
    right = {name: scored.right for name, scored in scores.items()}
    return Choice(chosen, kind, usual, right, scores[usual].total if scores else 0, unavailable)


def _trials(
    labels: Sequence[int], embed: Callable[[list[int]], Sequence[Embedding | Message]]
) -> Iterator[list[list[int]]]:
    """Sets to score the encoders on, each as its classes' lists of indices.

    They are the first 3, 5 or 8 readable examples of the first two classes, then of the first
    three, and so on to five. So new examples add trials, and the earlier ones still count.
    """
    members = defaultdict[int, list[int]](list)
    for index, label in enumerate(labels):
        members[label].append(index)
    large = [first[: _SHOTS[-1]] for first in members.values() if len(first) >= _SHOTS[0]]
    large = large[:_WAY]
    asked = list(chain.from_iterable(large)) if len(large) > 1 else []
    readable = {
        index for index, v in zip(asked, embed(asked), strict=True) if isinstance(v, Embedding)
    }
    classes = [[index for index in first if index in readable] for first in large]
    for shot in _SHOTS:
        ready = [indices[:shot] for indices in classes if len(indices) >= shot]
        yield from (ready[:way] for way in range(2, len(ready) + 1))


@dataclass(frozen=True)
class _Score:
    separation: float
    """The mean of the examples' margins, in standard deviations. On a few examples it is steadier
    than the count of right answers."""
    right: int
    total: int

    def leads(self, other: "_Score", by: float) -> bool:
        """A lead is the gain in separation, times the root of the number of examples."""
        lead = (self.separation - other.separation) * math.sqrt(self.total)
        return lead > by and self.right >= other.right


def _score(embed: Embed, trial: list[list[int]], name: str) -> _Score:
    """Each example is classified by the others. One that the encoder refuses counts as blank."""
    found = embed(name, list(chain.from_iterable(trial)))
    blank = next((0 * e.vector for e in found if isinstance(e, Embedding)), np.zeros(1))
    vectors = [e.vector if isinstance(e, Embedding) else blank for e in found]
    examples = torch.from_numpy(np.stack(vectors)).double()
    labels = torch.arange(len(trial)).repeat_interleave(len(trial[0]))
    means = class_means(examples, labels)
    distances = left_out_distances(examples, labels, means, squared_euclidean).clamp(min=0).sqrt()
    own = distances.gather(1, labels[:, None])[:, 0]
    rival = distances.scatter(1, labels[:, None], math.inf).amin(dim=1)
    margins = (rival - own) / (rival + own + _ROUNDING)
    separation = margins.mean() / (margins.std() + _ROUNDING)
    return _Score(float(separation), int((margins > _ROUNDING).sum()), len(labels))
