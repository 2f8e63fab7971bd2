"""What the page is told before it starts."""

from typing import TypedDict

from protonet import limits
from protonet.data import starters
from protonet.data.public import quickdraw
from protonet.data.registry import DATA_SETS
from protonet.data.settings import EncoderChoice, Settings
from protonet.explain.styles import STYLES, Style

from .classroom.addresses import Reach
from .playground.importing import EXAMPLE_SETS, import_lines
from .playground.messages import ImportLine
from .server.encoders import Encoders
from .server.languages import PageWords
from .server.replies import Phrase, to_phrase


class PageLimit(TypedDict):
    most: int
    text: Phrase


class ExampleSet(TypedDict):
    name: str
    offline: bool
    categories: bool


class FixedSetup(TypedDict):
    """The part that is the same for every visitor."""

    styles: list[Style]
    limits: dict[str, PageLimit]
    encoders: list[EncoderChoice]
    uncalibrated: list[EncoderChoice]
    settings: Settings
    sets: list[ExampleSet]
    categories: list[str]
    starter: list[ImportLine]


class Setup(FixedSetup, PageWords):
    reach: Reach


def fixed_setup(encoders: Encoders) -> FixedSetup:
    return {
        "styles": STYLES,
        "limits": {
            name: {"most": limit.most, "text": to_phrase(limit.message)}
            for name, limit in vars(limits).items()
            if isinstance(limit, limits.Limit)
        },
        "encoders": ["auto", *encoders.sources],
        "uncalibrated": encoders.uncalibrated(),
        "settings": Settings(encoder=encoders.first),
        "sets": [
            {
                "name": title,
                "offline": entry.in_page == "offline",
                "categories": entry.takes_categories,
            }
            for title, name in EXAMPLE_SETS.items()
            for entry in [DATA_SETS[name]]
        ],
        "categories": quickdraw.categories(),
        "starter": list(import_lines(starters.load("doodles"), "doodles")),
    }
