"""The page's languages. Each is a folder in assets/texts."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, TypedDict, get_args

from protonet.locations import ASSETS

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


class PageWords(TypedDict):
    language: Language
    languages: dict[str, str]
    text: dict[str, str]
    names: dict[str, str]
    """The translations of built-in classes' and attributes' names."""


def page_words(preferred: str) -> PageWords:
    """Returns the words of the first language that we have, in a list such as "zh-CN,en;q=0.8"."""
    wanted = re.findall(r"(?:^|,)\s*([a-z]+)", preferred.lower())
    language = next((name for tag in wanted for name in LANGUAGES if name == tag), LANGUAGES[0])
    return {
        "language": language,
        "languages": {name: _json(name, "page")["language"] for name in LANGUAGES},
        "text": _json(language, "page")
        | {f"error.{k}": v for k, v in _json(language, "errors").items()},
        "names": _json(language, "names"),
    }


def lesson_words(language: str, lesson: str) -> dict[str, Any]:
    """Returns a lesson's words, in English if they are yet to be translated."""
    paths = (ASSETS / "texts" / name / f"{lesson}.toml" for name in (language, "en"))
    return tomllib.loads(next(filter(Path.is_file, paths)).read_text("utf-8"))


def _json(language: str, part: str) -> dict[str, str]:
    """Returns the phrases in one file, or in a folder that has a file for each part of the page."""
    folder = ASSETS / "texts" / language
    files = [*folder.glob(f"{part}.json"), *folder.glob(f"{part}/*.json")]
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}
