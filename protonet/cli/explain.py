"""`protonet explain`"""

import json
from argparse import Namespace
from typing import Any

from protonet.cli.inputs import open_for_queries
from protonet.cli.printing import print_message, print_table
from protonet.data.reading import load_data
from protonet.errors import InputError
from protonet.explain import figures
from protonet.explain.explanation import Explanation
from protonet.images.inputs import as_source
from protonet.method import check_metric
from protonet.writing import check_outputs, write_atomically

_ROWS = 10


def run(arguments: Namespace) -> None:
    check_metric(arguments.metric)
    file_format = arguments.out and figures.check_format(arguments.out.suffix)
    dataset = load_data(arguments.support)
    arguments.queries = [arguments.query] if arguments.query else []
    query = as_source(arguments.query) if arguments.query else dataset.query
    if query is None:
        raise InputError("no_query")
    picture = query.open()
    inputs = filter(None, [arguments.support, arguments.encoder, arguments.query, *dataset.files])
    check_outputs([arguments.out] if arguments.out else [], inputs)
    task = open_for_queries(dataset, arguments)
    explanation = Explanation.of(task, picture, arguments.metric, arguments.rival)
    if arguments.out:
        figure = explanation.figure(dataset.styles)
        write_atomically(arguments.out, figures.render(figure, file_format))
        print_message(f"wrote {arguments.out}")
    report = explanation.report()
    if arguments.json:
        print(json.dumps(report))
        return
    print_table([[line] for line in _summary(report)])
    rows = [_row(report["examples"][index]) for index in explanation.strongest_examples(_ROWS)]
    print_table([["example", "class", "pull", ""], *rows])


def _summary(report: dict[str, Any]) -> list[str]:
    lines = ["{winner} leads {rival} by {margin:.4g}.".format(**report)]
    if report["unfamiliar"]:
        lines[0] = f"None of these. Of the classes, {lines[0]}"
    if erased := report["erased"]:
        after = "Without its strongest evidence, the lead is {margin:.4g}, and {winner} wins."
        lines.append(after.format(**erased))
    return [*lines, ""]


def _row(example: dict[str, Any]) -> list[str]:
    pull = "its only example" if example["pull"] is None else f"{example['pull']:+.3g}"
    remark = f"without it, {example['winner']} wins" if example["flips"] else ""
    return [example["example"], example["label"], pull, remark]
