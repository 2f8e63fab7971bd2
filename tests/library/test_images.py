import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from sklearn.datasets import load_digits

from benchmarks.forms import FORMS
from protonet import classify
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.reading import read_dataset
from protonet.encoders.transforms import ink_lines
from protonet.errors import InputError
from protonet.images.picture import Picture, Source, encode
from protonet.images.stored_copy import stored_copy
from protonet.images.strokes import render_strokes
from tests.making import ARROWS, CROSS, SAMPLES, SQUARE, UP, UP_FILE, ZIGZAG, snapshot


@pytest.fixture(scope="module")
def arrows():
    return Task.fit(read_dataset(ARROWS))


def verdict(task, data):
    [result] = task.report([Source.of_file("query", lambda: data)])["results"]
    return result.get("error") or (
        result["euclidean"]["label"],
        result["cosine"]["label"],
        result["unfamiliar"],
    )


def likeness(data, strokes):
    """1 where the encoder sees the same lines, give or take a pixel or two."""
    pictures = Picture.from_bytes(data, ""), Picture.from_strokes(strokes)
    a, b = (
        np.asarray(
            Image.fromarray(ink_lines(p)[0].numpy()).resize((8, 8), Image.Resampling.BILINEAR)
        ).ravel()
        for p in pictures
    )
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize(
    "file", sorted((SAMPLES / "all-point-up").iterdir()), ids=lambda file: file.name
)
def test_files_as_people_save_them_point_up(arrows, file):
    original = file.read_bytes()
    assert verdict(arrows, original) == ("up", "up", False)
    assert verdict(arrows, stored_copy(Picture.from_bytes(original, ""), original)) == (
        "up",
        "up",
        False,
    )


@pytest.mark.parametrize(
    "file", sorted((SAMPLES / "refused").iterdir()), ids=lambda file: file.name
)
def test_a_refused_file_is_named_and_the_rest_are_answered(file):
    refused, answered = classify(ARROWS, [file, UP_FILE])["results"]
    assert refused["error"].startswith(f"{file}: ")
    assert "euclidean" not in refused
    assert answered["euclidean"]["label"] == "up"


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_every_exif_orientation_is_undone(kind, orientation):
    flag = [[(0, 100), (0, 0), (70, 20), (0, 40)]]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = {6: 8, 8: 6}.get(orientation, orientation)  # its inverse
    upright = render_strokes(flag)
    upright.info["exif"] = exif.tobytes()
    stored = Image.fromarray(np.asarray(ImageOps.exif_transpose(upright)))
    exif[ExifTags.Base.Orientation] = orientation
    assert likeness(encode(stored, kind, exif=exif), flag) > 0.95


@pytest.mark.parametrize("ink", ["white", "black", "yellow", "grey", "red"])
@pytest.mark.parametrize("form", ["RGBA", "LA", "GIF", "WEBP"])
def test_ink_of_any_colour_shows_on_transparency(form, ink):
    image = Image.new("RGB", (256, 256), ink)
    image.putalpha(ImageOps.invert(render_strokes(UP)))
    data = encode(image, form) if form in ("GIF", "WEBP") else encode(image.convert(form))
    assert likeness(data, UP) > 0.95


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", ["up", "square", "ghost"])
def test_a_drawing_is_the_same_in_every_form(form, shape):
    strokes = {"up": UP, "square": SQUARE, "ghost": starters.load("doodles").query.strokes}[shape]
    data = FORMS[form](strokes, np.random.default_rng(0))
    assert likeness(data, strokes) > 0.9
    assert Picture.from_bytes(data, form).kind == "drawing"


@pytest.mark.parametrize("side", [8, 28, 200])
@pytest.mark.parametrize("dark", [False, True])
def test_a_tiny_digit_has_its_ink_found_at_any_size(side, dark):
    """Their strokes are too bold to tell from shade, and some were called blank."""
    found = []
    for digit in (load_digits().images[:40] * 255 / 16).astype(np.uint8):
        ink = Image.fromarray(digit).resize((side, side), Image.Resampling.BILINEAR)
        _, top, _, bottom = Picture("digit", ink if dark else ImageOps.invert(ink)).ink.box
        found.append(bottom - top > 0.85 * side)
    assert np.mean(found) >= 0.9


@pytest.mark.parametrize("form", ["scanned, with dust", "pencil on paper"])
def test_neither_a_scanners_edge_nor_a_shadows_is_taken_for_ink(form):
    rng = np.random.default_rng(1)
    assert min(likeness(FORMS[form](UP, rng), UP) for _ in range(12)) > 0.9


@pytest.mark.parametrize("strokes", [UP, CROSS, ZIGZAG, SQUARE, [[(0, 0), (0, 100), (60, 100)]]])
@pytest.mark.parametrize("side", [64, 400])
def test_a_drawing_cropped_to_its_ink_is_the_same(strokes, side):
    image = render_strokes(strokes, side, pen=2 + side // 60)
    assert likeness(encode(image.crop(ImageOps.invert(image).getbbox())), strokes) > 0.9


def test_six_is_not_nine(drawing):
    six = np.array(
        [(70, 0), (35, 15), (12, 55), (15, 90), (45, 100), (70, 85), (68, 58), (40, 48), (13, 65)]
    )
    rng = np.random.default_rng(0)
    hands = [[sign * six + rng.normal(0, 3, six.shape)] for sign in (1, 1, -1)]
    first, second, nine = drawing.embed(map(Picture.from_strokes, hands))
    assert first.dist(nine) > 1.5 * first.dist(second)


def test_fifty_megapixels_are_read(arrows):
    assert verdict(arrows, encode(render_strokes(UP, 7100, 40), "JPEG")) == ("up", "up", False)


def test_pil_images_and_paths_embed_alike(drawing):
    first, second = drawing.embed([UP_FILE, Image.open(UP_FILE)])
    assert first.tolist() == pytest.approx(second.tolist(), abs=1e-5)


def test_a_kept_copy_has_no_metadata_and_does_not_wear():
    original = snapshot((200, 90, 40), size=(1600, 1200))
    picture = Picture.from_bytes(original, "")
    kept = stored_copy(picture, original)
    assert picture.kind == "photo"
    assert b"SecretCamera" in original and b"SecretCamera" not in kept
    assert not Image.open(io.BytesIO(kept)).getexif()
    assert stored_copy(Picture.from_bytes(kept, ""), kept) == kept


def test_a_blank_page_is_refused():
    with pytest.raises(InputError, match="page: the picture is blank"):
        Picture.from_bytes(encode(Image.new("RGBA", (50, 50))), "page")
