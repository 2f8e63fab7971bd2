"""The recipes in docs/architecture.md."""

import torch

from protonet import PrototypeClassifier
from protonet.data.registry import DATA_SETS, DatasetEntry
from protonet.encoders import registry
from protonet.encoders.encoder import Encoder
from protonet.encoders.transforms import grey_page
from protonet.experiments import calibration
from protonet.method import METRICS
from tests.making import ARROWS, UP_FILE
from tests.running import command


def test_a_new_metric_is_one_entry(monkeypatch, tmp_path):
    monkeypatch.setitem(METRICS, "manhattan", lambda z, c: torch.cdist(z, c, p=1))
    model = PrototypeClassifier("manhattan").fit([[0, 3], [2, 2]], ["along", "across"])
    assert model.predict([[0, 0]]).tolist() == ["along"]
    assert (
        command("classify", ARROWS, UP_FILE, "--json").json["results"][0]["manhattan"]["label"]
        == "up"
    )
    assert "manhattan" in command("classify", ARROWS, UP_FILE).out
    assert command("evaluate", ARROWS, "--json").json["manhattan"]["accuracy"] > 0.8
    assert command("map", ARROWS, UP_FILE, "--out", tmp_path / "map.png").code == 0
    trained = ["--out", tmp_path / "mine", "--episodes", 2, "--metric", "manhattan", "--json"]
    assert command("train", ARROWS, *trained).json["metric"] == "manhattan"


def test_a_new_encoder_is_one_entry_and_its_calibration(public_data, monkeypatch, tmp_path):
    grey = Encoder(grey_page, torch.nn.Flatten(), torch.nn.Flatten)
    entry = registry.EncoderEntry(lambda _: grey, ("drawing",))
    monkeypatch.setitem(registry.ENCODERS, "grey", entry)
    asking = ["classify", ARROWS, UP_FILE, "--encoder", "grey", "--json"]
    assert "protonet reproduce calibration" in command(*asking).err

    monkeypatch.setattr(calibration, "ENCODERS", {"grey": entry})  # the others would take minutes
    assert command("reproduce", "calibration", "--out", tmp_path).code == 0
    monkeypatch.setattr(registry, "CALIBRATIONS", tmp_path / "encoders" / "calibration.json")
    probabilities = command(*asking).json["results"][0]["euclidean"]["probabilities"]
    assert max(probabilities, key=probabilities.get) == "up"


def test_a_new_data_set_is_one_entry(monkeypatch):
    monkeypatch.setitem(DATA_SETS, "letters", DatasetEntry("starters:load", ("alphabet",)))
    assert command("evaluate", "letters", "--episodes", 5, "--json").json["way"] == 5
    assert "the splits of letters are alphabet" in command("evaluate", "letters:test").err
