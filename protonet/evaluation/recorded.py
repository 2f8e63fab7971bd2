"""What the experiments measured, as shipped."""

import json
from functools import cache
from typing import Any

from protonet.locations import ASSETS


@cache
def recorded(name: str) -> dict[str, Any]:
    return json.loads((ASSETS / "results" / f"{name}.json").read_bytes())
