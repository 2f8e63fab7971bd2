"""The Lessons tab's routes."""

from functools import partial
from typing import get_args

from ..server.classifiers import Classifiers
from ..server.routes import Endpoint
from .messages import ScenePool
from .registry import contents, open_lesson, show


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    scenes = {
        f"scene/{pool}": Endpoint(partial(show, classifiers, pool), pool=pool)
        for pool in get_args(ScenePool)
    }
    return {"lessons": Endpoint(contents), "lesson": Endpoint(open_lesson), **scenes}
