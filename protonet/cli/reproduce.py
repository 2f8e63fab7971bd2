"""`protonet reproduce`"""

from argparse import Namespace
from importlib import import_module
from pathlib import Path

from protonet.errors import InputError
from protonet.experiments.bench import Bench
from protonet.training.hardware import Hardware


def run(arguments: Namespace) -> None:
    if arguments.budget < 1 and not arguments.out:
        raise InputError("a rehearsal must not replace what is shipped: name a folder with --out")
    bench = Bench(
        arguments.out or Path("assets"), Hardware.choose(arguments.device), arguments.budget
    )
    module = arguments.experiment.replace("-", "_")
    written = import_module(f"protonet.experiments.{module}").run(bench)
    bench.discard_checkpoints(arguments.experiment)
    print(f"Wrote {written}")
