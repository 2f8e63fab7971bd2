"""The lessons, in order, and the page's three questions about them.

A lesson is an entry here, a module beside this one, a view in static/lessons/views, and its
words in assets/texts. Nothing of it is loaded until it is opened.
"""

from functools import cache
from importlib import import_module
from typing import Any, Literal, TypedDict, get_args

from pydantic import BaseModel, ValidationError

from protonet.errors import InputError, first_problem

from ..server.classifiers import Classifiers
from ..server.languages import Language, lesson_words
from ..server.messages import Key, VisitorRequest
from .messages import LessonReply, LessonWords, SceneReply
from .scene import Lesson, Visitor

Name = Literal[
    "mean", "probability", "metrics", "bregman", "episode", "learning", "ablation", "zero-shot",
    "tsne",
]  # fmt: skip
NAMES: tuple[Name, ...] = get_args(Name)


@cache
def lesson(name: str) -> Lesson:
    return import_module(f".{name.replace('-', '_')}", __package__).LESSON


class ContentsRequest(BaseModel):
    language: Language = "en"


class LessonEntry(TypedDict):
    name: Name
    title: str
    question: str


class ContentsReply(TypedDict):
    lessons: list[LessonEntry]


class LessonRequest(ContentsRequest):
    lesson: Name


class SceneRequest(LessonRequest, VisitorRequest):
    scene: Key
    state: dict[Key, Any]
    support: Key | None = None
    validate_only: bool = False
    """Set for a link's settings, so that only a fault in them is blamed on the link."""


def contents(request: ContentsRequest) -> ContentsReply:
    titles = ((name, lesson_words(request.language, name)) for name in NAMES)
    return {
        "lessons": [{"name": n, "title": w["title"], "question": w["question"]} for n, w in titles]
    }


def open_lesson(request: LessonRequest) -> LessonReply:
    from .text import listing, rendered  # only lessons need these imports

    opened, words = lesson(request.lesson), lesson_words(request.language, request.lesson)
    names = {scene: name for name, scene in opened.scenes.items()}
    html: LessonWords = rendered(words)
    return {
        **html,
        "scenes": {
            name: {"defaults": scene(), "pool": scene.pool} for scene, name in names.items()
        },
        "check": [{"scene": names[type(state)], "state": state} for state in opened.check],
        "code": list(map(listing, opened.code)),
        "samples": opened.samples() if opened.samples else {},
    }


def show(classifiers: Classifiers, pool: str, request: SceneRequest) -> SceneReply:
    scene_type = lesson(request.lesson).scenes.get(request.scene)
    if scene_type is None or scene_type.pool != pool:
        raise InputError("no_such_scene")
    try:
        scene = scene_type.model_validate(request.state)
    except ValidationError as error:
        raise InputError("invalid", problem=first_problem(error)) from None
    if request.validate_only:
        return {"state": scene}
    own = classifiers.supports.require(request.token, request.support) if request.support else None
    shown = scene.show(Visitor(request.token, own.whole if own else None))
    return {"state": scene, "reply": shown}
