"""ONNX Runtime gives the torch modules' answers, whatever the batch, cores or cache."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pooch
import pytest
import torch
from PIL import Image, ImageDraw

from benchmarks.serving import ROOT
from protonet import ProtoNetError, load_encoder
from protonet.data import starters
from protonet.data.reading import load_data, read_dataset
from protonet.encoders.export import cached_network, export_in_subprocess
from protonet.encoders.trained import ARCHITECTURES, save_encoder
from protonet.experiments.simulated.sets import emblems
from protonet.images.lines import centre_lines
from tests.making import UP_FILE, png, zipped

DOODLES = starters.load("doodles").sources()


@pytest.fixture
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def relative_errors(encoder, pictures):
    with torch.no_grad():
        expected = encoder.module()(encoder.preprocess(pictures))
    return (encoder.embed(pictures) - expected).norm(dim=1) / expected.norm(dim=1)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_each_shipped_graph_computes_what_its_module_does(name, drawing, tmp_path):
    torch.manual_seed(0)
    module, transform = ARCHITECTURES[name].build(), ARCHITECTURES[name].transform
    module(torch.stack([transform(source.open()) for source in DOODLES]))  # for batch statistics
    save_encoder(tmp_path / "mine", name, module, drawing.calibration, {})
    assert relative_errors(load_encoder(tmp_path / "mine"), DOODLES).max() < 2e-5


@pytest.mark.parametrize("name", ["drawing", "pixels", "resnet18", "photo"])
def test_on_drawings_every_encoder_agrees_with_its_module(photo, name):
    assert relative_errors(load_encoder(name), DOODLES[:4]).max() < 2e-5


def test_int8_stays_near_float32_and_ignores_the_batch(public_data, photo, two_cores):
    pictures = load_data("grocery:val").sample(3, 1).sources() + emblems(3, 1).sources()
    errors = relative_errors(photo, pictures)
    assert 0.01 < errors.median() <= errors.max() < 0.2
    assert torch.equal(photo.embed(pictures)[:1], photo.embed(pictures[:1]))


def test_an_encoders_module_can_be_trained_without_changing_the_encoder(drawing):
    before, module = drawing.embed(DOODLES), drawing.module().train()
    module(drawing.preprocess(DOODLES)).square().mean().backward()
    assert all(parameter.grad.any() for parameter in module.parameters())
    torch.optim.SGD(module.parameters(), lr=1).step()
    assert torch.equal(drawing.embed(DOODLES), before)
    assert relative_errors(drawing, DOODLES).max() < 2e-5


@pytest.fixture(scope="module")
def graph():
    return export_in_subprocess("flat", torch.nn.Flatten, side=2, int8=False)["float32"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pooch, "os_cache", lambda _name: tmp_path / "cache")
    return tmp_path / "cache"


def works(network):
    return network(torch.ones(1, 3, 2, 2)).tolist() == [[1] * 12]


def test_a_graph_is_exported_once_and_again_if_it_is_damaged(graph, cache):
    exports = [graph, graph]
    assert all(works(cached_network("flat", exports.pop)) for _ in range(3))
    assert len(exports) == 1
    [file] = cache.rglob("*.onnx")
    file.write_bytes(graph[:40])
    assert works(cached_network("flat", exports.pop))
    assert file.read_bytes() == graph


def test_starts_at_the_same_moment_leave_one_whole_file(graph, cache):
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: works(cached_network("flat", lambda: graph)), range(8)))
    assert [file.read_bytes() for file in (cache / "encoders").iterdir()] == [graph]


def test_a_cache_that_cannot_be_written_does_not_stop_an_encoder(graph, cache):
    cache.touch()  # a file in the folder's place stops even the root user
    assert works(cached_network("flat", lambda: graph))


def test_a_failed_export_names_its_cause():
    with pytest.raises(ProtoNetError, match=r"could not prepare odd.*invalid literal"):
        export_in_subprocess("odd", partial(int, "x"), side=2, int8=False)


def test_drawing_needs_no_export_and_reports_to_no_one(tmp_path):
    script = "import protonet, sys; protonet.load_encoder('drawing'); print('onnx' in sys.modules)"
    clean = {k: v for k, v in os.environ.items() if k not in ("CI", "ORT_DISABLE_TELEMETRY")}
    home = clean | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=home, cwd=ROOT) == b"False\n"
    assert not any(tmp_path.iterdir())  # ONNX Runtime's telemetry would keep its queue here


@pytest.mark.parametrize("count", [150, 250], ids=["threads", "processes"])
def test_several_cores_give_what_a_loop_gives(two_cores, drawing, tmp_path, count):
    drawn = [png(source.strokes) for source in DOODLES]
    files = {f"{n % 2}/{n:03}.png": drawn[n % 16] if n % 50 else b"" for n in range(count)}
    (tmp_path / "set.zip").write_bytes(zipped(files))
    sources = read_dataset(tmp_path / "set.zip").sources()
    for n, (source, found) in enumerate(zip(sources, drawing.try_embed(sources), strict=True)):
        if n % 25 or n >= count / 2:
            assert np.array_equal(found.vector, drawing.embed([source])[0])
        else:
            assert (found.code, found) == ("empty_file", f"{source.name}: the file is empty")
    with pytest.raises(ProtoNetError, match="empty"):
        drawing.embed(sources)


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


@pytest.mark.parametrize("radius", [16, 24, 40])
def test_a_filled_shape_stays_filled(radius):
    ink = Image.new("L", (128, 128))
    ImageDraw.Draw(ink).rectangle((0, 0, 127, 127), outline=255)
    outline = len(centre_lines(ink))
    ImageDraw.Draw(ink).circle((64, 64), radius, fill=255)
    assert len(centre_lines(ink)) - outline > 2 * (radius - 5) ** 2
