"""The exported file gives the library's answers, with nothing but ONNX Runtime."""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import PIL
import pytest
import timm
from PIL import Image, ImageDraw, ImageOps

from benchmarks.serving import ROOT
from protonet import ProtoNetError
from protonet.classifier.onnx_export import export_classifier
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.dataset import Dataset
from protonet.encoders.onnx_encoder import timm_input
from protonet.encoders.trained import ARCHITECTURES, save_encoder
from protonet.images import lines, onnx_lines, onnx_pillow
from protonet.images.inputs import as_source
from protonet.images.onnx_graph import op, record
from protonet.images.strokes import render_strokes
from tests.making import ARROWS, SAMPLES, UP, UP_FILE, snapshot
from tests.running import command

DOODLES = starters.load("doodles")
COLOURS = {"red": (250, 90, 60), "green": (90, 220, 60), "blue": (80, 110, 250)}
PHOTOS = Dataset({n: [as_source(snapshot(c, s)) for s in (1, 2)] for n, c in COLOURS.items()})


def rgb(picture):
    return np.asarray(picture.convert("RGB"))


def compiled(function):
    """Turns a function of a graph's image into one of a PIL image."""
    model = record(lambda pixels: [function(op.Transpose(pixels, perm=[2, 0, 1]))], {"out": None})
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return lambda picture: session.run(None, {"image": rgb(picture)})[0]


def noise(count):
    rng = np.random.default_rng(0)
    for size in [(1, 1), (2, 300), *rng.integers(1, 260, (count, 2))]:
        yield Image.fromarray(rng.integers(256, size=(*size, 3), dtype=np.uint8))


def expect_same_answers(task, pictures):
    file = export_classifier(task.encoder, task.support, task.classes)
    session = onnxruntime.InferenceSession(file)
    predictions = task.support.predict(task.encoder.try_embed(list(map(as_source, pictures))))
    for picture, page in zip(pictures, predictions, strict=True):
        euclidean, cosine, unfamiliar = session.run(None, {"image": rgb(picture)})
        for metric, found in {"euclidean": euclidean, "cosine": cosine}.items():
            np.testing.assert_allclose(found, page.verdicts[metric].probabilities[0], atol=1e-3)
        assert unfamiliar == page.unfamiliar
    return file, session, [page.unfamiliar for page in predictions]


@pytest.mark.parametrize("resample", list(Image.Resampling)[1:6], ids=lambda each: each.name)
def test_resizing_gives_pillows_bytes(resample):
    resize = compiled(lambda image: onnx_pillow.resize_with_gap(image, [47, 53], resample))
    for picture in noise(20):
        expected = rgb(picture.resize((53, 47), resample, reducing_gap=2))
        np.testing.assert_array_equal(resize(picture).transpose(1, 2, 0), expected)


def test_centre_lines_are_the_librarys_for_any_tangle_or_fill():
    redrawn = compiled(lambda image: onnx_lines.centre_lines(onnx_pillow.grey(image)))
    for picture in [*noise(8), *(p.resize((128, 128)) for p in noise(4))][2:]:
        ImageDraw.Draw(picture).circle((30, 30), 25, "white")
        expected = lines.centre_lines(picture.convert("L"))
        np.testing.assert_array_equal(np.argwhere(redrawn(picture)), expected)


@pytest.mark.parametrize("mode", ["center", "squash", "border"])
@pytest.mark.parametrize("size", [(33, 33), (40, 30)])
def test_a_timm_model_gets_timms_own_input(mode, size):
    config = {"input_size": (3, *size), "crop_mode": mode, "crop_pct": 0.875}
    config |= {"interpolation": "bicubic", "mean": (0.2, 0.4, 0.6)}
    ours = compiled(lambda image: timm_input(image, config))
    theirs = timm.data.create_transform(**config, normalize=False)
    for picture in (p for p in noise(8) if max(p.size) < 8 * min(p.size)):
        np.testing.assert_array_equal(ours(picture), theirs(picture))


