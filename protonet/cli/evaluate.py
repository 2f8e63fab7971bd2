"""`protonet evaluate`"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from protonet.cli.inputs import open_task
from protonet.cli.printing import print_message, print_table
from protonet.data.reading import load_data
from protonet.data.settings import Settings
from protonet.encoders.registry import load_encoder
from protonet.episodes import EpisodeSampler, largest_shape
from protonet.evaluation.lake import evaluate_lake_runs
from protonet.evaluation.scoring import evaluate
from protonet.method import METRICS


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
    print_message(f"encoder: {encoder.name}")
    rules = Settings().overridden(
        normalise=arguments.normalise, unscaled=arguments.unscaled, strictness=arguments.strictness
    )
    results = evaluate_lake_runs(encoder, rules.normalise, rules.unscaled, rules.strictness)
    return {"encoder": encoder.name} | results


def _episodes(arguments: Namespace) -> dict[str, Any]:
    dataset = load_data(arguments.data)
    wishes = (
        arguments.way,
        arguments.shot,
        arguments.queries,
        arguments.most_way,
        arguments.most_queries,
    )
    # Counting files is enough to refuse a set that is too small, before embedding it.
    EpisodeSampler(dataset.labels(), largest_shape(dataset.labels(), *wishes))
    task = open_task(dataset, arguments)
    shape = largest_shape(task.support.labels, *wishes)
    if too_small := EpisodeSampler(task.support.labels, shape).too_small:
        print_message(
            f"left out {too_small} classes with fewer than {shape.shot + shape.queries} examples"
        )
    results = evaluate(task.support, shape, arguments.episodes, arguments.seed)
    return {"encoder": task.encoder.name, "seed": arguments.seed} | results
