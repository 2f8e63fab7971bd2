"""`protonet classify`"""

import json
from argparse import Namespace
from typing import Any

from protonet.cli.inputs import open_for_queries, open_queries
from protonet.cli.printing import print_errors, print_table
from protonet.data.reading import load_data
from protonet.errors import InputError
from protonet.method import METRICS


def run(arguments: Namespace) -> int:
    dataset = load_data(arguments.support)
    queries = open_queries(dataset, arguments)
    if not queries:
        raise InputError("no_query")
    report = open_for_queries(dataset, arguments).report(queries)
    if arguments.json:
        print(json.dumps(report))
    else:
        titles = [metric.replace("euclidean", "Euclidean") for metric in METRICS]
        print_table([["query", *titles, ""], *map(_row, report["results"])])
    return print_errors([result["error"] for result in report["results"] if "error" in result])


def _row(result: dict[str, Any]) -> list[str]:
    if "error" in result:
        return [result["query"], *"-" * len(METRICS), "could not be read"]
    verdicts = [result[metric] for metric in METRICS]
    nearest = [set(verdict["tied"] or [verdict["label"]]) for verdict in verdicts]
    remarks = {
        "they disagree": not set.intersection(*nearest),
        "a tie": any(verdict["tied"] for verdict in verdicts),
    }
    cell = "none of these; nearest is {}" if result["unfamiliar"] else "{}"
    return [
        result["query"],
        *(cell.format(_winner(verdict)) for verdict in verdicts),
        "; ".join(remark for remark, applies in remarks.items() if applies),
    ]


def _winner(verdict: dict[str, Any]) -> str:
    name = " = ".join(verdict["tied"]) or verdict["label"]
    return f"{name} ({verdict['probabilities'][verdict['label']]:.0%})"
