"""Speeds up a command's imports, which are most of its start."""

import gc
from importlib import import_module
from types import ModuleType


def import_quickly(name: str) -> ModuleType:
    """Imports a module with garbage collection off, which saves a second of the start.

    Frozen, they are passed over by later collections too, which would stall every visitor.
    """
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
