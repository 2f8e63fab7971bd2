"""Results for spreadsheets, and embeddings for TensorBoard's projector."""

import csv
import io
import zipfile
from collections.abc import Sequence
from itertools import compress

import torch
from torch import Tensor

from protonet.explaining.scoreboard import leave_one_out_distances
from protonet.method import METRICS
from protonet.support import Support, Verdict


def results_csv(
    support: Support,
    names: Sequence[str],
    query: Tensor | None,
    whole: Support | None = None,
    unfamiliar: bool = False,
) -> bytes:
    """The query's verdicts, then each example's with that example left out.

    If the query is an example, `support` lacks it, and `whole` is the set that has it.
    `unfamiliar` says whether the query is "none of these".
    """
    whole = whole or support
    header = ["picture", "class", "metric", "verdict"]
    header += [f"{measure}: {name}" for measure in ("distance", "probability") for name in names]
    header.append("none of these")
    rows: list[list[str | float]] = []
    if query is not None:
        for metric, verdict in support.verdicts(query[None]).items():
            rows.append(
                ["query", "", metric, *_cells(verdict, names), "yes" if unfamiliar else "no"]
            )

    measured = leave_one_out_distances(whole)
    for index, (label, picture) in enumerate(_examples(whole)):
        for metric in METRICS:
            row: list[str | float] = [picture, names[label], metric]
            if whole.shots[label] > 1:
                shots = [count - (other == label) for other, count in enumerate(whole.shots)]
                row += _cells(whole.verdict(metric, measured[metric][index][None], shots), names)
            rows.append(row + [""] * (len(header) - len(row)))

    text = io.StringIO()
    csv.writer(text).writerows([header, *([_cell(value) for value in row] for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads Chinese


def projector_zip(
    support: Support, names: Sequence[str], query: Tensor | None, whole: Support | None = None
) -> bytes:
    """vectors.tsv and metadata.tsv: the examples, the prototypes, then the query.

    The arguments are as for `results_csv`, so the prototypes are those that judge the query.
    """
    whole = whole or support
    cells = [str(_cell(" ".join(name.split()))) for name in names]
    points = [whole.examples, support.prototypes]
    rows = [f"{cells[label]}\texample\t{picture}" for label, picture in _examples(whole)]
    rows += [f"{cell}\tprototype\tprototype" for cell in cells]
    if query is not None:
        points.append(query[None])
        rows.append("query\tquery\tquery")
    vectors = ("\t".join(f"{value:.8g}" for value in row) for row in torch.cat(points).tolist())

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vectors.tsv", "\n".join(vectors) + "\n")
        archive.writestr("metadata.tsv", "\n".join(["class\tkind\tpicture", *rows]) + "\n")
    return packed.getvalue()


def _cells(verdict: Verdict, names: Sequence[str]) -> list[str | float]:
    """One query's nearest class, or all that tie, then its distances and probabilities."""
    nearest = " = ".join(compress(names, verdict.nearest[0].tolist()))
    return [nearest, *verdict.distances[0].tolist(), *verdict.probabilities[0].tolist()]


def _examples(support: Support) -> list[tuple[int, str]]:
    """Each example's class, and its number within that class."""
    labels = support.labels.tolist()
    return [(label, f"example {labels[:n].count(label) + 1}") for n, label in enumerate(labels)]


def _cell(value: str | float) -> str | float:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
