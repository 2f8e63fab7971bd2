"""Sorts many queries: their groups, their order, their rows of a CSV, and their files' names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import torch

from protonet.classifier.prototypes import Prediction
from protonet.data.folders.names import split_path
from protonet.data.tables.spreadsheet import Cell
from protonet.errors import printable
from protonet.method import METRICS

Apart = Literal["unfamiliar", "disputed", "tied"]
Group = int | Apart
"""A class's label, or the reason that a query is kept apart from every class."""

APART: dict[Apart, str] = {
    "unfamiliar": "none of these",
    "disputed": "they disagree",
    "tied": "a tie",
}
CSV_HEADER = [
    "query",
    "group",
    *(column for metric in METRICS for column in (metric, f"{metric} probability")),
    "error",
]

# Windows forbids the first characters. The last reverse text, and so can disguise an extension.
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=.)\.[a-z0-9]{1,8}$", re.IGNORECASE)
_MOST_BYTES = 230  # of the 255 that a name may have, which leaves room for a number and a suffix


@dataclass(frozen=True, slots=True)
class Placement:
    """Where one query belongs. It holds no vector, so thousands take little memory."""

    group: Group
    sureness: float
    """The log-odds of the Euclidean verdict. They still differ where probabilities round to 1."""
    nearest: dict[str, list[int]]
    """Each metric's nearest class, or all that tie."""
    probabilities: dict[str, float]
    """The probability that each metric gives to that class."""

    @classmethod
    def of(cls, prediction: Prediction) -> Self:
        results = {metric: verdict.result() for metric, verdict in prediction.verdicts.items()}
        verdict, winner = prediction.verdicts["euclidean"], prediction.winner
        logits = -verdict.distances[0] / verdict.temperature
        others = logits[torch.arange(len(logits)) != winner]
        group: Group = winner
        if prediction.unfamiliar:
            group = "unfamiliar"
        elif prediction.disputed:
            group = "disputed"
        elif results["euclidean"]["tied"]:
            group = "tied"
        return cls(
            group,
            float(logits[winner] - others.logsumexp(dim=0)),
            {metric: r["tied"] or [r["winner"]] for metric, r in results.items()},
            {metric: r["probabilities"][r["winner"]] for metric, r in results.items()},
        )


def least_sure_first(placements: Sequence[Placement]) -> list[int]:
    """Returns the queries' indices, starting with the one that most needs a person's eye."""
    return sorted(range(len(placements)), key=lambda index: placements[index].sureness)


def grouped(placements: Sequence[Placement], way: int) -> dict[Group, list[int]]:
    """Returns each group's indices, least sure first. Those apart come before the classes."""
    order: list[Group] = [*APART, *range(way)]
    groups: dict[Group, list[int]] = {group: [] for group in order}
    for index in least_sure_first(placements):
        groups[placements[index].group].append(index)
    return groups


def csv_row(query: str, outcome: Placement | str, classes: Sequence[str]) -> list[Cell]:
    """Returns the cells under `CSV_HEADER`. An `outcome` of text is why there is no verdict."""
    if isinstance(outcome, str):
        return [query, *[""] * (len(CSV_HEADER) - 2), outcome]
    group = outcome.group
    cells: list[Cell] = [query, classes[group] if isinstance(group, int) else APART[group]]
    for metric in METRICS:
        nearest = " = ".join(classes[label] for label in outcome.nearest[metric])
        cells += [nearest, round(outcome.probabilities[metric], 6)]
    return [*cells, ""]


class Names:
    """Gives the entries of one folder names that are safe and distinct on every system."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(_folded, taken))
        self._numbers = Counter[str]()

    def folder(self, name: str) -> str:
        return self._unused(_safe(name) or "class", "")

    def file(self, path: str) -> str:
        """Keeps the last part of the path. A second cat.png becomes cat (2).png."""
        name = "".join(split_path(path)[-1:])
        extension = found[0] if (found := _EXTENSION.search(name)) else ""
        return self._unused(_safe(name.removesuffix(extension)) or "picture", extension)

    def _unused(self, stem: str, extension: str) -> str:
        name = stem + extension
        wanted = _folded(name)
        while _folded(name) in self._taken:
            self._numbers[wanted] += 1
            name = f"{stem} ({self._numbers[wanted] + 1}){extension}"
        self._taken.add(_folded(name))
        return name


def folder_names(classes: Sequence[str], apart: Mapping[Apart, str] = APART) -> dict[Group, str]:
    """Returns a folder for each group. A class keeps its name if a group apart has it too."""
    names = Names()
    folders: dict[Group, str] = {label: names.folder(name) for label, name in enumerate(classes)}
    for group, name in apart.items():
        folders[group] = names.folder(name)
    return folders


def _safe(name: str) -> str:
    """Also drops outer dots, which would hide a file, climb out of a folder, or upset Windows."""
    plain = _UNSAFE.sub("_", unicodedata.normalize("NFC", printable(name)))
    short = plain.encode()[:_MOST_BYTES].decode(errors="ignore").strip(". ")
    return f"_{short}" if _DEVICE.match(short) else short


def _folded(name: str) -> str:
    """Windows and macOS take names that differ only in case, or in stored accents, for one."""
    return unicodedata.normalize("NFC", name).casefold()
