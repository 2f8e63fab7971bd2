"""The makers' sites are stood in for by a local server."""

import hashlib
import json
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pooch
import pytest
import torch
from safetensors.torch import save

from benchmarks.serving import ROOT
from demo.playground.importing import import_set
from demo.playground.messages import SetRequest
from protonet.data.public import download, omniglot, photos, quickdraw
from protonet.data.reading import load_named
from protonet.data.registry import DATA_SETS
from protonet.encoders.hub import HubModel
from protonet.errors import DownloadError, InputError
from tests.making import ARROWS, UP, UP_FILE, png, zipped
from tests.running import command


class Site(SimpleHTTPRequestHandler):
    """NAME.faults lists answers to give before the file: a status, headers and a body."""

    def do_GET(self):
        script = Path(f"{self.translate_path(self.path)}.faults")
        if not script.exists() or not (faults := json.loads(script.read_text())):
            return super().do_GET()
        status, headers, body = faults[0]
        script.write_text(json.dumps(faults[1:]))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        return self.wfile.write(body.encode())


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.delenv("PROTONET_DATA", raising=False)
        monkeypatch.setattr(download, "WAITS", (0, 0))
        monkeypatch.setattr(pooch, "os_cache", lambda _name: tmp_path / "cache")
        for module, name in [
            (quickdraw, "ADDRESS"),
            (omniglot, "ADDRESS"),
            (omniglot, "SPLITS_ADDRESS"),
            (photos, "GROCERY_ADDRESS"),
        ]:
            monkeypatch.setattr(module, name, f"http://127.0.0.1:{server.server_port}/")
        yield folder
        server.shutdown()


def test_quick_draw_takes_the_first_recognised_drawings_once(site):
    lines = [
        json.dumps({"recognized": n % 2 == 1, "drawing": [[[0, n], [0, 9]]]}) for n in range(900)
    ]
    (site / "The Eiffel Tower.ndjson").write_text("\n".join(lines))
    name, sources = quickdraw.drawings(" the eiffel  TOWER")
    assert (name, len(sources), sources[1].strokes) == ("The Eiffel Tower", 100, [[(0, 0), (3, 9)]])
    (site / "The Eiffel Tower.ndjson").unlink()
    assert len(quickdraw.drawings(name)[1]) == 100


@pytest.mark.parametrize("category", ["no such thing", "../secret", "cat?x=1"])
def test_an_unknown_category_is_named(site, category):
    with pytest.raises(InputError, match="no category called"):
        quickdraw.drawings(category)


def test_a_fixed_file_must_match_its_checksum(site, monkeypatch):
    archive = zipped({"images_evaluation/Runic/character01/1.png": png(UP)})
    (site / "images_evaluation.zip").write_bytes(archive)
    with pytest.raises(DownloadError, match="checksum"):
        omniglot.load("test")
    monkeypatch.setitem(
        omniglot.CHECKSUMS, "images_evaluation.zip", hashlib.sha256(archive).hexdigest()
    )
    assert list(omniglot.load("test").classes) == ["Runic/character01"]


def test_a_failed_download_says_so(site):
    with pytest.raises(DownloadError, match="could not download"):
        photos.load_grocery("test").sources()[0].open()


OWL = json.dumps({"recognized": True, "drawing": [[[0, 5], [0, 9]]]}) + "\n"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((200, {}, ""), "empty, cut short"),
        ((200, {}, OWL + OWL[:20]), "empty, cut short"),
        ((200, {"Content-Length": "9999"}, OWL), "empty, cut short"),
        ((200, {}, "<html>Log in to the Wi-Fi</html>"), "login page"),
        ((200, {}, '{"error": "blocked"}'), "proxy"),
        ((429, {}, ""), "too many requests"),
        ((503, {}, ""), "having trouble"),
    ],
)
def test_a_bad_answer_is_retried_and_named_and_never_cached(site, fault, message):
    (site / "owl.ndjson").write_text(OWL * 3)
    (site / "owl.ndjson.faults").write_text(json.dumps([fault] * 5))
    with pytest.raises(DownloadError, match=message):
        quickdraw.drawings("owl")
    assert not list(site.parent.glob("cache/*/*/*"))
    assert len(quickdraw.drawings("owl")[1]) == 3


def test_waits_grow_and_are_as_long_as_the_server_asks(site, monkeypatch):
    waited = []
    monkeypatch.setattr(download, "WAITS", (1, 2, 4))
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waited.append))
    (site / "owl.ndjson").write_text(OWL)
    faults = [(500, {}, ""), (429, {"Retry-After": "7"}, ""), (429, {}, "")]
    (site / "owl.ndjson.faults").write_text(json.dumps(faults))
    assert len(quickdraw.drawings("owl")[1]) == 1 and waited == [1, 7, 4]


