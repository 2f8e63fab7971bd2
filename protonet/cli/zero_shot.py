"""`protonet zero-shot`"""

import json
from argparse import Namespace
from pathlib import Path

from protonet.cli.inputs import open_task
from protonet.cli.printing import print_errors, print_skipped, print_table
from protonet.data.reading import load_data, pictures_in
from protonet.data.tables.attributes import read_attributes, read_text
from protonet.zero_shot.task import ZeroShotTask, unseen_rows


def run(arguments: Namespace) -> int:
    dataset = load_data(arguments.data)
    named = arguments.unseen or []
    if len(named) == 1 and Path(named[0]).is_file():
        named = [line for line in read_text(Path(named[0])).splitlines() if line.strip()]
    table = read_attributes(arguments.table, [*dataset.classes, *named])
    print_skipped(table.skipped)
    # Names are enough to refuse a table that does not fit, before embedding anything.
    unseen_rows(table, [name for name, sources in dataset.classes.items() if sources], named)
    zero_shot = ZeroShotTask.fit(open_task(dataset, arguments), table, named)
    report = zero_shot.report([s for query in arguments.queries for s in pictures_in(query)])
    if arguments.json:
        print(json.dumps(report))
    else:
        _print(report)
    return print_errors([result["error"] for result in report["results"] if "error" in result])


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
