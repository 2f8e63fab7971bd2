"""From a folder of pictures and a table of attributes to verdicts on classes never seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor

from protonet.classifier.prototypes import Verdict
from protonet.classifier.results import Result, named_verdict, query_results
from protonet.classifier.task import Task
from protonet.data.tables.attributes import Attributes
from protonet.encoders.encoder import Embedding, stack
from protonet.errors import InputError
from protonet.evaluation.calibration import fit_temperature
from protonet.evaluation.scoring import LabelledEmbeddings
from protonet.images.picture import Source
from protonet.zero_shot.model import ZeroShot, learn

FEWEST_SEEN = 4

Trial = tuple[ZeroShot, LabelledEmbeddings, Tensor]
"""A model, and the pictures and attributes of classes that it was spared."""


def unseen_rows(table: Attributes, pictured: Sequence[str], named: Sequence[str]) -> list[int]:
    """The table's rows for the `named` classes, or else for those with no pictures."""
    with_pictures = set(table.rows(pictured))
    unseen = sorted(set(table.rows(named)) or set(range(len(table.classes))) - with_pictures)
    if (seen := len(with_pictures - set(unseen))) < FEWEST_SEEN:
        raise InputError("too_few_seen_classes", least=FEWEST_SEEN, found=seen)
    return unseen


def among(data: LabelledEmbeddings, classes: Sequence[int]) -> LabelledEmbeddings:
    """Those classes' pictures, numbered in the order given."""
    pictures, labels = (data.labels[:, None] == torch.tensor(classes)).nonzero(as_tuple=True)
    return LabelledEmbeddings(data.points[pictures], labels)


def score(model: ZeroShot, data: LabelledEmbeddings, attributes: Tensor) -> dict[str, Any]:
    """Each picture chooses among all these classes, and each class counts equally."""
    right = model(data.points, attributes).argmin(dim=-1) == data.labels
    by_class = data.labels.bincount(right.double()) / data.labels.bincount()
    return {"accuracy": by_class.nanmean().item(), "way": len(attributes), "pictures": len(right)}


@dataclass(frozen=True)
class ZeroShotTask:
    task: Task
    model: ZeroShot
    unseen: list[str]
    attributes: Tensor
    """The unseen classes'."""
    scores: dict[str, Any]
    skipped: list[str]

    @classmethod
    def fit(cls, task: Task, table: Attributes, named: Sequence[str] = ()) -> Self:
        rows = table.rows(task.classes)
        unseen = unseen_rows(table, task.classes, named)
        seen = [row for row in rows if row not in unseen]
        data = LabelledEmbeddings(task.support.embeddings, torch.tensor(rows)[task.support.labels])

        def learned(classes: list[int], standardise: bool) -> ZeroShot:
            pictured = among(data, classes)
            return learn(pictured.points, pictured.labels, table.values[classes], standardise)

        def trial(held_out: list[int], standardise: bool) -> Trial:
            others = [row for row in seen if row not in held_out]
            return learned(others, standardise), among(data, held_out), table.values[held_out]

        # Columns in different units must be standardised; in one unit, that magnifies rare ones.
        # Trials without some seen classes settle which this is, and the softmax's scale.
        folds = min(3, len(seen) // 2)
        trials = {
            standardise: [trial(seen[fold::folds], standardise) for fold in range(folds)]
            for standardise in (True, False)
        }
        standardise = max(trials, key=lambda choice: _overall(trials[choice])["accuracy"])
        model = learned(seen, standardise)
        model.temperature.fill_(
            fit_temperature([_relative_distances(*t) for t in trials[standardise]])[0]
        )
        tested = among(data, unseen)
        scores = {
            "seen": len(seen),
            "validation": _overall(trials[standardise]),
            "test": score(model, tested, table.values[unseen]) if len(tested.labels) else None,
        }
        names, skipped = [table.classes[n] for n in unseen], [*task.skipped, *table.skipped]
        return cls(task, model, names, table.values[unseen], scores, skipped)

    def report(self, queries: Sequence[Source]) -> dict[str, Any]:
        """What `protonet zero-shot --json` prints."""
        if queries and len(self.unseen) < 2:
            raise InputError("too_few_unseen_classes")
        return {
            "encoder": self.task.encoder.name,
            "classes": self.unseen,
            **self.scores,
            "skipped": self.skipped,
            "results": query_results(self.task.encoder, queries, self._judge),
        }

    def _judge(self, queries: list[Embedding]) -> Iterator[Result]:
        for query in queries:
            distances = self.model(stack([query]), self.attributes)
            verdict = Verdict.from_distances(distances, self.model.temperature.item())
            yield named_verdict(verdict, self.unseen)


def _overall(trials: list[Trial]) -> dict[str, Any]:
    scores = [score(*trial) for trial in trials]
    return {
        "accuracy": sum(scored["accuracy"] for scored in scores) / len(scores),
        "way": min(scored["way"] for scored in scores),
        "pictures": sum(scored["pictures"] for scored in scores),
    }


def _relative_distances(model: ZeroShot, data: LabelledEmbeddings, attributes: Tensor) -> Tensor:
    # A class of few pictures repeats them, so that every class counts equally.
    turns = torch.arange(int(data.labels.bincount().max()))
    by_class = (data.points[data.labels == label] for label in range(len(attributes)))
    queries = torch.stack([points[turns % len(points)] for points in by_class])
    distances = model(queries, attributes)
    return (distances - distances.amin(dim=-1, keepdim=True))[None]
