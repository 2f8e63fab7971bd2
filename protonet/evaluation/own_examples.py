"""Scores a support set on its own examples, under prototypes and two of their rivals.

A score leaves one example out at a time, as the page's scoreboard does. That can mislead in two
ways. A copy of the example gives the answer away. And only the example's own class is made smaller,
which costs some methods far more than others when classes are small. So intervals and comparisons
rest on a recount, which drops copies and takes examples out of every class at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot

from protonet.classifier.duplicates import unique_rows
from protonet.classifier.fitting import Fit
from protonet.classifier.leave_one_out import UNSCORED, leave_one_out, predicted_classes
from protonet.classifier.prototypes import Support, Verdict
from protonet.evaluation.baselines import neighbour_distances, probe_scores
from protonet.evaluation.uncertainty import Score, cross_validation_interval
from protonet.method import METRICS, class_means

_FOLDS = 10


@dataclass(frozen=True)
class Scores:
    """One encoder's results. Examples and classes are numbered as they were given to `fit`."""

    methods: dict[str, Score]
    """Empty if no class has two examples that the encoder can read, or only one class has any."""
    mistakes: dict[str, dict[int, int | None]]
    """For each method, the class that each mistaken example was given, or None for a tie."""
    copies: int
    """How many examples repeat another of their class, as the encoder sees them."""


def score_left_out(fitted: Fit) -> Scores:
    """Scores each metric, "nearest" and "linear", with each example left out in turn."""
    support = fitted.support
    if support is None or max(support.shots) == 1:
        return Scores({}, {}, 0)
    labels, distinct = support.labels, distinct_examples(support)
    recounts, kept = _recount(support, distinct)
    rivals = _rivals(support, support.examples, labels)
    predictions = leave_one_out(support) | {
        method: predicted_classes(verdict, labels) for method, verdict in rivals.items()
    }
    methods, mistakes = {}, {}
    for method, said in predictions.items():
        wrong = (said != labels) & (said != UNSCORED)
        right, total = int((said == labels).sum()), int((said != UNSCORED).sum())
        low, high = cross_validation_interval(recounts[method], kept)
        interval = min(low, right / total), max(high, right / total)
        # Against another encoder, a picture that this one cannot read counts as a mistake.
        outcomes = torch.zeros(len(fitted.used) + len(fitted.refused))
        outcomes[fitted.used] = recounts[method]
        methods[method] = Score(right, total, interval, outcomes)
        mistakes[method] = {
            fitted.used[n]: fitted.classes[said[n]] if said[n] >= 0 else None
            for n in wrong.nonzero()[:, 0].tolist()
        }
    return Scores(methods, mistakes, len(labels) - len(distinct))


def verdicts(
    support: Support, examples: Tensor, labels: Tensor, queries: Tensor
) -> dict[str, Verdict]:
    """Returns each method's verdict on the queries, after fitting it to these examples.

    They are points of `support`'s space, and every class must have an example.
    """
    prototypes = class_means(examples, labels)
    return {
        metric: support.verdict(metric, distance(queries, prototypes), support.shots)
        for metric, distance in METRICS.items()
    } | _rivals(support, examples, labels, queries)


def _rivals(
    support: Support, examples: Tensor, labels: Tensor, queries: Tensor | None = None
) -> dict[str, Verdict]:
    neighbours = neighbour_distances(examples, labels, queries)
    scores = probe_scores(examples, labels, queries)
    return {
        "nearest": support.verdict("euclidean", neighbours, support.shots),
        "linear": Verdict.from_distances(scores.amax(dim=-1, keepdim=True) - scores, 1.0),
    }


def distinct_examples(support: Support) -> Tensor:
    """Returns the indices of the examples that repeat no earlier one of their class."""
    groups = unique_rows(support.examples.numpy())[1]
    firsts = np.unique(np.c_[groups, support.labels.numpy()], axis=0, return_index=True)[1]
    return torch.from_numpy(np.sort(firsts))


def _recount(support: Support, distinct: Tensor) -> tuple[dict[str, Tensor], float]:
    """Returns each method's `Score.outcomes`, and the least share of examples that a fit had."""
    examples, labels = support.examples, support.labels
    outcomes = {m: torch.full(labels.shape, torch.nan) for m in (*METRICS, "nearest", "linear")}
    share = 1.0
    for kept, asked in _folds(labels[distinct]):
        kept, asked = distinct[kept], distinct[asked]
        share = min(share, len(kept) / len(distinct))
        judged = verdicts(support, examples[kept], labels[kept], examples[asked])
        for method, verdict in judged.items():
            alone = verdict.nearest.sum(dim=-1) == 1
            outcomes[method][asked] = ((verdict.winners == labels[asked]) & alone).float()
    return outcomes, share


def _folds(labels: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Yields masks of the examples to keep and of those to ask about. None is asked about twice.

    Every class of two or more loses examples in every fold, so a small one takes its turns again.
    """
    members = one_hot(labels)
    ranks = (members.cumsum(dim=0) * members).sum(dim=1) - 1
    turns = labels.bincount().clamp(max=_FOLDS)[labels]
    for fold in range(int(turns.max())):
        out = (ranks % turns == fold % turns) & (turns > 1)
        if out.any():
            yield ~out, out & (fold < turns)
