"""`protonet.fit`, encoders in scikit-learn, and the manual that shows them."""

import io
import json
import pickle
import re
import shutil

import numpy as np
import onnxruntime
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

import protonet
from benchmarks.serving import ROOT
from protonet import ProtoNetError, PrototypeClassifier, load_encoder
from tests.making import ARROWS, SAMPLES, UP_FILE
from tests.running import command

FILES = sorted(ARROWS.glob("*/*.png"))
LABELS = [file.parent.name for file in FILES]
BLANK = SAMPLES / "refused" / "blank.png"


def frames(files):
    """Yields one array again and again, as a camera's library may."""
    frame = np.zeros((200, 200, 3), np.uint8)
    for file in files:
        frame[:] = protonet.open_picture(file).convert("RGB").resize((200, 200))
        yield frame


def test_a_folder_and_a_dictionary_of_any_forms_give_the_commands_answer():
    down, left, right, up = (sorted(folder.iterdir()) for folder in sorted(ARROWS.iterdir()))
    images = list(map(Image.open, left))
    given = {
        "down": ARROWS / "down",
        "left": images,
        "right": (file.read_bytes() for file in right),
        "up": [str(up[0]), io.BytesIO(up[1].read_bytes()), np.asarray(Image.open(up[2]))],
    }
    models = [protonet.fit(ARROWS), protonet.fit(given)]
    for image in images:
        image.close()
    expected = command("classify", ARROWS, UP_FILE, down[0], "--json").json
    assert expected["calibrated"]
    for model in models:
        assert model.classify([UP_FILE, down[0]]) == expected
        assert model.predict(FILES) == model.predict(frames(FILES), "cosine") == LABELS
        assert (model.predict(UP_FILE), model.predict([])) == (["up"], [])
        assert len(model.plot_map().axes[0].images) == len(FILES)
    numbered = protonet.fit({7: frames(down), 2: frames(up)}, "pixels", unscaled=True)
    assert numbered.predict(ARROWS / "up") == [2, 2, 2]
    assert not numbered.classify(UP_FILE)["calibrated"]


def test_what_cannot_be_used_is_named():
    for support, words in [
        (FILES, "not list"),
        ({}, "found none"),
        ({"up": UP_FILE, " up": UP_FILE}, "a name of its own"),
        ({"up": UP_FILE, "down": "missing.png"}, "missing.png"),
    ]:
        with pytest.raises(ProtoNetError, match=words):
            protonet.fit(support)
    with pytest.warns(UserWarning, match=r"down\[1\]: the picture is blank"):
        model = protonet.fit({"up": UP_FILE, "down": [FILES[0], np.zeros((9, 9))]}, "drawing")
    with pytest.raises(ProtoNetError, match=r"blank\.png"):
        model.predict([UP_FILE, BLANK])
    assert ["error" in row for row in model.classify([UP_FILE, BLANK])["results"]] == [False, True]
    with pytest.raises(ProtoNetError) as refused:
        model.export(UP_FILE)
    assert refused.value.code == "output_is_input"


def test_a_pickled_model_needs_no_files_and_its_map_saves_whole(tmp_path):
    model = protonet.fit(shutil.copytree(ARROWS, tmp_path / "arrows"))
    pickled, expected = pickle.dumps(model), model.classify(UP_FILE)
    shutil.rmtree(tmp_path / "arrows")
    copy = pickle.loads(pickled)
    assert copy.classify(UP_FILE) == expected and copy.encoder is model.encoder
    figure = copy.plot_map([UP_FILE, FILES[0]])
    assert len(figure.findobj(lambda artist: artist.get_gid() == "query")) == 2
    assert "image/png" in DisplayFormatter().format(figure)[0]
    drawn = figure.get_tightbbox()
    assert (drawn.p0 > 0).all() and (drawn.p1 < figure.get_size_inches()).all()


def test_an_exported_model_answers_as_the_model_does(tmp_path):
    model = protonet.fit(ARROWS)
    session = onnxruntime.InferenceSession(model.export(tmp_path / "arrows.onnx"))
    classes = json.loads(session.get_modelmeta().custom_metadata_map["classes"])
    said = [session.run(["euclidean"], {"image": frame})[0].argmax() for frame in frames(FILES)]
    assert [classes[label] for label in said] == model.predict(FILES)


@pytest.mark.filterwarnings("ignore:::sklearn.neighbors")  # of pixels that never vary
def test_an_encoder_is_a_step_of_a_pipeline(drawing):
    pixels = load_encoder("pixels")
    pipeline = make_pipeline(pixels, PrototypeClassifier())
    scores = cross_val_score(pipeline, FILES, LABELS, cv=3, error_score="raise")
    theirs = cross_val_score(NearestCentroid(), pixels.embed(FILES).numpy(), LABELS, cv=3)
    assert scores.tolist() == theirs.tolist()
    search = GridSearchCV(pipeline, {"encoder": [pixels, drawing]}, cv=3, error_score="raise")
    best = clone(search).fit(np.stack([frame.copy() for frame in frames(FILES)]), LABELS)
    copy = pickle.loads(pickle.dumps(best.best_estimator_))
    assert copy.predict(list(map(Image.open, FILES))).tolist() == LABELS
    assert len(pickle.dumps(clone(drawing))) < 200
    assert copy[:1].transform(FILES).shape[0] == len(FILES) and "Encoder" in copy._repr_html_()


def test_the_manuals_python_runs(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "tests" / "samples")
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    blocks = [b for b in re.findall(r"```python\n(.*?)```", manual, re.S) if "timm/" not in b]
    assert len(blocks) > 4
    for block in blocks:
        exec(block, {})
    assert (tmp_path / "map.png").exists() and (tmp_path / "arrows.onnx").exists()
