"""The lessons, in order, and the page's three questions about them.

A lesson is an entry here, a module beside this one, a view in static/lessons/views, and its
words in assets/texts. Nothing of it is loaded until it is opened.
"""

from functools import cache
from importlib import import_module
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from protonet.errors import InputError, first_problem

from ..languages import Language, lesson_words
from ..messages import Key, Visit
from ..playground import Playground
from ..replies import Reply
from .scene import Lesson, Visitor

Name = Literal[
    "mean", "probability", "metrics", "bregman", "episode", "learning", "ablation", "zero-shot",
    "tsne",
]  # fmt: skip
NAMES: tuple[str, ...] = get_args(Name)


@cache
def lesson(name: str) -> Lesson:
    return import_module(f".{name.replace('-', '_')}", __package__).LESSON


class Contents(BaseModel):
    language: Language = "en"


class Opening(Contents):
    lesson: Name


class Showing(Opening, Visit):
    scene: Key
    state: dict[Key, Any]
    support: Key | None = None
    validate_only: bool = False
    """Set for a link's settings, so that only a fault in them is blamed on the link."""


def contents(request: Contents) -> Reply:
    titles = ((name, lesson_words(request.language, name)) for name in NAMES)
    return {
        "lessons": [{"name": n, "title": w["title"], "question": w["question"]} for n, w in titles]
    }


def open_lesson(request: Opening) -> Reply:
    from .text import listing, rendered

    opened = lesson(request.lesson)
    names = {kind: name for name, kind in opened.scenes.items()}
    return _plain(
        {
            **rendered(lesson_words(request.language, request.lesson)),
            "scenes": {
                name: {"defaults": kind(), "lane": kind.lane}
                for name, kind in opened.scenes.items()
            },
            "check": [{"scene": names[type(state)], "state": state} for state in opened.check],
            "code": list(map(listing, opened.code)),
            "cast": opened.cast(),
        }
    )


def show(playground: Playground, lane: str, request: Showing) -> Reply:
    kind = lesson(request.lesson).scenes.get(request.scene)
    if kind is None or kind.lane != lane:
        raise InputError("the lesson has no such picture")
    try:
        scene = kind.model_validate(request.state)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None
    if request.validate_only:
        return _plain({"state": scene})
    own = playground.supports.require(request.token, request.support) if request.support else None
    shown = scene.show(Visitor(request.token, own.whole if own else None))
    return _plain({"state": scene, "reply": shown})


def _plain(reply: Reply) -> Reply:
    return to_jsonable_python(reply, fallback=lambda array: array.tolist())
