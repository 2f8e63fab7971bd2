"""`protonet score`"""

import json
import shlex
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from protonet.cli.inputs import open_task, print_warnings
from protonet.cli.printing import (
    METHOD_TITLES,
    interval_text,
    print_message,
    print_result,
    print_skipped,
    print_table,
)
from protonet.data.dataset import Dataset
from protonet.data.reading import labelled_splits, load_data
from protonet.errors import InputError, Message
from protonet.evaluation.report import Report, held_out_report, left_out_report, listing
from protonet.method import METRICS

_METHODS = [*METRICS, "nearest", "linear"]
_MOST_ROWS = 20


def run(arguments: Namespace) -> None:
    support = load_data(arguments.support)
    test = _test_set(support, arguments)
    if test is not None:
        support = replace(support, skipped=_besides_splits(support.skipped))
    task = open_task(support, arguments)
    print_warnings(task)
    if test is None:
        for split in labelled_splits(support)[:1]:
            print_message(f"to test on the split {split}, add --split {shlex.quote(split)}")
        report = left_out_report(task)
    else:
        report = held_out_report(task, test.classes)
        report["skipped"] += map(str, test.skipped)
        print_skipped(report["skipped"][len(task.skipped) :])
    if arguments.json:
        print(json.dumps(report))
        for note in _notes(report):
            print_message(note)
    else:
        _print_report(report, left_out=test is None)


def _test_set(support: Dataset, arguments: Namespace) -> Dataset | None:
    """Opens TEST. If it is a data set with splits, its training pictures are not the test."""
    if arguments.test is None and arguments.split is None:
        return None
    name = arguments.support if arguments.test is None else arguments.test
    whole = support if name == arguments.support else load_data(name)
    splits = labelled_splits(whole)
    if arguments.split is None and not splits:
        for split in whole.left_aside:
            print_message(f"warning: the split {split} of {name} has no labels, so it is no test")
        return whole if whole is not support else replace(whole, skipped=[])
    split = splits[0] if arguments.split is None else arguments.split
    if split not in splits:
        raise InputError(
            "no_such_test_split", name=name, split=split, splits=listing(splits) or "-"
        )
    print_message(f"test: the split {split} of {name}")
    classes = dict(whole.left_aside[split])
    skipped = [] if whole is support else _besides_splits(whole.skipped)
    skipped += [Message("no_known_class", name=source.name) for source in classes.pop("", [])]
    return Dataset(classes, skipped)


def _besides_splits(skipped: Sequence[str]) -> list[str]:
    return [
        why for why in skipped if not (isinstance(why, Message) and why.code == "in_other_split")
    ]


def _print_report(report: Report, left_out: bool) -> None:
    what = "examples, each left out in turn" if left_out else "test pictures"
    print(f"{report['pictures']:,} {what}\n")
    scores = [
        [METHOD_TITLES.get(m, m), *_score_cells(report[m], report["pictures"])] for m in _METHODS
    ]
    print_table([["method", "right", "accuracy", "95% interval"], *scores])
    for note in _notes(report):
        print_result(f"\n{note}")
    _print_confusion(report["euclidean"]["confusion"], report["classes"])
    mistakes = [
        [row["picture"], row["class"], *(row[method] or "a tie" for method in _METHODS)]
        for row in report["mistakes"]
    ]
    titles = [METHOD_TITLES.get(method, method) for method in _METHODS]
    _print_first(["Euclidean's mistakes", "class", *titles], mistakes)
    repeats = [[repeat["picture"], repeat["example"]] for repeat in report["repeats"]]
    _print_first(["picture", "repeats the example"], repeats)


def _score_cells(score: Report, pictures: int) -> list[str]:
    right, accuracy = f"{score['right']:,} of {pictures:,}", f"{score['accuracy']:.1%}"
    return [right, accuracy, interval_text(score["interval"])]


def _notes(report: Report) -> Iterator[str]:
    """Yields whatever would make the accuracy mislead if it were read alone."""
    total, right = report["pictures"], report["euclidean"]["right"]
    if renamed := report.get("renamed"):
        yield f"Taken as the same class: {listing([f'{a} = {b}' for a, b in renamed.items()])}."
    if (outsiders := report.get("outsiders")) and outsiders["pictures"]:
        yield (
            f"There are no examples of {listing(outsiders['classes'])}, so those pictures count as "
            f'wrong ({outsiders["pictures"]:,}, with {outsiders["unfamiliar"]:,} called "none of '
            f'these"). Of the other {total - outsiders["pictures"]:,}, Euclidean gets {right:,}.'
        )
    if untested := report["untested"]:
        why = "no test picture" if "outsiders" in report else "only one example"
        yield f"Not scored, with {why}: {listing(untested)}."
    if repeats := report["repeats"]:
        yield (
            f"Pictures that repeat an example flatter the accuracy: {len(repeats):,} of {total:,}. "
            "The intervals leave them out."
        )
    if unfamiliar := report.get("unfamiliar"):
        yield f'Called "none of these", but scored by their nearest class: {unfamiliar:,}.'


def _print_confusion(confusion: dict[str, dict[str, int]], classes: list[str]) -> None:
    """Prints the matrix, or the commonest confusions if it would be too wide to read."""
    answers = [*classes, *[""] * any("" in row for row in confusion.values())]
    if len(answers) <= 10:
        rows = [[name, *(str(row.get(a, ".")) for a in answers)] for name, row in confusion.items()]
        print()
        print_table([["class \\ Euclidean says", *(a or "a tie" for a in answers)], *rows])
        return
    cells = [(n, name, a) for name, row in confusion.items() for a, n in row.items() if a != name]
    cells.sort(key=lambda cell: -cell[0])
    rows = [[name, answer or "a tie", f"{count:,}"] for count, name, answer in cells]
    _print_first(["class", "Euclidean says", "pictures"], rows)


def _print_first(heading: list[str], rows: list[list[str]]) -> None:
    if rows:
        print()
        print_table([heading, *rows[:_MOST_ROWS]])
    if len(rows) > _MOST_ROWS:
        print(f"and {len(rows) - _MOST_ROWS:,} more, which --json lists")
