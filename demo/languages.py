"""The page's languages. Each is a folder in assets/texts."""

import json
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args

from protonet.locations import ASSETS

Language = Literal["en", "zh"]
LANGUAGES: tuple[str, ...] = get_args(Language)


def page_words(preferred: str) -> dict[str, Any]:
    """In the first that we have of a list such as "fr,zh-CN,en"."""
    wanted = (tag.partition("-")[0].lower() for tag in preferred.split(","))
    language = next((name for name in wanted if name in LANGUAGES), LANGUAGES[0])
    return {
        "language": language,
        "languages": {name: _json(name, "page")["language"] for name in LANGUAGES},
        "text": _json(language, "page"),
        # The library speaks English; these translate what it says, and the names in its sets.
        **{part: _json(language, part) if language != "en" else {} for part in ("errors", "names")},
    }


def lesson_words(language: str, lesson: str) -> dict[str, Any]:
    """In English, for a lesson that is yet to be translated."""
    paths = (ASSETS / "texts" / name / f"{lesson}.toml" for name in (language, "en"))
    return tomllib.loads(next(filter(Path.is_file, paths)).read_text("utf-8"))


def _json(language: str, part: str) -> dict[str, str]:
    """The phrases in one file, or in a folder that has a file for each part of the page."""
    folder = ASSETS / "texts" / language
    files = [*folder.glob(f"{part}.json"), *folder.glob(f"{part}/*.json")]
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}