def test_drawings_get_the_librarys_answers_at_any_size_and_in_any_colours():
    names = ["clean", "hairline", "marker", "small-in-corner", "white-on-black"]
    files = [Image.open(SAMPLES / "all-point-up" / f"{name}.png") for name in names]
    page = Image.new("L", (4100, 900), "white")
    page.paste(render_strokes(UP), (3000, 500))
    tight = ImageOps.crop(DOODLES.sources()[0].open().image, 16)
    pictures = [*files, page, tight, tight.resize((30, 30)), PHOTOS.sources()[0].open().image]
    file, session, unfamiliar = expect_same_answers(Task.fit(DOODLES, "drawing"), pictures[:-1])
    assert set(unfamiliar) == {True, False}
    onnx.checker.check_model(file, full_check=True)
    for outsider in (pictures[-1], Image.new("L", (1, 1)), Image.new("L", (3000, 1), "white")):
        euclidean, cosine, unfamiliar = session.run(None, {"image": rgb(outsider)})
        assert unfamiliar.shape == () and unfamiliar
        assert euclidean.sum() == pytest.approx(1) == cosine.sum()


def test_photos_get_the_librarys_answers_from_a_small_file_that_names_no_folder(photo):
    queries = [as_source(snapshot(c, 3, (500, 300))).open().image for c in COLOURS.values()]
    file, _, _ = expect_same_answers(Task.fit(PHOTOS, photo), queries)
    assert len(file) <= 30e6 and b"site-packages" not in file


@pytest.mark.parametrize(
    "settings", [{}, {"normalise": True}, {"unscaled": True, "strictness": 0}], ids=str
)
def test_the_settings_are_inside(settings):
    queries = [Image.open(path) for path in sorted(SAMPLES.glob("clip-art/*/queries/*/4.png"))]
    queries += [
        as_source(snapshot((200, 150, 90), 5, (1300, 700))).open().image,
        render_strokes(UP),
    ]
    expect_same_answers(Task.fit(PHOTOS, "pixels", **settings), queries)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_every_trained_architecture_is_exported(name, drawing, tmp_path):
    module = ARCHITECTURES[name].build()
    module(replace(drawing, to_tensor=ARCHITECTURES[name].transform).preprocess(DOODLES.sources()))
    save_encoder(tmp_path / "mine", name, module, drawing.calibration, {})
    task = Task.fit(DOODLES.sample(3, 2), tmp_path / "mine")
    file, _, _ = expect_same_answers(task, [DOODLES.sources()[3].open().image])
    assert str(tmp_path).encode() not in file


def test_an_encoder_with_its_own_transform_is_refused():
    task = Task.fit(PHOTOS, "pixels")
    with pytest.raises(ProtoNetError, match="its own transform"):
        export_classifier(replace(task.encoder, to_tensor=print), task.support, task.classes)


def test_the_command_writes_one_file_and_replaces_no_input(tmp_path):
    done = command("export", ARROWS, "--out", tmp_path / "arrows.onnx", "--json")
    metadata = onnxruntime.InferenceSession(tmp_path / "arrows.onnx").get_modelmeta()
    assert json.loads(metadata.custom_metadata_map["classes"]) == done.json["classes"]
    assert done.json["classes"] == ["down", "left", "right", "up"] and done.json["bytes"] <= 30e6
    assert "must end in .onnx" in command("export", ARROWS, "--out", tmp_path / "a.png").err
    (given := tmp_path / "set.zip").write_bytes(
        data := (SAMPLES / "archives/plain.zip").read_bytes()
    )
    assert command("export", given, "--out", given).code == 1 and given.read_bytes() == data


def test_the_zips_script_runs_without_torch(tmp_path):
    assert command("export", ARROWS, "--out", tmp_path / "arrows.zip").code == 0
    zipfile.ZipFile(tmp_path / "arrows.zip").extractall(tmp_path / "unzipped")
    (packages := tmp_path / "packages").mkdir()
    for module in (np, onnxruntime, PIL):
        (packages / module.__name__).symlink_to(Path(module.__file__).parent)
    script = tmp_path / "unzipped" / "classify.py"
    pictures = [
        UP_FILE,
        *(SAMPLES / "all-point-up" / n for n in ("exif-turned.jpg", "transparent.png")),
    ]
    # Without `site`, Python sees only its own library and these three packages.
    printed = subprocess.check_output(
        [sys.executable, "-S", script, *pictures],
        env=os.environ | {"PYTHONPATH": str(packages)},
        text=True,
    )
    assert [line.count(" up (") for line in printed.splitlines()] == [2, 2, 2]
    assert len(script.read_text().splitlines()) == 10
    assert (ROOT / "LICENSE").read_text() in script.with_name("LICENSES.txt").read_text("utf-8")
