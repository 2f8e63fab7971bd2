"""One drawing in the forms that people bring it in: painted, scanned and photographed."""

import io
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from protonet.images.strokes import Strokes, render_strokes

Colour = tuple[int, int, int]
Pixels = NDArray[np.float64]

WHITE, BLACK, PAPER = (255, 255, 255), (0, 0, 0), (232, 226, 210)


def _coverage(
    strokes: Strokes, rng: Generator, size: int = 520, pen: int = 5, page: int = 900
) -> Image.Image:
    """The drawing, bright on black, somewhere on a page that is 4 by 3."""
    drawn = render_strokes(strokes, 2 * size, 2 * pen).reduce(2).point(lambda value: 255 - value)
    sheet = Image.new("L", (page, page * 3 // 4))
    room = np.array(sheet.size) - size
    sheet.paste(drawn, tuple((room * rng.uniform(0.25, 0.75, 2)).astype(int).tolist()))
    return sheet


def _painted(coverage: Image.Image, ink: Colour, ground: Colour | Image.Image) -> Image.Image:
    page = ground if isinstance(ground, Image.Image) else Image.new("RGB", coverage.size, ground)
    return Image.composite(Image.new("RGB", coverage.size, ink), page, coverage)


def _saved(image: Image.Image, kind: str = "PNG", **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, compress_level=1, **options)
    return file.getvalue()


def _photographed(scene: Image.Image, rng: Generator, glare: float = 0) -> bytes:
    """Uneven light, a shadow, a colour cast, blur, sensor noise and JPEG."""
    y, x = np.mgrid[-1 : 1 : scene.height * 1j, -1 : 1 : scene.width * 1j].astype(np.float32)
    turn = rng.uniform(0, 2 * np.pi)
    along = x * np.cos(turn) + y * np.sin(turn) - rng.uniform(-0.4, 0.6)
    shadow = 1 - rng.uniform(0.2, 0.5) * (1 + np.tanh(along / rng.uniform(0.02, 0.4))) / 2
    light = shadow * (1 - rng.uniform(0, 0.15) * (x**2 + y**2)) * rng.uniform(0.75, 1.05)
    spot = glare * np.exp(-((x - rng.uniform(-1, 1)) ** 2 + (y - rng.uniform(-1, 1)) ** 2) / 0.08)
    blurred = np.asarray(scene.filter(ImageFilter.GaussianBlur(0.9)), dtype=np.float32)
    pixels = blurred * light[..., None] * rng.uniform(0.9, 1, 3) + spot[..., None]
    pixels += 4 * rng.standard_normal(pixels.shape, dtype=np.float32)
    return _saved(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), "JPEG", quality=80)


def _ruled(size: tuple[int, int], squared: bool) -> Image.Image:
    page = Image.new("RGB", size, PAPER)
    canvas = ImageDraw.Draw(page)
    for offset in range(20, size[0], 34):
        canvas.line([(0, offset), (size[0], offset + 12)], (165, 190, 215), 2)
        if squared:
            canvas.line([(offset, 0), (offset - 9, size[1])], (165, 190, 215), 2)
    canvas.line([(80, 0), (71, size[1])], (225, 140, 140), 2)
    return page


def _on_desk(sheet: Image.Image, rng: Generator) -> Image.Image:
    size = (sheet.width * 5 // 4, sheet.height * 5 // 4)
    grain = Image.fromarray(rng.uniform(0.7, 1.2, (120, 6)).astype(np.float32)).resize(size)
    wood = np.asarray(grain)[..., None] * np.array([135, 95, 60]) * rng.uniform(0.5, 1.2)
    desk = Image.fromarray(wood.clip(0, 255).astype(np.uint8))
    map = sheet.convert("RGBA").rotate(rng.uniform(-4, 4), Image.Resampling.BILINEAR, expand=True)
    desk.paste(map, ((size[0] - map.width) // 2, (size[1] - map.height) // 2), map)
    return desk


def _transparent(strokes: Strokes, rng: Generator) -> bytes:
    coverage = _coverage(strokes, rng)
    image = Image.new("RGB", coverage.size, [WHITE, BLACK, (255, 230, 0)][rng.integers(3)])
    image.putalpha(coverage)
    return _saved(image)


def _scanned(strokes: Strokes, rng: Generator) -> bytes:
    page = _painted(_coverage(strokes, rng, 400, 3), (90, 90, 90), (246, 246, 244))
    canvas = ImageDraw.Draw(page)
    canvas.rectangle((0, 0, int(rng.integers(2, 9)), page.height), (40, 40, 40))
    for speck in rng.uniform(0, 1, (12, 2)) * page.size:
        canvas.circle(speck.tolist(), rng.uniform(0.5, 1.2), (60, 60, 60))
    noisy = np.asarray(page.convert("L")) + rng.normal(0, 3, page.size[::-1])
    return _saved(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), "JPEG", quality=75)


def _cropped(strokes: Strokes, rng: Generator) -> bytes:
    coverage = _coverage(strokes, rng)
    return _saved(_painted(coverage.crop(coverage.getbbox()), BLACK, WHITE))


def _plain(ink: Colour = BLACK, ground: Colour = WHITE, **layout: int) -> "Form":
    return lambda strokes, rng: _saved(_painted(_coverage(strokes, rng, **layout), ink, ground))


def _snapshot(ink: Colour, ground: Colour, pen: int, glare: float = 0) -> "Form":
    return lambda strokes, rng: _photographed(
        _painted(_coverage(strokes, rng, pen=pen), ink, ground), rng, glare
    )


def _exercise_book(squared: bool) -> "Form":
    def form(strokes: Strokes, rng: Generator) -> bytes:
        coverage = _coverage(strokes, rng, pen=4)
        return _photographed(_painted(coverage, (30, 45, 130), _ruled(coverage.size, squared)), rng)

    return form


Form = Callable[[Strokes, Generator], bytes]

FORMS: dict[str, Form] = {
    "paint program": _plain(),
    "small, off centre": _plain(size=90, pen=2),
    "small on a huge page": _plain(size=220, pen=3, page=3600),
    "cropped to the ink": _cropped,
    "hairline": _plain(size=1000, pen=1, page=1600),
    "marker": _plain(pen=22),
    "yellow on white": _plain((250, 220, 30)),
    "red on green": _plain((220, 40, 40), (40, 140, 60)),
    "white on black": _plain(WHITE, BLACK),
    "transparent": _transparent,
    "scanned, with dust": _scanned,
    "pen on paper": _snapshot((30, 45, 130), PAPER, 4),
    "pencil on paper": _snapshot((140, 140, 140), PAPER, 3),
    "ruled paper": _exercise_book(squared=False),
    "squared paper": _exercise_book(squared=True),
    "sheet on a desk": lambda strokes, rng: _photographed(
        _on_desk(_painted(_coverage(strokes, rng), (30, 30, 35), PAPER), rng), rng
    ),
    "whiteboard, with glare": _snapshot((30, 130, 70), (215, 220, 222), 9, glare=70),
    "chalk on a board": _snapshot((225, 225, 215), (45, 75, 60), 7, glare=35),
}
