"""`protonet classify`"""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from itertools import chain

from protonet.classifier.results import Result, named_prediction, query_result, stream_predictions
from protonet.classifier.sorting import APART, CSV_HEADER, Placement, csv_row
from protonet.cli.inputs import open_for_queries, open_queries
from protonet.cli.printing import METHOD_TITLES, print_errors, print_table
from protonet.cli.sorted_folder import SortedFolder
from protonet.data.reading import load_data
from protonet.data.tables.spreadsheet import write_csv
from protonet.errors import InputError, Message
from protonet.method import METRICS


def run(arguments: Namespace) -> int:
    dataset = load_data(arguments.support)
    queries = open_queries(dataset, arguments)
    if not queries:
        raise InputError("no_query")
    task, folder = open_for_queries(dataset, arguments), None
    if arguments.sort_into:
        folder = SortedFolder(arguments.sort_into, task.classes, arguments.support)
        queries = folder.unsorted(queries, arguments.queries)

    outcomes, results = list[Placement | Message](), list[Result]()
    predictions = stream_predictions(task.encoder, queries, task.support.predict)
    for query, found in zip(queries, predictions, strict=True):
        outcome = found if isinstance(found, Message) else Placement.of(found)
        outcomes.append(outcome)
        copied = {}
        if folder and isinstance(outcome, Placement):
            copied["copy"] = str(folder.copy(query, outcome.group))
        if arguments.json:
            named = found if isinstance(found, Message) else named_prediction(found, task.classes)
            results.append(query_result(query, named) | copied)

    pairs = zip((query.name for query in queries), outcomes, strict=True)
    if arguments.json:
        print(json.dumps(task.report([]) | {"results": results}))
    elif arguments.csv:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would use its local code page
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        rows = (csv_row(name, outcome, task.classes) for name, outcome in pairs)
        write_csv(chain([CSV_HEADER], rows), sys.stdout, line_end="\n")
    else:
        mark = "" if task.calibrated else "(not calibrated)"
        heading = ["query", *(METHOD_TITLES.get(metric, metric) for metric in METRICS), mark]
        print_table([heading, *(_row(name, outcome, task.classes) for name, outcome in pairs)])
    if folder:
        folder.print_summary()
    return print_errors([outcome for outcome in outcomes if isinstance(outcome, Message)])


def _row(query: str, outcome: Placement | Message, classes: Sequence[str]) -> list[str]:
    if isinstance(outcome, Message):
        return [query, *"-" * len(METRICS), "could not be read"]
    remarks = {
        APART["disputed"]: not set.intersection(*map(set, outcome.nearest.values())),
        APART["tied"]: any(len(labels) > 1 for labels in outcome.nearest.values()),
    }
    prefix = "none of these; nearest is " if outcome.group == "unfamiliar" else ""
    cells = [
        f"{prefix}{' = '.join(classes[k] for k in labels)} ({outcome.probabilities[metric]:.0%})"
        for metric, labels in outcome.nearest.items()
    ]
    return [query, *cells, "; ".join(remark for remark, applies in remarks.items() if applies)]
