"""Any picture file as people save it, turned upright, opaque, 8-bit and of modest size."""

import contextlib
import io
import threading
from collections.abc import Callable, Iterator

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile
from pillow_heif import register_heif_opener
from scipy.ndimage import minimum_filter

from protonet import limits
from protonet.errors import InputError

register_heif_opener()
Image.init()
# Pillow would hand EPS, which is a program, to Ghostscript.
_FORMATS = [name for name in Image.ID if name != "EPS"]
_JPEG_START = b"\xff\xd8\xff"
_PILLOWS_LIMIT = threading.Lock()
_SHARED_FILES = threading.Lock()  # an open picture reads its file lazily, and may be given twice

KEPT_SIDE = 1000
"""Pictures are reduced to this many pixels a side."""
WHOLE = (0.0, 0.0, 1.0, 1.0)
_CROP = "protonet crop"


def decode(data: bytes, name: str) -> Image.Image:
    """Returns an "L" or "RGB" picture with no metadata, from the file's first frame."""
    if not data:
        raise InputError("empty_file", name=name)

    def opened(hurry: bool) -> Image.Image:
        if data.startswith(_JPEG_START):
            image: Image.Image = _open_jpeg(data, name, hurry)
        else:
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        limits.PIXELS.check(image.width * image.height, name)
        return image

    with _naming_the_cause(name):
        return _standardise(opened)


def _open_jpeg(data: bytes, name: str, hurry: bool) -> JpegImageFile:
    """Opens a JPEG to decode at a fraction of its size, which makes 200 megapixels cheap."""
    # Pillow's own limit is the whole process's, so it is lifted only to read this header.
    with _PILLOWS_LIMIT:
        most, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            jpeg = JpegImageFile(io.BytesIO(data))
        finally:
            Image.MAX_IMAGE_PIXELS = most
    pixels = jpeg.width * jpeg.height
    # A progressive JPEG, which cameras do not write, needs memory for every pixel all the same.
    (limits.PIXELS if jpeg.info.get("progressive") else limits.JPEG_PIXELS).check(pixels, name)
    if hurry:
        jpeg.draft(None, _reduced_size(jpeg))
    elif pixels > limits.PIXELS.most:
        jpeg.draft(None, (jpeg.width // 2, jpeg.height // 2))
    return jpeg


def standardise(image: Image.Image, name: str) -> Image.Image:
    """Does what `decode` does, for a picture that is already open."""
    limits.PIXELS.check(image.width * image.height, name)
    with _naming_the_cause(name), _SHARED_FILES:
        return _standardise(lambda _hurry: image)


@contextlib.contextmanager
def _naming_the_cause(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise limits.PIXELS.error(name) from None
    except UnidentifiedImageError:
        raise InputError("not_a_picture", name=name) from None
    except Exception as error:  # decoders raise all sorts on damaged files
        raise InputError("damaged_picture", name=name, cause=error) from error


def crop_of(image: Image.Image) -> tuple[float, float, float, float]:
    """Returns where a decoded picture lies in the upright original, in fractions of its sides."""
    return image.info.get(_CROP, WHOLE)


def _standardise(opened: Callable[[bool], Image.Image]) -> Image.Image:
    source = opened(True)
    source.load()
    image, kept = _reduced(source), None
    if max(image.size) == KEPT_SIDE and (box := _small_subject(image)):
        kept = Image.new("1", image.size)
        kept.paste(1, box)
        # Reducing a whole page would leave a small doodle too few pixels.
        whole = opened(False) if isinstance(source, JpegImageFile) else source
        scale = whole.width / image.width
        left, top, right, bottom = (round(edge * scale) for edge in box)
        image = _reduced(whole.crop((left, top, right, bottom)))
    _turn_upright(image, source)
    clean = Image.frombytes(image.mode, image.size, image.tobytes())
    if kept:
        _turn_upright(kept, source)
        clean.info[_CROP] = tuple(np.divide(kept.getbbox() or 0, kept.size * 2).tolist())
    return clean


def _turn_upright(image: Image.Image, source: Image.Image) -> None:
    with contextlib.suppress(Exception):  # broken EXIF says nothing about which way is up
        image.getexif()[ExifTags.Base.Orientation] = source.getexif()[ExifTags.Base.Orientation]
        ImageOps.exif_transpose(image, in_place=True)


def _reduced_size(image: Image.Image) -> tuple[int, int]:
    scale = min(1, KEPT_SIDE / max(image.size))
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def _reduced(source: Image.Image) -> Image.Image:
    image = _eight_bit(source) if source.mode.startswith(("I", "F")) else source
    if image.has_transparency_data:
        mode = "RGBA"
    else:
        mode = {"1": "L", "L": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    image = image if image.mode == mode else image.convert(mode)
    image = image.resize(_reduced_size(image), Image.Resampling.HAMMING, reducing_gap=2)
    if profile := source.info.get("icc_profile"):
        with contextlib.suppress(ImageCms.PyCMSError):  # a broken colour profile is ignored
            image = (
                ImageCms.profileToProfile(
                    image,
                    io.BytesIO(profile),
                    ImageCms.createProfile("sRGB"),
                    outputMode="RGBA" if mode == "RGBA" else "RGB",
                )
                or image
            )
    image = _opaque(image) if mode == "RGBA" else image.convert("L" if image.mode == "L" else "RGB")
    image.info = {}
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scales 16-bit and float grey, which Pillow would clip. Scanners use only 12 or 14 bits."""
    values = np.asarray(image)
    top = float(np.nanmax(values))
    white = next((2**bits - 1 for bits in (1, 8, 10, 12, 14, 16) if top < 2**bits), top)
    scaled = np.nan_to_num(values * np.float32(255 / white), copy=False)
    grey = Image.fromarray(scaled.round(out=scaled).clip(0, 255, out=scaled).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _opaque(image: Image.Image) -> Image.Image:
    """Lays the picture on white, or on a darker background if it has white ink."""
    pixels = np.asarray(image)
    visible = pixels[..., 3] > pixels[..., 3].max() // 2
    shade = 255
    if visible.any():
        colours = pixels[visible][:, :3]
        pale = (colours.min(axis=1) > 170).mean()
        only_strokes = minimum_filter(visible, max(image.size) // 16 + 1).sum() < visible.sum() / 5
        if pale > 0.999 or (only_strokes and pale > 0.03):
            shade = 128 if (colours.max(axis=1) < 85).mean() > 0.03 else 0
    opaque = Image.new("RGB", image.size, (shade,) * 3)
    opaque.paste(image, mask=image)
    return opaque


def _small_subject(image: Image.Image) -> tuple[int, int, int, int] | None:
    """Returns a roomy box around the subject, if it is small and its background is plain."""
    grey = image.convert("L")
    marks = ImageChops.difference(grey, Image.new("L", grey.size, grey.getpixel((0, 0))))
    box = marks.point([0] * 16 + [1] * 240).getbbox()
    if box is None:
        return None
    left, top, right, bottom = box
    size = max(right - left, bottom - top)
    room = size // 3 + 2
    if size > KEPT_SIDE / 4:
        return None
    return (
        max(left - room, 0),
        max(top - room, 0),
        min(right + room, grey.width),
        min(bottom + room, grey.height),
    )
