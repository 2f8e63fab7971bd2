"""`protonet app`: the one place where the library reaches back to the page."""

from argparse import Namespace
from importlib import import_module

from protonet.locations import DEMO_PACKAGE


def run(arguments: Namespace) -> None:
    import_module(f"{DEMO_PACKAGE}.shell").serve(arguments.encoder, arguments.classroom)
