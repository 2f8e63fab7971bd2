"""`classify --csv` and `--sort-into`, and the order and names behind them."""

import csv
import io
import ntpath
import os
import shutil
import weakref
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from protonet import load_encoder
from protonet.classifier import results
from protonet.classifier.prototypes import Support
from protonet.classifier.sorting import Names, Placement, grouped
from protonet.data.settings import Settings
from protonet.encoders.encoder import Embedding, Encoder
from tests.making import ARROWS, SAMPLES, UP_FILE
from tests.running import command

DOWN_FILE = min((ARROWS / "down").iterdir())


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_groups_keep_doubts_apart_and_put_the_least_sure_first():
    examples = torch.tensor([[10.0, 0.0], [0.0, 30.0]])
    calibration = load_encoder("pixels").calibration_for()
    settings = Settings(unscaled=True, strictness=0)
    support = Support.fit(examples, torch.tensor([0, 1]), calibration, settings)
    queries = [(20, 0), (10, 0), (1, 5), (0, 30), (10, 9), (5, 15), (17, 19), (35, 25)]
    embeddings = [Embedding(np.array(query, float), "drawing") for query in queries]
    placements = list(map(Placement.of, support.predict(embeddings)))
    assert placements[0].probabilities["euclidean"] == placements[1].probabilities["euclidean"] == 1
    assert grouped(placements, 2) == {
        "unfamiliar": [],
        "disputed": [2],
        "tied": [5, 6, 7],
        0: [4, 1, 0],
        1: [3],
    }


NAMES = st.text("aA .:?/\\\0\né\u0301猫") | st.sampled_from(
    ["a.png", "A.PNG", "a (2).png", "../../a.png", "con", "NUL .txt", "..", "猫" * 200, "\udcff"]
)


@given(st.lists(NAMES), st.sampled_from(["file", "folder"]))
def test_any_names_become_safe_and_distinct(wanted, what):
    names = list(map(getattr(Names(), what), wanted))
    assert len({name.casefold() for name in names}) == len(wanted)
    for name in names:
        assert PureWindowsPath(name).parts == (name,) and not name.startswith(".")
        assert not ntpath.isreserved(name) and len(name.encode()) <= 255


def test_the_csv_agrees_with_the_json_and_runs_no_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ARROWS, "arrows")
    Path("arrows/up").rename("arrows/@up, 上")
    shutil.copy(UP_FILE, "=1+1.png")
    asked = ["classify", "arrows", "=1+1.png", SAMPLES / "refused" / "blank.png"]
    ran, [result, _] = command(*asked, "--csv"), command(*asked, "--json").json["results"]
    good, bad = csv.DictReader(io.StringIO(ran.out))
    assert (good["query"], good["group"], good["cosine"]) == ("'=1+1.png", *["'@up, 上"] * 2)
    probability = result["cosine"]["probabilities"]["@up, 上"]
    assert float(good["cosine probability"]) == pytest.approx(probability, abs=1e-6)
    assert ran.code == 1 and "blank" in bad["error"] and not bad["group"]


def test_sorting_copies_and_never_overwrites_or_repeats_itself(tmp_path):
    inbox, out = tmp_path / "inbox", tmp_path / "inbox" / "sorted"
    up, down = UP_FILE.read_bytes(), DOWN_FILE.read_bytes()
    before = {"a/1.png": up, "b/1.png": up, "c/1.png": down, "notes.txt": b"no picture"}
    for name, data in before.items():
        (inbox / name).parent.mkdir(parents=True, exist_ok=True)
        (inbox / name).write_bytes(data)
    os.utime(inbox / "c/1.png", (1e9, 1e9))
    (out / "up").mkdir(parents=True)
    (out / "up" / "1.png").write_bytes(b"mine")
    (out / "up" / "1 (2).png").symlink_to(tmp_path / "elsewhere")
    copies = {"up/1.png": b"mine", "up/1 (3).png": up, "up/1 (4).png": up, "down/1.png": down}
    for _ in range(2):
        ran = command("classify", ARROWS, inbox, "--sort-into", out, "--json")
        assert contents(tmp_path) == {f"inbox/{name}": data for name, data in before.items()} | {
            f"inbox/sorted/{name}": data for name, data in copies.items()
        }
        assert ran.code == 1 and ran.json["results"][2]["copy"] == str(out / "down" / "1.png")
    assert (out / "down" / "1.png").stat().st_mtime == 1e9
    assert "would become examples" in command("classify", inbox, UP_FILE, "--sort-into", out).err
    assert "name a folder" in command("classify", ARROWS, inbox, "--sort-into", UP_FILE).err


@pytest.mark.parametrize("asked", [["classify", "--csv"], ["classify", "--json"], ["score"]])
def test_only_a_batch_of_embeddings_is_held_at_a_time(asked, tmp_path, monkeypatch):
    def watched(encoder, picture):
        vector = embed(encoder, picture).copy()
        made.append(weakref.ref(vector))
        held.append(sum(ref() is not None for ref in made))
        return vector

    embed, made, held = Encoder.vector, [], []
    monkeypatch.setattr(Encoder, "vector", watched)
    monkeypatch.setattr(results, "BATCH", 4)
    monkeypatch.setattr("protonet.evaluation.held_out.BATCH", 4)
    (tmp_path / "up").mkdir()
    for number in range(60):
        shutil.copy(UP_FILE, tmp_path / "up" / f"{number}.png")
    assert command(*asked, ARROWS, tmp_path, "--encoder", "pixels").code == 0
    assert len(made) == 72 and max(held) <= 16
