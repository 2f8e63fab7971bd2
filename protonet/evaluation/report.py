"""A task's scores by name, as `protonet score --json` prints them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from protonet.classifier.duplicates import unique_rows
from protonet.classifier.fitting import Fit
from protonet.classifier.leave_one_out import TIED
from protonet.classifier.results import stream_embeddings
from protonet.classifier.task import Task
from protonet.encoders.encoder import Embedding
from protonet.errors import InputError, Message, indented
from protonet.evaluation.held_out import confusion_matrix, match_classes, score_held_out
from protonet.evaluation.own_examples import score_left_out
from protonet.evaluation.uncertainty import Score
from protonet.images.picture import Source

Report = dict[str, Any]


def held_out_report(task: Task, test: Mapping[str, Sequence[Source]]) -> Report:
    """Scores the task on these classes of pictures, which it reads a batch at a time."""
    way = len(task.classes)
    names, labels = match_classes(task.classes, list(test))
    if all(label >= way for label in labels):
        raise InputError(
            "no_shared_classes", test=listing(names[way:]), support=listing(names[:way])
        )
    sources = [source for members in test.values() for source in members]
    truths = [label for label, members in zip(labels, test.values(), strict=True) for _ in members]
    pictures, unreadable = list[str](), list[Message]()

    def readable() -> Iterator[tuple[Embedding, int]]:
        outcomes = stream_embeddings(task.encoder, sources)
        for source, label, found in zip(sources, truths, outcomes, strict=True):
            if isinstance(found, Message):
                unreadable.append(found)
            else:
                pictures.append(source.name)
                yield found, label
        if not pictures:
            raise InputError("no_test_pictures", skipped=indented(unreadable))

    scores = score_held_out(task.support, readable())
    outsiders = scores.labels >= way
    return _report(task, names, pictures, scores.labels, scores.said, scores.methods) | {
        "skipped": list(map(str, [*task.skipped, *unreadable])),
        "renamed": {old: names[k] for old, k in zip(test, labels, strict=True) if old != names[k]},
        "unfamiliar": int((scores.unfamiliar & ~outsiders).sum()),
        "outsiders": {
            "classes": [names[label] for label in scores.labels[outsiders].unique().tolist()],
            "pictures": int(outsiders.sum()),
            "unfamiliar": int((scores.unfamiliar & outsiders).sum()),
        },
        "repeats": [
            {"picture": pictures[picture], "example": task.sources[example].name}
            for picture, example in scores.repeats.items()
        ],
    }


def left_out_report(task: Task) -> Report:
    """Scores the task on its own examples, each left out in turn."""
    support, names = task.support, [source.name for source in task.sources]
    everyone, classes = list(range(len(names))), list(range(len(task.classes)))
    scores = score_left_out(Fit(task.encoder, task.choice, everyone, {}, classes, support))
    if not scores.methods:
        raise InputError("nothing_to_leave_out")
    scored = support.labels.bincount()[support.labels] > 1
    said = {}
    for method, mistakes in scores.mistakes.items():
        given = [mistakes.get(n, label) for n, label in enumerate(support.labels.tolist())]
        said[method] = torch.tensor([TIED if label is None else label for label in given])[scored]
    pictures = [name for name, kept in zip(names, scored.tolist(), strict=True) if kept]
    firsts, groups = unique_rows(support.examples.numpy())
    return _report(task, task.classes, pictures, support.labels[scored], said, scores.methods) | {
        "skipped": list(map(str, task.skipped)),
        "repeats": [
            {"picture": names[n], "example": names[first]}
            for n, first in enumerate(firsts[groups].tolist())
            if first != n and support.labels[first] == support.labels[n]
        ],
    }


def _report(
    task: Task,
    names: Sequence[str],
    pictures: Sequence[str],
    labels: Tensor,
    said: Mapping[str, Tensor],
    methods: Mapping[str, Score],
) -> Report:
    """`names` are the task's classes, then any that only the test has."""
    way, tested = len(task.classes), set(labels.tolist())
    answers = [*task.classes, ""]  # no class is nameless, so that stands for a tie

    def answer(method: str, picture: int) -> str:
        return "" if (label := int(said[method][picture])) == TIED else names[label]

    def summary(method: str, score: Score) -> Report:
        rows = enumerate(confusion_matrix(labels, said[method], way))
        return {
            "accuracy": score.right / score.total,
            "interval": list(score.interval),
            "right": score.right,
            "confusion": {
                names[label]: {name: n for name, n in zip(answers, row, strict=True) if n}
                for label, row in rows
                if label in tested
            },
        }

    return {
        "encoder": task.encoder.name,
        "classes": task.classes,
        "pictures": len(pictures),
        **{method: summary(method, score) for method, score in methods.items()},
        "mistakes": [
            {"picture": pictures[n], "class": names[int(labels[n])]}
            | {method: answer(method, n) for method in methods}
            for n in (said["euclidean"] != labels).nonzero()[:, 0].tolist()
        ],
        "untested": [name for label, name in enumerate(task.classes) if label not in tested],
    }


def listing(names: Sequence[str], most: int = 10) -> str:
    return ", ".join([*names[:most], *["…"] * (len(names) > most)])
