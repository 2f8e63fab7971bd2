"""The scoreboard and the exported tables agree while an example is left out."""

import csv
import io
import secrets
import zipfile

import pytest

from protonet.data import starters

ALPHABET = starters.load("alphabet")
CLASSES = [
    {"name": name, "style": n, "pictures": [{"strokes": source.strokes} for source in sources]}
    for n, (name, sources) in enumerate(ALPHABET.classes.items())
]
PICTURES = [picture for entry in CLASSES for picture in entry["pictures"]]


def test_the_tables_have_the_scoreboards_examples_and_the_pages_verdict(server):
    token = secrets.token_hex(16)
    keys = server.post("embed", token=token, encoder="drawing", pictures=PICTURES).json()["keys"]
    examples = [
        {"label": label, "kind": "drawing", "drawn": True, "key": key}
        for label, key in zip(ALPHABET.labels().tolist(), keys, strict=True)
    ]
    task = server.post("support", token=token, settings={}, examples=examples, held_out=1).json()
    on = {"token": token, "support": task["key"]}
    verdicts = server.post("decide", **on, picture=PICTURES[1]).json()["verdicts"]

    def export(what):
        return server.post("export", **on, what=what, classes=CLASSES, query=PICTURES[1]).content

    names = list(ALPHABET.classes)
    table = list(csv.DictReader(io.StringIO(export("results").decode("utf-8-sig"))))
    for metric, said in task["scoreboard"].items():
        query, *rows = (row for row in table if row["metric"] == metric)
        assert [row["verdict"] for row in rows] == [names[label] for label in said]
        for row in (query, rows[1]):
            distances = [float(row[f"distance: {name}"]) for name in names]
            assert distances == pytest.approx(verdicts[metric]["distances"], rel=1e-4)
    metadata = zipfile.ZipFile(io.BytesIO(export("embeddings"))).read("metadata.tsv")
    assert metadata.count(b"\texample\t") == len(PICTURES)
