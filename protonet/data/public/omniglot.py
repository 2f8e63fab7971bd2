"""Omniglot: handwritten characters from 50 alphabets, each by 20 people."""

from collections.abc import Iterator
from functools import lru_cache, partial

from protonet import limits
from protonet.data.dataset import Dataset
from protonet.data.folders.tree import File
from protonet.data.public.download import fetch
from protonet.data.reading import open_tree
from protonet.images.picture import Picture, Source

CREDIT = "Omniglot, by Lake, Salakhutdinov and Tenenbaum (2015) and its drawers (MIT licence)."
ADDRESS = (
    "https://raw.githubusercontent.com/brendenlake/omniglot/"
    "057f034baf2ecb8530bc5710e5a23584d2a519cc/python/"
)
SPLITS_ADDRESS = (
    "https://raw.githubusercontent.com/jakesnell/prototypical-networks/"
    "8fdc675e33f630999fe39c1465647a859ad69621/data/omniglot/splits/"
)
CHECKSUMS = {
    "images_background.zip": "md5:68d2efa1b9178cc56df9314c21c6e718",
    "images_evaluation.zip": "md5:6b91aef0f799c5bb55b94e3f2daec811",
    "all_runs.zip": "437c1eeab0af8484112e1b4cc0f3d541ec727f7c47b9b202da738af9dfd6c325",
    "vinyals/train.txt": "984522c194c30fb678ce53304a160a42faf5403ad4f9a67010f32dd3a35738e0",
    "vinyals/val.txt": "11f99e54faee3e26f53d3231c1cceac5bf7b8730e9be31cb6dab256551dc0c1a",
    "vinyals/test.txt": "845264cc5c156180828ccf17915668b17ee21424d0170df6e7d81676aa5d1204",
}
VALIDATION_ALPHABETS = ("Balinese", "Early_Aramaic", "Grantha", "Tagalog")


def load(split: str) -> Dataset:
    """ "train" and "val" divide the background alphabets; "test" is the evaluation alphabets."""
    characters = _characters("evaluation" if split == "test" else "background")
    return Dataset(
        {
            name: sources
            for name, sources in characters.items()
            if name.startswith(VALIDATION_ALPHABETS) == (split == "val")
        },
        credit=CREDIT,
    )


def load_vinyals(split: str) -> Dataset:
    """The paper's split, with each rotation a class. Its "train" has evaluation alphabets."""
    name = f"vinyals/{split}.txt"
    listing = fetch(f"omniglot/{name}", SPLITS_ADDRESS + name, CHECKSUMS[name])
    characters = _characters("background") | _characters("evaluation")
    classes = {}
    for line in listing.read_text(encoding="utf-8").split():
        character, degrees = line.split("/rot")
        classes[line] = [
            Source(f"{source.name}/rot{degrees}", partial(_rotated, source, int(degrees)))
            for source in characters[character]
        ]
    return Dataset(classes, credit=CREDIT)


def lake_runs() -> Iterator[tuple[list[Source], list[Source]]]:
    """20 one-shot runs within an alphabet: the support, and the query that matches each."""
    tree = _archive("all_runs.zip", "one-shot-classification/")
    for key in sorted(path for path in tree if path.endswith("class_labels.txt")):
        paths = tree[key].read(limits.MANIFEST_BYTES).decode().split()
        yield [tree[p].source() for p in paths[1::2]], [tree[p].source() for p in paths[::2]]


def _archive(name: str, folder: str = "") -> dict[str, File]:
    return open_tree(fetch(f"omniglot/{name}", ADDRESS + folder + name, CHECKSUMS[name])).files


def _characters(part: str) -> dict[str, list[Source]]:
    characters: dict[str, list[Source]] = {}
    for path, file in sorted(_archive(f"images_{part}.zip").items()):
        if path.endswith(".png"):
            characters.setdefault("/".join(path.split("/")[1:3]), []).append(file.source())
    return characters


def _rotated(source: Source, degrees: int) -> Picture:
    return Picture(source.name, _upright(source).image.rotate(degrees))


@lru_cache(maxsize=20)  # a character's four rotations follow one another
def _upright(source: Source) -> Picture:
    return source.open()
