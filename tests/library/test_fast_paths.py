"""Speed never changes an answer: each quick way agrees with the plain one."""

import copy
import pickle

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from protonet import load_encoder
from protonet.data import starters
from protonet.encoders import looking
from protonet.encoders.catalogue import DRAWING_WEIGHTS, FIXED
from protonet.encoders.quickening import quickened
from protonet.encoders.sights import ink_lines
from protonet.encoders.trained import ARCHITECTURES
from protonet.errors import InputError
from protonet.files.reading import read_collection
from protonet.pictures import lines
from protonet.pictures.inputs import as_source
from protonet.pictures.picture import Picture
from protonet.pictures.strokes import render_strokes
from tests.making import ARROWS, UP_FILE, png, zipped

DOODLES = starters.load("doodles").sources()


@pytest.fixture
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def assert_agree(quick, plain, sights):
    with torch.no_grad():
        expected = plain.eval()(sights)
        for found in (quick(sights), torch.cat([quick(sight[None]) for sight in sights])):
            assert ((found - expected).norm(dim=1) <= 2e-5 * expected.norm(dim=1)).all()


def sights_of(look, count=3):
    return torch.stack([look(source.open()) for source in DOODLES[:count]])


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_quickened_network_gives_the_same_embeddings_alone_and_in_a_batch(name):
    torch.manual_seed(0)
    network, sights = ARCHITECTURES[name].build(), sights_of(ARCHITECTURES[name].look, 16)
    network(sights)  # so that there are batch statistics to fold
    assert_agree(quickened(copy.deepcopy(network)), network, sights)


def test_the_drawing_encoder_agrees_with_its_weights_run_plainly(drawing):
    network = ARCHITECTURES["twin-lines"].build()
    network.load_state_dict(load_file(DRAWING_WEIGHTS))
    assert_agree(drawing.network, network, sights_of(ink_lines, 16))


@pytest.mark.parametrize("name", ["photo", "resnet18"])
def test_a_pretrained_encoder_agrees_with_timms_model(photo, name):
    encoder = load_encoder(name)
    assert_agree(encoder.network, FIXED[name].load(None), sights_of(encoder.look))


@pytest.mark.parametrize("fewest_forked", [1, 10**6])
def test_processes_and_threads_see_what_a_loop_sees(
    two_cores, monkeypatch, tmp_path, fewest_forked
):
    monkeypatch.setattr(looking, "_WORTH_FORKING", fewest_forked)
    drawn = [png(source.strokes) for source in DOODLES]
    files = {f"{n % 2}/{n:03}.png": drawn[n % 16] if n % 50 else b"" for n in range(150)}
    (tmp_path / "set.zip").write_bytes(zipped(files))
    sources, errors = read_collection(tmp_path / "set.zip").sources(), {}
    found = torch.stack(list(looking.look_at(ink_lines, sources, errors)))
    assert errors == {n: f"{sources[n].name}: the file is empty" for n in (0, 25, 50)}
    expected = [ink_lines(source.open()) for n, source in enumerate(sources) if n not in errors]
    assert torch.equal(found, torch.stack(expected))
    with pytest.raises(InputError, match="empty"):
        list(looking.look_at(ink_lines, sources))


def test_one_open_picture_may_be_embedded_many_times_over(two_cores, drawing):
    embeddings = drawing.embed([Image.open(UP_FILE)] * 8)
    torch.testing.assert_close(embeddings, drawing.embed([UP_FILE] * 8))


def test_a_generator_may_reuse_one_canvas(two_cores, drawing):
    def redrawn(canvas):
        for source in DOODLES:
            canvas.paste(source.open().image)
            yield canvas

    found = drawing.embed(redrawn(Image.new("L", (256, 256))))
    torch.testing.assert_close(found, drawing.embed(DOODLES))


def test_an_encoder_that_has_been_used_can_be_pickled(drawing):
    before = drawing.embed([UP_FILE])
    assert torch.equal(pickle.loads(pickle.dumps(drawing)).embed([UP_FILE]), before)


def test_passing_over_the_search_for_fills_never_misses_one(monkeypatch):
    pictures = [as_source(file).open() for file in ARROWS.glob("*/*")]
    pictures += [
        Picture("", render_strokes(s.strokes, pen=n)) for s in DOODLES for n in (1, 4, 8, 20)
    ]
    for size in range(4, 40):
        blotted = render_strokes(DOODLES[0].strokes, pen=1)
        blotted.paste(0, (100, 100, 100 + size, 100 + size))
        pictures.append(Picture("", blotted))
    quick = [lines.centre_lines(picture.ink.map) for picture in pictures]
    monkeypatch.setattr(lines, "_may_be_filled", lambda _mask: True)
    for picture, found in zip(pictures, quick, strict=True):
        assert np.array_equal(found, lines.centre_lines(picture.ink.map))
