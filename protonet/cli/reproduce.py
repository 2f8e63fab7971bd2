"""`protonet reproduce`"""

from argparse import Namespace
from importlib import import_module

from protonet.experiments.records import Bench
from protonet.training.hardware import Hardware


def run(arguments: Namespace) -> None:
    bench = Bench(arguments.out, Hardware.choose(arguments.device), arguments.budget)
    module = arguments.experiment.replace("-", "_")
    written = import_module(f"protonet.experiments.{module}").run(bench)
    bench.discard_checkpoints(arguments.experiment)
    print(f"Wrote {written}")
