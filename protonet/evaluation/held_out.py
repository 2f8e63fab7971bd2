"""Scores a support set on test pictures: labelled ones that it was not fitted to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched

import torch
from torch import Tensor

from protonet.classifier.leave_one_out import TIED
from protonet.classifier.prototypes import Support
from protonet.classifier.results import BATCH
from protonet.data.dataset import name_key
from protonet.encoders.encoder import Embedding, stack
from protonet.evaluation.own_examples import verdicts
from protonet.evaluation.uncertainty import Score, binomial_interval
from protonet.method import squared_euclidean

_SAME = 0.1
"""A repeat's squared distance from its example is under this share of two examples' usual one.
On validation classes, different pictures were seldom so close, and resized copies mostly were."""
_SAMPLED = 200


@dataclass(frozen=True)
class HeldOutScores:
    """The results on Q test pictures, which are numbered as they were given."""

    labels: Tensor
    """(Q,). A label from K up is a class that the support set lacks, so it is never right."""
    said: dict[str, Tensor]
    """(Q,) for each method: the nearest class or `TIED`, also under "none of these"."""
    unfamiliar: Tensor
    """(Q,): whether each picture is "none of these"."""
    repeats: dict[int, int]
    """For each picture that is also an example, that example's index in the support set."""
    methods: dict[str, Score]
    """Every picture counts, but the intervals rest on new pictures alone, each taken once."""

    def mistakes(self, method: str) -> list[int]:
        return (self.said[method] != self.labels).nonzero()[:, 0].tolist()


def score_held_out(support: Support, pictures: Iterable[tuple[Embedding, int]]) -> HeldOutScores:
    """Scores each metric, "nearest" and "linear" on one or more pictures, each with its label.

    It takes a batch at a time and keeps no embedding, so `pictures` may be a long stream.
    """
    labels, unfamiliar, twins = list[int](), list[Tensor](), list[Tensor]()
    firsts: dict[tuple[int, int], int] = {}
    parts: dict[str, list[Tensor]] = {}
    for batch in batched(pictures, BATCH):
        embeddings = [embedding for embedding, _ in batch]
        points = support.transform(stack(embeddings))
        judged = verdicts(support, support.examples, support.labels, points)
        for method, verdict in judged.items():
            tied = verdict.nearest.sum(dim=-1) > 1
            parts.setdefault(method, []).append(verdict.winners.masked_fill(tied, TIED))
        unfamiliar.append(support.unfamiliar(judged, [found.kind for found in embeddings]))
        twins.append(repeated_examples(support, points))
        for embedding, label in batch:
            firsts.setdefault((hash(embedding.vector.tobytes()), label), len(labels))
            labels.append(label)

    truth, twin = torch.tensor(labels), torch.cat(twins)
    new = torch.zeros(len(labels), dtype=torch.bool)
    new[list(firsts.values())] = True
    said = {method: torch.cat(found) for method, found in parts.items()}
    return HeldOutScores(
        truth,
        said,
        torch.cat(unfamiliar),
        {picture: example for picture, example in enumerate(twin.tolist()) if example >= 0},
        {method: _score(found == truth, new & (twin < 0)) for method, found in said.items()},
    )


def repeated_examples(support: Support, points: Tensor) -> Tensor:
    """Returns the example that each point repeats, or -1.  (Q, D) -> (Q,)

    A project file holds its pictures compressed again, so a repeat need not be exact.
    """
    temperature = support.fitted_temperature("euclidean", support.shots)
    sample = support.examples[:: 1 + len(support.labels) // _SAMPLED]
    apart = squared_euclidean(sample, support.examples).kthvalue(2).values.median()
    # With one example a class there is no spread, and the temperature stands in for it.
    scale = min(
        float(apart), support.spreads["euclidean"] if max(support.shots) > 1 else temperature
    )
    distances, examples = squared_euclidean(points, support.examples).min(dim=-1)
    return examples.masked_fill(distances > _SAME * scale + 1e-6 * temperature, -1)


def confusion_matrix(labels: Tensor, said: Tensor, way: int) -> list[list[int]]:
    """Counts the pictures of each true class (a row) by the class that they were given (a column).

    Classes that the support set lacks add rows. The last of the `way` + 1 columns counts ties.
    """
    rows = max(way, int(labels.max()) + 1)
    cells = labels * (way + 1) + said.masked_fill(said == TIED, way)
    return cells.bincount(minlength=rows * (way + 1)).view(rows, way + 1).tolist()


def match_classes(classes: Sequence[str], tested: Sequence[str]) -> tuple[list[str], list[int]]:
    """Returns `classes` followed by the tested names that they lack, and each tested name's label.

    Two people seldom spell a folder alike, so "Tea_cups" is "tea cup" if only one class fits.
    """
    names, labels = list(classes), []
    exact = {name_key(name): label for label, name in enumerate(classes)}
    loose: dict[str, list[int]] = {}
    for label, name in enumerate(classes):
        loose.setdefault(_spelling(name), []).append(label)
    spelt_out = set(map(name_key, tested))
    for name in tested:
        # A class that the test also names exactly is another class, as "a" is beside "A".
        alike = [k for k in loose.get(_spelling(name), []) if name_key(names[k]) not in spelt_out]
        if name_key(name) not in exact:
            exact[name_key(name)] = alike[0] if len(alike) == 1 else len(names)
            names += [name] * (len(alike) != 1)
        labels.append(exact[name_key(name)])
    return names, labels


def _spelling(name: str) -> str:
    return re.sub(r"[ _-]|(?<=\w{3})s$", "", name_key(name).casefold())


def _score(right: Tensor, new: Tensor) -> Score:
    low, high = binomial_interval(int(right[new].sum()), int(new.sum()))
    accuracy = int(right.sum()) / len(right)
    outcomes = right.float().masked_fill(~new, torch.nan)
    return Score(int(right.sum()), len(right), (min(low, accuracy), max(high, accuracy)), outcomes)
