import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from protonet import limits
from protonet.data import starters
from protonet.data.dataset import Dataset
from protonet.data.link import read_link, write_link
from protonet.data.reading import read_dataset
from protonet.data.settings import Settings
from protonet.errors import InputError
from protonet.images.picture import Source
from tests.making import ARROWS, SAMPLES


def test_a_link_carries_the_drawings_and_the_settings():
    doodles = starters.load("doodles")
    doodles.settings, doodles.styles = Settings(normalise=True, perplexity=4), {"kite": 7}
    doodles.add("空 <b>", [])
    opened = read_link(write_link(doodles))
    assert list(opened.classes) == list(doodles.classes)
    assert (opened.settings, opened.styles) == (doodles.settings, doodles.styles)
    assert points(opened) == points(doodles)


def points(dataset):
    drawings = [*dataset.sources(), dataset.query]
    return [[list(map(tuple, stroke)) for stroke in drawing.strokes] for drawing in drawings]


coordinates = st.floats(-1e6, 1e6) | st.integers(-4000, 4000).map(lambda tenths: tenths / 10)


@given(st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1), min_size=1))
def test_a_link_carries_any_strokes_exactly(strokes):
    drawing = Source.of_strokes("a", strokes)
    assert points(read_link(write_link(Dataset({"a": [drawing]}, query=drawing)))) == [strokes] * 2


def test_a_version_1_link_keeps_names_that_differ_in_case_as_one_class():
    opened = read_link((SAMPLES / "link-v1-cases.txt").read_text().strip())
    assert {name: len(drawn) for name, drawn in opened.classes.items()} == {"Cat": 2, "dog": 1}


def test_a_version_2_link_opens():
    opened = read_link((SAMPLES / "link-v2.txt").read_text().strip())
    assert (list(opened.classes), opened.settings.strictness) == (["A", "a"], 0.2)
    assert opened.query is opened.held_out is opened.classes["a"][1]
    assert points(opened)[:2] == [[[(0.1, -7.5), (30.2, 4)]], [[(0, 0), (1 / 3, 1)]]]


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
    assert write_link(Dataset({"a": [Source.of_strokes("a", scribble)]})) is None
    assert write_link(read_dataset(ARROWS)) is None


def test_a_bad_link_gets_a_message():
    link = write_link(starters.load("alphabet"))
    for text, message in [
        (link[:-20], "cut short"),
        ("", "cut short"),
        ("1.é", "cut short"),
        ("3" + link[1:], "newer"),
        (link * 200, limits.LINK.message),
    ]:
        with pytest.raises(InputError, match=message):
            read_link(text)


@pytest.mark.parametrize("version", ["0", "01"])
def test_a_version_that_never_was_is_refused(version):
    packed = write_link(starters.load("doodles")).partition(".")[2]
    with pytest.raises(InputError, match="damaged"):
        read_link(f"{version}.{packed}")
