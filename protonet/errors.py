"""Errors and messages for the user. Each has a code, whose words are in assets/texts."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any, Self

from pydantic import ValidationError

from protonet.locations import ASSETS

_ENGLISH = json.loads((ASSETS / "texts" / "en" / "errors.json").read_bytes())


class Message(str):
    """English text that keeps its code and values, so that the page can translate it.

    A value may be another Message.
    """

    code: str
    values: dict[str, str]

    def __new__(cls, code: str, /, **values: object) -> Self:
        texts = {k: v if isinstance(v, Message) else printable(str(v)) for k, v in values.items()}
        message = super().__new__(cls, _ENGLISH[code].format_map(texts))
        message.code, message.values = code, texts
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.code, **self.values), ()


class ProtoNetError(Exception):
    """Something that the user can put right. Programs can tell the cases apart by `code`."""

    def __init__(self, code: str, /, **values: object) -> None:
        self.message = Message(code, **values)
        self.code, self.values = code, self.message.values
        super().__init__(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.code, **self.values), ()


class InputError(ProtoNetError, ValueError):
    """A picture, folder, file or setting cannot be used."""


class LimitError(InputError):
    """The input is past one of the limits in `protonet.limits`."""


class DownloadError(ProtoNetError):
    """Weights or public data could not be fetched."""


def first_problem(error: ValidationError) -> str:
    """Returns one line on what is wrong and where, without echoing the input."""
    first = error.errors(include_input=False)[0]
    cause = first.get("ctx", {}).get("error")
    problem = cause.message if isinstance(cause, ProtoNetError) else first["msg"]
    place = ".".join(map(str, first["loc"]))
    return Message("problem_at", problem=problem, place=place) if place else problem


def check_version(version: int, known: int, subject: str) -> None:
    """Refuses a stored format from a later release, rather than guess at it."""
    if version > known:
        raise InputError("newer_format", name=subject, version=version, known=known)


def indented(messages: Sequence[str]) -> str:
    """Returns the first few messages as indented lines, to follow an error."""
    return "".join(f"\n  {message}" for message in messages[:10])


def printable(text: str) -> str:
    """Shows a name's undecoded bytes as question marks, since any letter would be a guess."""
    return text.encode(errors="replace").decode()
