"""Caltech-UCSD Birds: photos, each class's attributes, and the zero-shot split."""

import numpy as np
import torch

from protonet.data.dataset import Dataset
from protonet.data.public.download import local_copy
from protonet.data.reading import read_dataset
from protonet.data.tables.attributes import Attributes
from protonet.errors import InputError


def load() -> tuple[Dataset, Attributes, list[str]]:
    """The last is the unseen classes of Xian, Schiele and Akata (2017) that have photos."""
    if (copy := local_copy()) is None:
        raise InputError("birds_not_downloaded")
    folder = copy / "cub"

    def names(file: str) -> list[str]:
        return [line.split()[-1] for line in (folder / file).read_text("utf-8").splitlines()]

    values = np.loadtxt(folder / "class_attribute_labels_continuous.txt", dtype=np.float32)
    table = Attributes(names("classes.txt"), names("attributes.txt"), torch.from_numpy(values))
    photos = read_dataset(folder / "images")
    return photos, table, [name for name in names("testclasses.txt") if name in photos.classes]
