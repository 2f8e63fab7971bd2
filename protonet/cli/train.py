"""`protonet train`"""

import json
import zipfile
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from protonet.cli.printing import print_message, print_skipped
from protonet.data.reading import read_dataset
from protonet.encoders.trained import ARCHITECTURES
from protonet.episodes import largest_shape
from protonet.errors import InputError
from protonet.method import check_metric
from protonet.training.curve import curve_path
from protonet.training.episodic import ImageTensors, Recipe
from protonet.training.hardware import Hardware
from protonet.training.user_encoder import train_encoder, training_and_validation
from protonet.writing import check_outputs


def run(arguments: Namespace) -> None:
    check_metric(arguments.metric)
    _check_outputs(arguments.data, arguments.out)
    hardware = Hardware.choose(arguments.device)
    learnt, held_out = training_and_validation(arguments.data, arguments.seed, arguments.way)
    print_message(f"{len(learnt.classes)} classes to learn from, {len(held_out.classes)} held out")
    kind = learnt.kind()
    network = arguments.network or ("lines" if kind == "drawing" else "colour")
    training, validation = (
        ImageTensors.load(part, ARCHITECTURES[network].transform) for part in (learnt, held_out)
    )
    print_skipped([*training.skipped, *validation.skipped])
    shape = largest_shape(
        training.labels,
        arguments.way,
        arguments.shot,
        arguments.queries,
        arguments.most_way,
        arguments.most_queries,
    )
    chosen = ("episodes", "metric", "method", "learn_temperature", "as_paper", "seed")
    recipe = Recipe(network, **asdict(shape), **{name: getattr(arguments, name) for name in chosen})
    print_message(
        f"{shape.way}-way {shape.shot}-shot, {shape.queries} queries, on {hardware.device}"
    )

    history = train_encoder(recipe, training, validation, kind, hardware, arguments.out)
    best = max(score for _, score in history.accuracies)
    files = {"encoder": str(arguments.out), "curve": str(curve_path(arguments.out))}
    if arguments.json:
        print(json.dumps(files | asdict(recipe) | {"validation_accuracy": best}))
    else:
        print(f"Wrote {files['encoder']} and {files['curve']}: {best:.1%} on held-out classes.")


def _check_outputs(data: str, out: Path) -> None:
    inputs = [data, *(read_dataset(data).files if Path(data).is_dir() else [])]
    check_outputs([out], inputs)  # first, as a folder such as "." has no name to build on
    check_outputs([out, curve_path(out), out.with_name(f"{out.name}.checkpoint")], inputs)
    if zipfile.is_zipfile(out):
        raise InputError("output_is_zip", name=out)
