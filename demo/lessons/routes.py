"""The Lessons tab's routes."""

from functools import partial

from ..server.classifiers import Classifiers
from ..server.routes import Endpoint, Pool
from .registry import contents, open_lesson, show

_POOLS: list[Pool] = ["quick", "heavy", "training"]


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    scenes = {
        f"scene/{pool}": Endpoint(partial(show, classifiers, pool), pool=pool) for pool in _POOLS
    }
    return {"lessons": Endpoint(contents), "lesson": Endpoint(open_lesson), **scenes}
