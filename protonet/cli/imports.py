"""Imports are most of a command's start."""

import gc
from importlib import import_module
from types import ModuleType


def import_quickly(name: str) -> ModuleType:
    """Libraries make a million objects that never die; looking for garbage in them takes a second.

    Frozen, they are passed over by later collections too, which would stall every visitor.
    """
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
