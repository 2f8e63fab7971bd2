"""What goes back to the page."""

from base64 import b64encode
from typing import Any

from PIL import Image

from protonet.pictures.picture import encode

Reply = dict[str, Any]
"""Sent as JSON."""


def data_url(image: Image.Image) -> str:
    small_and_grey = image.mode == "L" or image.width <= 48
    suffix = "png" if small_and_grey else "jpeg"
    return f"data:image/{suffix};base64,{b64encode(encode(image, suffix, quality=85)).decode()}"