@pytest.mark.parametrize("damaged", ["", OWL[:20]])
def test_a_bad_file_in_the_cache_is_fetched_again(site, damaged):
    (site / "owl.ndjson").write_text(OWL)
    quickdraw.drawings("owl")
    [cached] = site.parent.glob("cache/*/*/owl.ndjson")
    cached.write_text(damaged)
    assert len(quickdraw.drawings("owl")[1]) == 1


def test_a_site_that_cannot_be_reached_is_said_to_be_offline(site, monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{not_listening.getsockname()[1]}/"
        monkeypatch.setattr(quickdraw, "ADDRESS", address)
        with pytest.raises(DownloadError, match="Connect to the internet"):
            quickdraw.drawings("owl")


def test_weights_that_are_cut_short_do_not_stay_in_the_cache(tmp_path, monkeypatch):
    weights, whole = tmp_path / "model.safetensors", save({"weight": torch.ones(99)})
    arriving = [b"", whole]

    def arrive(*_, **__):
        weights.write_bytes(arriving.pop(0))
        return str(weights)

    def cached(*_):
        return str(weights) if weights.exists() else None

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", cached)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", arrive)
    weights.write_bytes(whole[:-9])
    with pytest.raises(DownloadError, match="empty, cut short"):
        HubModel("ours/model", 1).download()
    assert not weights.exists()
    assert Path(HubModel("ours/model", 1).download()).read_bytes() == whole


def test_a_mirrors_endless_timeout_does_not_stop_a_download(site, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", quickdraw.ADDRESS.rstrip("/"))
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    asking = [sys.executable, "-m", "protonet", "classify", ARROWS, UP_FILE, "--encoder", "photo"]
    assert "(error 404)" in subprocess.run(asking, capture_output=True, text=True, cwd=ROOT).stderr


@pytest.fixture
def makers(public_data, site, monkeypatch):
    """The site, with the public data at the paths that its makers give it."""
    data = public_data.absolute()
    (site / "one-shot-classification").mkdir()
    (site / "one-shot-classification" / "all_runs.zip").symlink_to(data / "omniglot/all_runs.zip")
    archives = list(data.glob("omniglot/images_*.zip"))
    folders = [data / "omniglot" / "vinyals", *data.glob("grocery/dataset/test/*")]
    for path in [*archives, *folders, *data.glob("quickdraw/*/*.ndjson")]:
        (site / path.name).symlink_to(path)
    for archive in archives:  # a local copy may have packed these again
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        monkeypatch.setitem(omniglot.CHECKSUMS, archive.name, checksum)
    return site


ONLY_LOCAL = ("flowers", "objects", "rubbish")
PUBLIC = [name for name, entry in DATA_SETS.items() if entry.loader.startswith("public.")]


@pytest.mark.parametrize("name", [name for name in PUBLIC if name not in ONLY_LOCAL])
def test_every_split_of_a_public_set_is_downloaded_whole(makers, name):
    classes = {"quickdraw": 315, "omniglot": 1623, "omniglot-vinyals": 4 * 1623, "grocery": 50}
    splits = [load_named(name, split) for split in DATA_SETS[name].splits]
    assert sum(len(split.classes) for split in splits) == classes[name]
    kinds = {split.sources()[index].open().kind for split in splits for index in (0, -1)}
    assert kinds == {"photo" if name == "grocery" else "drawing"}


def test_lakes_runs_are_downloaded(makers):
    assert [tuple(map(len, run)) for run in omniglot.lake_runs()] == [(20, 20)] * 20


@pytest.mark.parametrize("name", ONLY_LOCAL)
def test_a_set_that_is_never_downloaded_says_where_to_put_it(site, name):
    with pytest.raises(InputError, match="PROTONET_DATA"):
        load_named(name)


def test_the_splits_share_no_class(public_data):
    for load in (omniglot.load, quickdraw.load):
        names = [name for split in ("train", "val", "test") for name in load(split).classes]
        assert len(names) == len(set(names)) > 300


def test_after_fetching_nothing_needs_the_internet(photo, makers):
    assert command("fetch").code == 0
    shutil.rmtree(makers)
    for name in ("quickdraw", "omniglot", "grocery"):
        assert sum("picture" in line for line in import_set(SetRequest(name=name))) == 21


def test_train_among_other_categories_is_the_vehicle(monkeypatch):
    monkeypatch.setattr(quickdraw, "drawings", lambda name: (name, []))
    assert list(quickdraw.load("train,car").classes) == ["train", "car"]
