"""Runs a command, and turns its failures into a message and an exit code."""

import io
import sys
from collections.abc import Sequence

from protonet.cli.arguments import parse
from protonet.cli.imports import import_quickly
from protonet.cli.printing import print_message
from protonet.errors import ProtoNetError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Only now, so that --help and mistakes do not wait for torch.
        command = import_quickly(f"protonet.cli.{arguments.command.replace('-', '_')}")
        return command.run(arguments) or 0
    except (ProtoNetError, OSError) as error:
        print_message(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
