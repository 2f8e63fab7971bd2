"""Where the parts outside this package are: a checkout and an installation differ."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent

ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
DEMO_PACKAGE = "protonet_demo" if find_spec("protonet_demo") else "demo"
