"""Every language says everything, with the same live values and the same maths."""

import json
import re

import pytest

from demo.lessons.registry import NAMES
from demo.lessons.text import rendered
from demo.server.languages import LANGUAGES, lesson_words, page_words
from protonet.data import starters
from protonet.data.public import photos
from protonet.encoders.registry import ENCODERS
from protonet.locations import ASSETS
from protonet.zero_shot.doodles import sketch_attributes

TRANSLATIONS = LANGUAGES[1:]


def slots(text):
    return set(re.findall(r"\{\w+\}", text))


def skeleton(words, key=""):
    """What must not change in translation."""
    if isinstance(words, dict):
        return {name: skeleton(value, name) for name, value in words.items()}
    if isinstance(words, list):
        return [skeleton(item) for item in words]
    if key in ("scene", "when") or isinstance(words, bool):
        return words
    maths = re.findall(r"\$+([^$]+)\$+", re.sub(r"\\text\{[^}]*\}", "", words))
    return sorted(maths), set(re.findall(r"@\w+@", words)), slots(re.sub(r"\$[^$]+\$", "", words))


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_the_page_has_the_same_phrases(language):
    english, local = (page_words(name)["text"] for name in ("en", language))
    assert {key: slots(text) for key, text in local.items()} == {
        key: slots(text) for key, text in english.items()
    }


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_the_built_in_names_are_translated(language):
    words = page_words(language)
    table = sketch_attributes()
    drawn = {*table.names, *table.classes, *starters.load("doodles").classes}
    fruit = set(photos.load_grocery("test").classes)
    assert set(words["names"]) == drawn | fruit
    for names in (drawn, fruit):
        assert len({words["names"][name] for name in names}) == len(names)


@pytest.mark.parametrize("language", TRANSLATIONS)
@pytest.mark.parametrize("lesson", NAMES)
def test_a_lesson_has_the_same_parts_and_formulas(language, lesson):
    english, local = (lesson_words(name, lesson) for name in ("en", language))
    assert skeleton(local) == skeleton(english)
    for words in (english, local):
        assert not re.search(r"[*$@]", json.dumps(rendered(words)))


def test_the_page_uses_no_phrase_that_the_catalogue_lacks():
    source = "".join(p.read_text("utf-8") for p in ASSETS.parent.glob("demo/static/**/*.*"))
    used = re.findall(r'\b(?:t|phrase)\("([\w.]+)"|data-(?:text|title|label)="([\w.]+)"', source)
    assert len(used) > 200 and set(map("".join, used)) <= set(page_words("en")["text"])


def test_every_encoder_on_offer_has_its_note():
    notes = {f"encoder.{name}.note" for name in ("auto", *ENCODERS, "trained")}
    assert notes <= set(page_words("en")["text"])


@pytest.mark.parametrize(
    ("preferred", "language"),
    [("", "en"), ("fr,zh-CN,en", "zh"), ("en,zh", "en"), ("../x", "en"), ("fr, zh;q=0.9", "zh")],
)
def test_the_first_language_that_we_have_is_chosen(preferred, language):
    assert page_words(preferred)["language"] == language
