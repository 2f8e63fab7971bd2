"""Where the parts outside this package are: a checkout and an installation differ."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_INSTALLED = (_PACKAGE / "assets").is_dir()

ASSETS = _PACKAGE / "assets" if _INSTALLED else _PACKAGE.parent / "assets"
DEMO_PACKAGE = "protonet_demo" if _INSTALLED else "demo"
