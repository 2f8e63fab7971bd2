"""What the jobs are timed on, written as files. All of it is from test classes."""

import io
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from protonet.data.dataset import Dataset
from protonet.data.public import omniglot, quickdraw
from protonet.data.public.photos import load_grocery
from protonet.images.picture import Source

PHONE, WEB = (4032, 3024), (640, 480)


def write_classes(dataset: Dataset, folder: Path) -> Path:
    """As a folder, and as a zip beside it."""
    for name, sources in dataset.classes.items():
        (inside := folder / name.replace("/", " ")).mkdir(parents=True)
        for number, source in enumerate(sources):
            source.open().image.save(inside / f"{number}.png")
    shutil.make_archive(str(folder), "zip", folder)
    return folder


def sketches(way: int, shot: int, folder: Path) -> tuple[Dataset, list[Source]]:
    """Writes the support set as `support/` and `support.zip`. The rest are the queries."""
    whole = quickdraw.load("test").sample(way, 40)
    write_classes(support := whole.sample(way, shot), folder / "support")
    return support, [sources[n] for n in range(shot, 40) for sources in whole.classes.values()]


def characters(way: int, shot: int, folder: Path) -> Path:
    """Omniglot has 20 of each, so a larger class takes in the characters that follow it."""
    sources = omniglot.load("test").sources()
    stride = -(-shot // 20) * 20
    classes = {f"class {n}": sources[n * stride :][:shot] for n in range(way)}
    return write_classes(Dataset(classes), folder)


def phone_photos(count: int, size: tuple[int, int] = PHONE) -> Iterator[tuple[str, bytes]]:
    """The grocery photos, enlarged and given a sensor's grain: they are not phone-sized as made."""
    listed = [(n, s) for n, sources in load_grocery("test").classes.items() for s in sources]
    grain = np.random.default_rng(0).integers(0, 8, (*size[::-1], 3), dtype=np.uint8)
    for name, source in listed[:count]:
        large = np.asarray(source.open().image.convert("RGB").resize(size)).clip(0, 248) + grain
        Image.fromarray(large).save(file := io.BytesIO(), "JPEG", quality=92)
        yield name, file.getvalue()


def write_photos(count: int, size: tuple[int, int], folder: Path) -> Path:
    for number, (name, photo) in enumerate(phone_photos(count, size)):
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / f"{number:03}.jpg").write_bytes(photo)
    return folder
