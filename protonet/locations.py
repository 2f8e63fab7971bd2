"""Where the parts outside this package are: a checkout and an installation differ."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "assets").is_dir()
# Such a checkout serves its own page, even where another version is installed.
_RUN_IN_CHECKOUT = not _INSTALLED and _PACKAGE.parent in (Path(p).resolve() for p in sys.path)

ASSETS = (_PACKAGE if _INSTALLED else _PACKAGE.parent) / "assets"
DEMO_PACKAGE = "demo" if _RUN_IN_CHECKOUT else "protonet_demo"
