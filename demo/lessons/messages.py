"""The replies of the Lessons tab. Each scene's own reply is typed beside the scene."""

from typing import Any, Literal, NotRequired, TypedDict

ScenePool = Literal["quick", "heavy", "training"]


class Variant(TypedDict):
    when: str
    text: str


class Unfolding(TypedDict):
    title: str
    deeper: str


class Part(TypedDict):
    scene: str
    heading: str
    text: str
    formula: NotRequired[str]
    variants: NotRequired[list[Variant]]
    unfold: NotRequired[list[Unfolding]]


class Option(TypedDict):
    answer: str
    feedback: str
    right: NotRequired[bool]


class Question(TypedDict):
    ask: str
    options: list[Option]


class LessonWords(TypedDict):
    """A lesson's file in assets/texts, with its prose as HTML."""

    title: str
    question: str
    parts: list[Part]
    predict: Question
    words: dict[str, str | list[str]]


class SceneEntry(TypedDict):
    defaults: Any
    pool: ScenePool


class SceneState(TypedDict):
    scene: str
    state: Any


class Listing(TypedDict):
    file: str
    html: str


class LessonReply(LessonWords):
    scenes: dict[str, SceneEntry]
    check: list[SceneState]
    code: list[Listing]
    samples: Any


class SceneReply(TypedDict):
    state: Any
    reply: NotRequired[Any]
