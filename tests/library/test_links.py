import numpy as np
import pytest
import torch

from protonet import limits
from protonet.data import starters
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.link import read_link, write_link
from protonet.files.reading import read_collection
from protonet.pictures.picture import Source
from protonet.settings import Settings
from tests.making import ARROWS, SAMPLES


def test_a_link_carries_the_drawings_and_the_settings(drawing):
    doodles = starters.load("doodles")
    doodles.settings, doodles.styles = Settings(normalise=True, perplexity=4), {"kite": 7}
    doodles.add("空 <b>", [])
    opened = read_link(write_link(doodles))
    assert list(opened.classes) == list(doodles.classes)
    assert (opened.settings, opened.styles) == (doodles.settings, doodles.styles)
    before, after = (drawing.embed([*c.sources(), c.query]) for c in (doodles, opened))
    assert torch.cosine_similarity(before, after).min() > 0.95


def test_a_version_1_link_opens():
    opened = read_link((SAMPLES / "link-v1.txt").read_text().strip())
    assert (list(opened.classes), opened.styles) == (["角", "dot"], {"角": 3})
    assert [source.strokes for source in opened.sources()] == [
        [[(0, 0), (255, 0), (255, 102)]],
        [[(0, 0)]],
    ]
    assert opened.settings.unscaled and opened.query.strokes == [[(0, 0), (0, 255)]]


def test_files_and_large_sets_get_no_link():
    scribble = np.random.default_rng(0).uniform(0, 99, (1, 9000, 2)).tolist()
    assert write_link(Collection({"a": [Source.of_strokes("a", scribble)]})) is None
    assert write_link(read_collection(ARROWS)) is None


def test_a_bad_link_gets_a_message():
    link = write_link(starters.load("alphabet"))
    for text, message in [
        (link[:-20], "cut short"),
        ("", "cut short"),
        ("1.é", "cut short"),
        ("2" + link[1:], "newer"),
        (link * 20, str(limits.LINK)),
    ]:
        with pytest.raises(InputError, match=message):
            read_link(text)


@pytest.mark.parametrize("version", ["0", "01"])
def test_a_version_that_never_was_is_refused(version):
    packed = write_link(starters.load("doodles")).partition(".")[2]
    with pytest.raises(InputError, match="damaged"):
        read_link(f"{version}.{packed}")
