"""`protonet classify`"""

import json
from argparse import Namespace
from typing import Any

from protonet.cli.opening import open_queries, open_task
from protonet.cli.printing import print_table, tell_errors
from protonet.data.catalogue import load_data
from protonet.errors import InputError
from protonet.method import METRICS


def run(arguments: Namespace) -> int:
    collection = load_data(arguments.support)
    queries = open_queries(collection, arguments)
    if not queries:
        raise InputError("name a picture to classify, or a folder of them")
    report = open_task(collection, arguments).report(queries)
    if arguments.json:
        print(json.dumps(report))
    else:
        titles = [metric.replace("euclidean", "Euclidean") for metric in METRICS]
        print_table([["query", *titles, ""], *map(_row, report["results"])])
    return tell_errors([result["error"] for result in report["results"] if "error" in result])


def _row(result: dict[str, Any]) -> list[str]:
    if "error" in result:
        return [result["query"], *"-" * len(METRICS), "could not be read"]
    verdicts = [result[metric] for metric in METRICS]
    remarks = {
        "they disagree": len({verdict["label"] for verdict in verdicts}) > 1,
        "far from every class": result["unfamiliar"],
    }
    return [
        result["query"],
        *(f"{v['label']} ({v['probabilities'][v['label']]:.0%})" for v in verdicts),
        "; ".join(remark for remark, applies in remarks.items() if applies),
    ]
