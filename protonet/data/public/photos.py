"""Photos of groceries, flowers, objects and rubbish."""

from functools import partial

from protonet.data.dataset import Dataset
from protonet.data.public.download import fetch, local_copy
from protonet.data.reading import read_dataset
from protonet.errors import InputError
from protonet.images.picture import Source
from protonet.locations import ASSETS

GROCERY_CREDIT = "Grocery Store Dataset, by Klasson, Zhang and Kjellström (2019, MIT licence)."
GROCERY_ADDRESS = (
    "https://raw.githubusercontent.com/marcusklasson/GroceryStoreDataset/"
    "fc80ba90f803d79d0383df52c5a4ac5de99ff6fc/dataset/test/"
)


def load_grocery(split: str) -> Dataset:
    """ "test" is the fruit and "val" the vegetables. A photo is fetched when it is first read."""

    def read(path: str, checksum: str) -> bytes:
        return fetch(f"grocery/dataset/test/{path}", GROCERY_ADDRESS + path, checksum).read_bytes()

    dataset = Dataset(credit=GROCERY_CREDIT)
    for line in (
        (ASSETS / "data" / "grocery-checksums.txt").read_text(encoding="utf-8").splitlines()
    ):
        path, checksum = line.split()
        if path.startswith("Fruit/" if split == "test" else "Vegetables/"):
            name = path.split("/")[-2].replace("-", " ")
            dataset.add(name, [Source.of_file(path, partial(read, path, checksum))])
    return dataset


def load_flowers(_split: str) -> Dataset:
    return Dataset(_local_classes("flowers"), credit="TensorFlow's flower_photos (CC BY 2.0).")


def load_objects(split: str) -> Dataset:
    """Every other class is "val", and the rest are "test"."""
    classes = sorted(_local_classes("objects").items())
    return Dataset(
        dict(classes[split == "test" :: 2]),
        credit="Caltech 101, by Li, Andreeto, Ranzato and Perona (CC BY 4.0).",
    )


def load_rubbish(split: str) -> Dataset:
    """It has only four classes, so "val" and "test" each take half of every class's photos."""
    classes = _local_classes("rubbish").items()
    return Dataset(
        {
            name: sorted(photos, key=lambda s: s.name)[split == "test" :: 2]
            for name, photos in classes
        },
        credit="TrashNet, by Thung and Yang (MIT licence).",
    )


def _local_classes(name: str) -> dict[str, list[Source]]:
    folder = local_copy()
    if folder is None:
        raise InputError("not_downloaded", name=name)
    # The recorded results drew their episodes from the photos in this order.
    return {
        label: sorted(photos, key=lambda photo: photo.name.casefold())
        for label, photos in read_dataset(folder / name).classes.items()
    }
