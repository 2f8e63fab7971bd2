"""`timm/NAME` in the library and the commands."""

import json
import re
import zipfile

import pytest
import timm
import torch
from PIL import Image

from protonet import ProtoNetError, explain_verdict, fit, load_encoder, open_picture
from protonet.data.link import read_link, write_link
from protonet.data.project import write_project
from protonet.data.reading import load_data, read_dataset
from protonet.data.settings import Settings
from protonet.encoders import registry, timm_models
from protonet.images.picture import Picture
from tests.making import ARROWS, UP_FILE, snapshot
from tests.running import command

TINY = "timm/test_vit.r160_in1k"


@pytest.fixture
def built(monkeypatch):
    """Gives timm's models random weights instead of a download, and lists those that are built."""
    models, create = [], timm.create_model

    def create_model(name, pretrained, **options):
        assert pretrained
        torch.manual_seed(0)
        models.append(create(name, **options).eval())
        return models[-1]

    monkeypatch.setattr(timm, "create_model", create_model)
    monkeypatch.setattr(registry, "_loaded", dict(registry._loaded))
    return models


@pytest.mark.parametrize("name", ["test_vit", "test_efficientnet_gn.r160_in1k"])
def test_the_embedding_is_timms_own(built, name):
    encoder = load_encoder(f"timm/{name}")
    [model] = built
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    photo = open_picture(snapshot((200, 120, 40)))
    pictures = [photo, photo.crop((0, 0, 120, 480)), open_picture(UP_FILE).convert("RGB")]
    expected = model(torch.stack(list(map(prepare, pictures))))
    torch.testing.assert_close(encoder.embed(pictures), expected, atol=1e-4, rtol=1e-4)
    assert encoder.name.endswith(".r160_in1k")


def test_a_thin_strip_is_cut_before_it_is_enlarged():
    strip, sizes = Image.linear_gradient("L").resize((2, 1000)), []
    picture = Picture("strip", strip)
    timm_models._as_timm_does(lambda image: sizes.append(image.size) or 0, True, picture)
    assert sizes == [(2, 16)]


def test_probabilities_do_not_depend_on_a_models_scale_and_are_marked(built):
    def probabilities(support):
        report = fit(support, TINY).classify(UP_FILE)
        assert not report["calibrated"]
        return report["results"][0]["euclidean"]["probabilities"]

    supports = [ARROWS, {folder.name: min(folder.iterdir()) for folder in ARROWS.iterdir()}]
    before = list(map(probabilities, supports))
    built[0].norm.weight *= 100
    louder = registry._loaded[TINY]
    louder.calibration.update(timm_models.estimate_calibration(louder))
    for support, expected in zip(supports, before, strict=True):
        assert probabilities(support) == pytest.approx(expected, abs=1e-3)
    assert "not calibrated" in command("classify", ARROWS, UP_FILE, "--encoder", TINY).out
    assert explain_verdict(ARROWS, UP_FILE, TINY).marks


def test_a_file_names_its_model_but_cannot_load_it(built, tmp_path):
    dataset, path = load_data("starter:doodles"), tmp_path / "project.zip"
    dataset.settings = Settings(encoder=TINY)
    path.write_bytes(write_project(dataset))
    assert json.loads(zipfile.ZipFile(path).read("project.json"))["settings"]["encoder"] == TINY
    assert read_link(write_link(dataset)).settings == read_dataset(path).settings
    for words in (["classify", path, UP_FILE], ["evaluate", path, "--encoder="]):
        assert f"--encoder {TINY}" in command(*words).err
    assert built == []
    assert command("classify", path, UP_FILE, "--encoder", TINY, "--json").json["encoder"] == TINY


def test_a_name_that_timm_lacks_is_refused_before_any_download(built):
    with pytest.raises(ProtoNetError, match=r"nearest names are timm/resnet18"):
        load_encoder("timm/ResNet-18")
    for name in ("", "resnet18.nope", "hf-hub:someone/model", "local-dir:.", "../resnet18"):
        with pytest.raises(ProtoNetError, match=re.escape(repr(name))):
            load_encoder(f"timm/{name}")
    with pytest.raises(ProtoNetError, match="or timm/NAME"):
        Settings().overridden(encoder="timm/local-dir:.")
    assert built == []
