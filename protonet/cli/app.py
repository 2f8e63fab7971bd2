"""`protonet app`: the one place where the library reaches back to the page."""

from argparse import Namespace

from protonet.cli.imports import import_quickly
from protonet.locations import DEMO_PACKAGE


def run(arguments: Namespace) -> None:
    import_quickly(f"{DEMO_PACKAGE}.app").serve(arguments.encoder, arguments.classroom)
