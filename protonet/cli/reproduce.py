"""`protonet reproduce`"""

from argparse import Namespace
from importlib import import_module
from pathlib import Path

from protonet.errors import InputError
from protonet.experiments.workspace import Workspace
from protonet.locations import ASSETS
from protonet.training.hardware import Hardware


def run(arguments: Namespace) -> None:
    out = ASSETS if arguments.replace else arguments.out or Path("reproduced")
    if arguments.budget < 1 and not arguments.out:
        raise InputError("rehearsal_needs_out")
    workspace = Workspace(out, Hardware.choose(arguments.device), arguments.budget)
    module = arguments.experiment.replace("-", "_")
    written = import_module(f"protonet.experiments.{module}").run(workspace)
    workspace.discard_checkpoints(arguments.experiment)
    print(f"Wrote {written}")
