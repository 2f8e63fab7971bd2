"""The makers' sites are stood in for by a local server."""

import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pooch
import pytest

from demo.importing import import_set
from demo.messages import PublicSet
from protonet.data import omniglot, photos, quickdraw
from protonet.errors import DownloadError, InputError
from tests.making import UP, png, zipped
from tests.running import command


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    folder.mkdir()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.delenv("PROTONET_DATA", raising=False)
        monkeypatch.setattr(pooch, "os_cache", lambda _name: tmp_path / "cache")
        for module, name in [
            (quickdraw, "ADDRESS"),
            (omniglot, "ADDRESS"),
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


def test_grocery_photos_match_the_recorded_checksums(public_data, site):
    (site / "Fruit").symlink_to(public_data.absolute() / "grocery" / "dataset" / "test" / "Fruit")
    fruit = photos.load_grocery("test")
    assert len(fruit.classes) == 28
    assert {source.open().kind for source in fruit.sources()[::40]} == {"photo"}


def test_the_splits_share_no_class(public_data):
    for load in (omniglot.load, quickdraw.load):
        names = [name for split in ("train", "val", "test") for name in load(split).classes]
        assert len(names) == len(set(names)) > 300


def test_after_fetching_nothing_needs_the_internet(public_data, photo, site, monkeypatch):
    (site / "Fruit").symlink_to(public_data.absolute() / "grocery" / "dataset" / "test" / "Fruit")
    for path in public_data.absolute().glob("quickdraw/*/*.ndjson"):
        records = (
            json.loads(line) | {"recognized": True} for line in path.read_text().splitlines()
        )
        (site / path.name).write_text("\n".join(map(json.dumps, records)))
    archive = "images_evaluation.zip"
    (site / archive).symlink_to(public_data.absolute() / "omniglot" / archive)
    repacked = hashlib.sha256((site / archive).read_bytes()).hexdigest()
    monkeypatch.setitem(omniglot.CHECKSUMS, archive, repacked)
    assert command("fetch").code == 0
    shutil.rmtree(site)
    for name in ("quickdraw", "omniglot", "grocery"):
        assert sum("picture" in line for line in import_set(PublicSet(name=name))) == 21


def test_train_among_other_categories_is_the_vehicle(monkeypatch):
    monkeypatch.setattr(quickdraw, "drawings", lambda name: (name, []))
    assert list(quickdraw.load("train,car").classes) == ["train", "car"]
