"""What the page needs to know before it starts."""

from dataclasses import asdict
from typing import Any

from protonet import limits
from protonet.data import quickdraw, starters
from protonet.explaining.styles import STYLES
from protonet.settings import Settings

from .encoders import Encoders
from .importing import lines_of


def page_setup(encoders: Encoders) -> dict[str, Any]:
    trained = "trained" in encoders.sources
    return {
        "styles": [asdict(style) for style in STYLES],
        "limits": {
            name: {"most": limit.most, "text": str(limit)}
            for name, limit in vars(limits).items()
            if isinstance(limit, limits.Limit)
        },
        "encoders": ["auto", *encoders.sources],
        "settings": Settings(encoder="trained" if trained else "auto").model_dump(),
        "categories": sorted(name for names in quickdraw.splits().values() for name in names),
        "starter": list(lines_of(starters.load("doodles"), "doodles")),
    }
