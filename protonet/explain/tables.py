"""Results for spreadsheets, and embeddings for TensorBoard's projector."""

import io
import zipfile
from collections.abc import Sequence

import torch

from protonet.classifier.leave_one_out import leave_one_out_distances
from protonet.classifier.prototypes import Prediction, Support, Verdict
from protonet.data.tables.spreadsheet import csv_file, inert_cell
from protonet.method import METRICS


def results_csv(whole: Support, names: Sequence[str], query: Prediction | None) -> bytes:
    """Returns the query's verdicts, then each example's with that example left out."""
    header = ["picture", "class", "metric", "verdict"]
    header += [f"{measure}: {name}" for measure in ("distance", "probability") for name in names]
    header.append("none of these")
    rows: list[list[str | float]] = []
    if query is not None:
        unfamiliar = "yes" if query.unfamiliar else "no"
        rows += [["query", "", m, *_cells(v, names), unfamiliar] for m, v in query.verdicts.items()]

    measured = leave_one_out_distances(whole)
    for index, (label, picture) in enumerate(_examples(whole)):
        for metric in METRICS:
            row: list[str | float] = [picture, names[label], metric]
            if whole.shots[label] > 1:
                shots = [count - (other == label) for other, count in enumerate(whole.shots)]
                row += _cells(whole.verdict(metric, measured[metric][index][None], shots), names)
            rows.append(row + [""] * (len(header) - len(row)))
    return csv_file([header, *rows])


def projector_zip(
    support: Support, names: Sequence[str], query: Prediction | None, whole: Support
) -> bytes:
    """Returns vectors.tsv and metadata.tsv, with the examples, the prototypes and the query.

    If the query is an example, `support` lacks it, and `whole` is the set that has it.
    """
    cells = [str(inert_cell(" ".join(name.split()))) for name in names]
    points = [whole.examples, support.prototypes]
    rows = [f"{cells[label]}\texample\t{picture}" for label, picture in _examples(whole)]
    rows += [f"{cell}\tprototype\tprototype" for cell in cells]
    if query is not None:
        points.append(query.point[None])
        rows.append("query\tquery\tquery")
    vectors = ("\t".join(f"{value:.8g}" for value in row) for row in torch.cat(points).tolist())

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vectors.tsv", "\n".join(vectors) + "\n")
        archive.writestr("metadata.tsv", "\n".join(["class\tkind\tpicture", *rows]) + "\n")
    return packed.getvalue()


def _cells(verdict: Verdict, names: Sequence[str]) -> list[str | float]:
    """Returns one query's nearest class, or all that tie, then its distances and probabilities."""
    result = verdict.result()
    nearest = " = ".join(names[label] for label in result["tied"] or [result["winner"]])
    return [nearest, *result["distances"], *result["probabilities"]]


def _examples(support: Support) -> list[tuple[int, str]]:
    """Returns each example's class, and its number within that class."""
    labels = support.labels.tolist()
    return [(label, f"example {labels[:n].count(label) + 1}") for n, label in enumerate(labels)]
