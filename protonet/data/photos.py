"""Photos of groceries, flowers, objects and rubbish."""

from functools import partial

from protonet.data.download import fetch, local_copy
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.reading import read_collection
from protonet.locations import ASSETS
from protonet.pictures.picture import Source

GROCERY_CREDIT = "Grocery Store Dataset, by Klasson, Zhang and Kjellström (2019, MIT licence)."
GROCERY_ADDRESS = (
    "https://raw.githubusercontent.com/marcusklasson/GroceryStoreDataset/"
    "fc80ba90f803d79d0383df52c5a4ac5de99ff6fc/dataset/test/"
)


def load_grocery(split: str) -> Collection:
    """ "test" is the fruit and "val" the vegetables. A photo is fetched when it is first read."""

    def read(path: str, checksum: str) -> bytes:
        return fetch(f"grocery/dataset/test/{path}", GROCERY_ADDRESS + path, checksum).read_bytes()

    collection = Collection(credit=GROCERY_CREDIT)
    for line in (
        (ASSETS / "data" / "grocery-checksums.txt").read_text(encoding="utf-8").splitlines()
    ):
        path, checksum = line.split()
        if path.startswith("Fruit/" if split == "test" else "Vegetables/"):
            name = path.split("/")[-2].replace("-", " ")
            collection.add(name, [Source.of_file(path, partial(read, path, checksum))])
    return collection


def load_flowers(_split: str) -> Collection:
    return Collection(_local_classes("flowers"), credit="TensorFlow's flower_photos (CC BY 2.0).")


def load_objects(split: str) -> Collection:
    """Every other class is "val", and the rest are "test"."""
    classes = sorted(_local_classes("objects").items())
    return Collection(
        dict(classes[split == "test" :: 2]),
        credit="Caltech 101, by Li, Andreeto, Ranzato and Perona (CC BY 4.0).",
    )


def load_rubbish(split: str) -> Collection:
    """It has only four classes, so "val" and "test" each take half of every class's photos."""
    classes = _local_classes("rubbish").items()
    return Collection(
        {
            name: sorted(photos, key=lambda s: s.name)[split == "test" :: 2]
            for name, photos in classes
        },
        credit="TrashNet, by Thung and Yang (MIT licence).",
    )


def _local_classes(name: str) -> dict[str, list[Source]]:
    folder = local_copy()
    if folder is None:
        raise InputError(f"{name} is not downloaded: see PROTONET_DATA in docs/data.md")
    # The recorded results drew their episodes from the photos in this order.
    return {
        label: sorted(photos, key=lambda photo: photo.name.casefold())
        for label, photos in read_collection(folder / name).classes.items()
    }
