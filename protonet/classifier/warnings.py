"""Finds problems in a support set that would make its verdicts mislead."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from protonet.classifier.duplicates import unique_rows
from protonet.classifier.misfiled import misfiled
from protonet.classifier.prototypes import Support
from protonet.images.kind import Kind
from protonet.method import squared_euclidean

_MOST_OF_EACH = 3
_LEAST_ODDS = 2
_BELOW_CHANCE, _NEAR_CHANCE = 0.7, 1.5  # these warn on at most 2% of validation tasks
_LEAST_MINORITY = 0.03  # a smaller share may be the kind network's mistakes


@dataclass(frozen=True)
class SupportWarning:
    about: Literal["twice", "alike", "misfiled", "mixed"]
    """One picture is in two classes, two classes look the same, an example of the first class
    looks more like the second, or drawings mix with photos."""
    labels: tuple[int, ...] = ()
    example: int | None = None
    """The index of an example that shows it."""


def support_warnings(support: Support, content: Callable[[int], Hashable]) -> list[SupportWarning]:
    """Returns the warnings. `content` is equal for two examples that are the same picture."""
    twice = list(islice(_twice(support, content), _MOST_OF_EACH))
    explained = {warning.labels for warning in twice}
    alike = list(islice((w for w in _alike(support) if w.labels not in explained), _MOST_OF_EACH))
    explained |= {warning.labels for warning in alike}
    strays = (w for w in _misfiled(support) if tuple(sorted(w.labels)) not in explained)
    return [*twice, *alike, *islice(strays, _MOST_OF_EACH), *_mixed(support.kinds)]


def _twice(support: Support, content: Callable[[int], Hashable]) -> Iterator[SupportWarning]:
    """Finds pictures in two classes. `drawing` embeds red and blue alike, so content decides."""
    firsts, groups = unique_rows(support.examples.numpy())
    labels = support.labels.numpy()
    disputed = np.isin(groups, groups[labels != labels[firsts[groups]]])
    homes: dict[Hashable, int] = {}
    told = set()
    for index in np.flatnonzero(disputed).tolist():
        label = int(labels[index])
        pair = tuple(sorted({homes.setdefault(content(index), label), label}))
        if len(pair) == 2 and pair not in told:
            told.add(pair)
            yield SupportWarning("twice", pair, index)


def _alike(support: Support) -> Iterator[SupportWarning]:
    """Finds classes whose prototypes are no farther apart than chance would put two means.

    A gap is close if even a query on one prototype would not be twice as likely that as the other.
    Tight classes are told apart all the same, so a close gap must also be near chance, or tiny.
    """
    close = support.fitted_temperature("euclidean", support.shots) * math.log(_LEAST_ODDS)
    noise = support.noise
    for label, prototype in enumerate(support.prototypes):
        gaps = squared_euclidean(prototype[None], support.prototypes[label + 1 :])[0]
        chance = noise[label] + noise[label + 1 :]
        unclear = (gaps < _NEAR_CHANCE * chance) | (gaps < close / 10) | (max(support.shots) == 1)
        alike = ((gaps < close) & unclear) | (gaps < _BELOW_CHANCE * chance)
        for later in alike.nonzero()[:, 0].tolist():
            yield SupportWarning("alike", (label, label + 1 + later))


def _misfiled(support: Support) -> Iterator[SupportWarning]:
    for example, likelier in misfiled(support):
        yield SupportWarning("misfiled", (int(support.labels[example]), likelier), example)


def _mixed(kinds: Sequence[Kind]) -> Iterator[SupportWarning]:
    opposites: tuple[Kind, Kind] = ("drawing", "photo")
    rarer = min(opposites, key=kinds.count)
    if kinds.count(rarer) > _LEAST_MINORITY * len(kinds):
        yield SupportWarning("mixed", example=kinds.index(rarer))
