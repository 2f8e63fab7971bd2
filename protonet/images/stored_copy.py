"""The copy of a picture that the page keeps: small, upright, and with no metadata."""

import io

from PIL import Image, JpegImagePlugin

from protonet.images.picture import Picture, encode
from protonet.limits import MB


def stored_copy(picture: Picture, original: bytes) -> bytes:
    """Keeping a kept copy changes nothing, so a project loses no quality by being reopened."""
    image = picture.image
    if _is_bare_jpeg(original, image.size):
        return original
    if image.width * image.height <= 512**2 or image.convert("RGB").getcolors(4096):
        return encode(image)
    if picture.kind == "drawing":
        return encode(image, "JPEG", quality=95, subsampling=0)
    return encode(image, "JPEG", quality=92)


def _is_bare_jpeg(data: bytes, size: tuple[int, int]) -> bool:
    # Phones also append notes after the picture's end mark.
    if (
        len(data) > MB
        or not data.startswith(b"\xff\xd8")
        or data.find(b"\xff\xd9") != len(data) - 2
    ):
        return False
    image = Image.open(io.BytesIO(data))
    return (
        isinstance(image, JpegImagePlugin.JpegImageFile)
        and image.size == size
        and all(marker == "APP0" and len(body) <= 14 for marker, body in image.applist)
    )
