"""`protonet zero-shot`"""

import json
from argparse import Namespace
from pathlib import Path

from protonet.cli.opening import open_task
from protonet.cli.printing import print_table, tell_errors, tell_skipped
from protonet.data.catalogue import load_data
from protonet.described import Described, unseen_rows
from protonet.files.attributes import read_attributes, read_text
from protonet.files.reading import pictures_in


def run(arguments: Namespace) -> int:
    collection = load_data(arguments.data)
    named = arguments.unseen or []
    if len(named) == 1 and Path(named[0]).is_file():
        named = [line for line in read_text(Path(named[0])).splitlines() if line.strip()]
    table = read_attributes(arguments.table, [*collection.classes, *named])
    tell_skipped(table.skipped)
    # Names are enough to refuse a table that does not fit, before embedding anything.
    unseen_rows(table, [name for name, sources in collection.classes.items() if sources], named)
    described = Described.of(open_task(collection, arguments), table, named)
    report = described.report([s for query in arguments.queries for s in pictures_in(query)])
    if arguments.json:
        print(json.dumps(report))
    else:
        _print(report)
    return tell_errors([result["error"] for result in report["results"] if "error" in result])


def _print(report: dict) -> None:
    print(f"Learned from {report['seen']} seen classes; {len(report['classes'])} are unseen.")
    for name, label in [("validation", "seen classes held out in turn"), ("test", "unseen")]:
        if scored := report[name]:
            print("{0}: {accuracy:.1%}, {way}-way, on {pictures} pictures".format(label, **scored))
    rows = [
        [result["query"], f"{name} ({result['probabilities'][name]:.0%})" if name else "-"]
        for result in report["results"]
        for name in [result.get("label")]
    ]
    if rows:
        print_table([["query", "class"], *rows])
