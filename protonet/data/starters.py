"""The sets that work offline. All are model-drawn; assets/starters holds their designs."""

import tomllib

import numpy as np

from protonet.data.alphabet import Character, invent_character, write
from protonet.data.dataset import Dataset
from protonet.images.picture import Source
from protonet.locations import ASSETS


def load(name: str) -> Dataset:
    design = tomllib.loads((ASSETS / "starters" / f"{name}.toml").read_text(encoding="utf-8"))
    rng = np.random.default_rng(design["seed"])

    def drawn(label: str, character: Character) -> Source:
        strokes = write(character, rng, design["wobble"])
        return Source.of_strokes(label, [(stroke * 400).round(1).tolist() for stroke in strokes])

    if "letters" in design:
        classes = {
            letter: [invent_character(rng)] * design["shots"] for letter in design["letters"]
        }
        query = next(iter(classes.values()))[0]
    else:
        classes = {label: list(map(_parse, texts)) for label, texts in design["classes"].items()}
        query = _parse(design["query"])
    return Dataset(
        {
            label: [drawn(f"{label}/{n}", character) for n, character in enumerate(characters, 1)]
            for label, characters in classes.items()
        },
        query=drawn("query", query),
    )


def _parse(text: str) -> Character:
    """Parses strokes that are separated by semicolons, on a 100 x 100 page.

    "L x y x y ..." is straight lines, "C x y x y ..." a curve, and "O x y rx ry" an oval.
    """
    character = []
    for stroke in text.split(";"):
        shape, *numbers = stroke.split()
        knots = np.array(numbers, dtype=float).reshape(-1, 2) / 100
        if shape == "O":
            turn = np.linspace(-2, 2 * np.pi - 1.9, 8)
            knots = knots[0] + knots[1] * np.stack([np.cos(turn), np.sin(turn)], axis=1)
        character.append((knots, shape != "L"))
    return character
