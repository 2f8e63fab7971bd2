"""Runs a command, and turns its failures into a message and an exit code."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from protonet.cli.arguments import parser
from protonet.cli.printing import tell
from protonet.errors import ProtoNetError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Only now, so that --help and mistakes do not wait for torch.
        module = arguments.command.replace("-", "_")
        return import_module(f"protonet.cli.{module}").run(arguments) or 0
    except (ProtoNetError, OSError) as error:
        tell(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
