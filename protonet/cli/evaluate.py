"""`protonet evaluate`"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from protonet.cli.inputs import episode_shape, open_task, overrides
from protonet.cli.printing import interval_text, print_message, print_table
from protonet.data.reading import load_data
from protonet.data.settings import Settings
from protonet.encoders.registry import load_encoder
from protonet.episodes import EpisodeSampler
from protonet.evaluation.lake import evaluate_lake_runs
from protonet.evaluation.own_examples import distinct_examples
from protonet.evaluation.scoring import evaluate
from protonet.evaluation.uncertainty import episodes_interval, independent_pictures
from protonet.method import METRICS


def run(arguments: Namespace) -> None:
    lake = arguments.data == "lake" and not Path("lake").exists()
    results = _lake(arguments) if lake else _episodes(arguments)
    if arguments.json:
        print(json.dumps(results))
        return
    print("{way}-way {shot}-shot, {queries} queries a class, {episodes} episodes".format(**results))
    heading = ["metric", "accuracy", "95% interval", "over episodes alone", "calibration error"]
    print_table([heading, *([metric, *_cells(results[metric])] for metric in METRICS)])
    print(
        "The interval is for new pictures of these classes. Papers give the narrower ±, which "
        "holds only for these very pictures."
    )
    print(f"The metrics disagree on {results['disagreement']:.1%} of queries.")
    print(
        '"None of these" flags {fair_queries_flagged:.1%} of fair queries and '
        "{outsiders_flagged:.1%} of outsiders (AUROC {auroc:.3f}).".format(**results["unfamiliar"])
    )


def _cells(score: dict[str, Any]) -> list[str]:
    interval, margin = interval_text(score["interval"]), f"± {score['ci95']:.2%}"
    return [f"{score['accuracy']:.2%}", interval, margin, f"{score['calibration_error']:.3f}"]


def _with_intervals(results: dict[str, Any], pictures: float) -> dict[str, Any]:
    for score in (results[metric] for metric in METRICS):
        score["interval"] = episodes_interval(score["accuracy"], score["ci95"], pictures)
    return results


def _lake(arguments: Namespace) -> dict[str, Any]:
    encoder = load_encoder("drawing" if arguments.encoder in (None, "auto") else arguments.encoder)
    print_message(f"encoder: {encoder.name}")
    results = evaluate_lake_runs(encoder, Settings().overridden(**overrides(arguments)))
    queries = results["episodes"] * results["way"] * results["queries"]
    return {"encoder": encoder.name} | _with_intervals(results, queries)


def _episodes(arguments: Namespace) -> dict[str, Any]:
    dataset = load_data(arguments.data)
    # Counting files is enough to refuse a set that is too small, before embedding it.
    EpisodeSampler(dataset.labels(), episode_shape(dataset.labels(), arguments))
    task = open_task(dataset, arguments)
    shape = episode_shape(task.support.labels, arguments)
    if too_small := EpisodeSampler(task.support.labels, shape).too_small:
        print_message(
            f"left out {too_small} classes with fewer than {shape.shot + shape.queries} examples"
        )
    results = evaluate(task.support, shape, arguments.episodes, arguments.seed)
    # Copies of a picture say nothing new.
    distinct = task.support.labels[distinct_examples(task.support)].bincount()
    drawn_from = distinct[task.support.labels.bincount() >= shape.shot + shape.queries]
    results = _with_intervals(results, independent_pictures(drawn_from.tolist()))
    return {"encoder": task.encoder.name, "seed": arguments.seed} | results
