"""`protonet evaluate`"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from protonet.cli.opening import open_task
from protonet.cli.printing import print_table, tell
from protonet.data.catalogue import load_data
from protonet.encoders.catalogue import load_encoder
from protonet.episodes import Sampler, fitting_shape
from protonet.measuring.evaluation import evaluate
from protonet.measuring.lake import evaluate_lake_runs
from protonet.method import METRICS
from protonet.settings import Settings


def run(arguments: Namespace) -> None:
    lake = arguments.data == "lake" and not Path("lake").exists()
    results = _lake(arguments) if lake else _episodes(arguments)
    if arguments.json:
        print(json.dumps(results))
        return
    print("{way}-way {shot}-shot, {queries} queries a class, {episodes} episodes".format(**results))
    row = "{accuracy:.2%} ± {ci95:.2%}|{calibration_error:.3f}"
    rows = [[metric, *row.format(**results[metric]).split("|")] for metric in METRICS]
    print_table([["metric", "accuracy (95% interval)", "calibration error"], *rows])
    print(f"The metrics disagree on {results['disagreement']:.1%} of queries.")
    print(
        '"None of these" flags {fair_queries_flagged:.1%} of fair queries and '
        "{outsiders_flagged:.1%} of outsiders (AUROC {auroc:.3f}).".format(**results["unfamiliar"])
    )


def _lake(arguments: Namespace) -> dict[str, Any]:
    encoder = load_encoder("drawing" if arguments.encoder in (None, "auto") else arguments.encoder)
    tell(f"encoder: {encoder.name}")
    rules = Settings().overridden(
        normalise=arguments.normalise, unscaled=arguments.unscaled, strictness=arguments.strictness
    )
    results = evaluate_lake_runs(encoder, rules.normalise, rules.unscaled, rules.strictness)
    return {"encoder": encoder.name} | results


def _episodes(arguments: Namespace) -> dict[str, Any]:
    collection = load_data(arguments.data)
    wishes = (
        arguments.way,
        arguments.shot,
        arguments.queries,
        arguments.most_way,
        arguments.most_queries,
    )
    # Counting files is enough to refuse a set that is too small, before embedding it.
    Sampler(collection.labels(), fitting_shape(collection.labels(), *wishes))
    task = open_task(collection, arguments)
    shape = fitting_shape(task.support.labels, *wishes)
    if too_small := Sampler(task.support.labels, shape).too_small:
        tell(f"left out {too_small} classes with fewer than {shape.shot + shape.queries} examples")
    results = evaluate(task.support, shape, arguments.episodes, arguments.seed)
    return {"encoder": task.encoder.name, "seed": arguments.seed} | results
