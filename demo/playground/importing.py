"""Pictures, folders, zips and example sets, as the browser keeps them. Nothing stays here."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TypedDict

import numpy as np

from protonet import limits
from protonet.data.dataset import Dataset
from protonet.data.folders.labels import is_table
from protonet.data.folders.layout import arrange
from protonet.data.folders.tree import File, Tree
from protonet.data.folders.zips import zip_tree
from protonet.data.link import read_link
from protonet.data.project import find_manifest, is_manifest
from protonet.data.public import quickdraw
from protonet.data.reading import dataset_in, load_named
from protonet.data.registry import DATA_SETS
from protonet.errors import InputError, Message
from protonet.images.picture import Source

from ..server.replies import StoredPicture, stored_picture, to_phrase
from .messages import FolderRequest, ImportLine, LayoutReply, LayoutRequest, LinkRequest, SetRequest

_WAY = 5
_SHOTS = 4

EXAMPLE_SETS = {
    title: name
    for name, entry in DATA_SETS.items()
    if entry.in_page
    for title in (reversed(entry.splits) if entry.in_page == "offline" else [name])
}
"""The page's name for each set that it offers, with that set's name in `DATA_SETS`."""


class LeftAside(TypedDict, total=False):
    splits: list[str]
    """The splits that give no examples, which the page offers as a test."""


class FolderReply(LayoutReply, LeftAside):
    pass


def import_picture(data: bytes, name: str) -> StoredPicture:
    return stored_picture(Source.of_file(name, lambda: data))


def import_zip(data: bytes, name: str) -> Iterator[ImportLine | LeftAside]:
    dataset = dataset_in(zip_tree(data, name))
    aside: list[LeftAside] = [{"splits": list(dataset.left_aside)}] if dataset.left_aside else []
    return chain(aside, import_lines(dataset, name))


def import_zip_pictures(data: bytes, name: str) -> Iterator[ImportLine]:
    """Reads every picture in the zip as one class, for a card's Upload."""
    tree = zip_tree(data, name)
    return import_lines(Dataset({"pictures": tree.sources()}, tree.skipped), name)


def import_link(request: LinkRequest) -> Iterator[ImportLine]:
    return import_lines(read_link(request.link), Message("the_link"))


class UnsentError(Exception):
    """The classes depend on a file of which the browser has sent only the path."""


def arrange_folder(request: LayoutRequest) -> FolderReply:
    """Finds the classes from paths alone, as a folder of photos may be gigabytes."""
    tree = uploaded_tree(request.paths, request.files)
    try:
        if find_manifest(tree):
            return {"project": True}
        layout = arrange(tree)
    except UnsentError:
        return {"read": deciding_files(tree)}
    _check_size(list(layout.classes), sum(map(len, layout.classes.values())), Message("the_folder"))
    skipped = list(map(to_phrase, [*tree.skipped, *layout.reasons.values()]))
    classes, splits = list(layout.classes.items()), list(layout.left_aside)
    return {"classes": classes, "skipped": skipped, "splits": splits}


def deciding_files(tree: Tree) -> list[str]:
    """Returns the paths of the files whose content may decide the classes."""
    return [path for path in tree.files if is_manifest(path) or is_table(path)]


def import_project_folder(request: FolderRequest) -> Iterator[ImportLine]:
    return import_lines(
        dataset_in(uploaded_tree(list(request.files), request.files)), Message("the_folder")
    )


def uploaded_tree(paths: list[str], contents: dict[str, bytes]) -> Tree:
    """Returns a browser's folder. Reading a file that is not in `contents` raises `UnsentError`."""

    def read(path: str, limit: limits.Limit) -> bytes:
        if path not in contents:
            raise UnsentError
        limit.check(len(contents[path]), path)
        return contents[path]

    limits.FILES.check(len(paths), Message("the_folder"))
    return Tree.of((path, File(path, partial(read, path))) for path in paths)


def import_set(request: SetRequest) -> Iterator[ImportLine]:
    if request.name not in EXAMPLE_SETS:
        raise InputError("unknown_dataset", name=request.name, known=", ".join(EXAMPLE_SETS))
    name, rng = EXAMPLE_SETS[request.name], np.random.default_rng(request.seed)
    if DATA_SETS[name].in_page == "offline":
        return import_lines(load_named(name, request.name), request.name)
    if DATA_SETS[name].takes_categories:
        # Unless asked otherwise, categories that the drawing encoder never saw.
        unseen = rng.choice(quickdraw.splits()["test"], _WAY, replace=False).tolist()
        whole = quickdraw.load_categories(request.categories or unseen)
    else:
        whole = load_named(name)
        names = rng.choice(list(whole.classes), _WAY, replace=False).tolist()
        whole = replace(whole, classes={name: whole.classes[name] for name in names})
    drawn = {
        name: [sources[index] for index in rng.permutation(len(sources))[: _SHOTS + 1]]
        for name, sources in whole.classes.items()
    }
    shots = {name: sources[:_SHOTS] for name, sources in drawn.items()}
    query = next(iter(drawn.values()))[-1]
    return import_lines(Dataset(shots, credit=whole.credit, query=query), request.name)


def import_lines(dataset: Dataset, subject: str) -> Iterator[ImportLine]:
    """Yields a heading, then a line for each picture as it is read, then a closing line."""
    _check_size(list(dataset.classes), len(dataset), subject)
    yield {
        "classes": [{"name": name, "style": dataset.styles.get(name)} for name in dataset.classes],
        "total": len(dataset),
        "skipped": list(map(to_phrase, dataset.skipped)),
        "settings": dataset.settings,
        "credit": dataset.credit[:2000],
    }
    members = zip(dataset.labels().tolist(), dataset.sources(), strict=True)
    for label, source in [*members, *([(None, dataset.query)] if dataset.query else [])]:
        held_out = label is not None and source is dataset.held_out
        try:
            yield {"label": label, "picture": stored_picture(source), "heldOut": held_out}
        except InputError as error:
            yield {"label": label, "skip": to_phrase(error.message)}
    yield {"end": True}


def _check_size(names: list[str], examples: int, subject: str) -> None:
    limits.PAGE_CLASSES.check(len(names), subject)
    limits.PAGE_EXAMPLES.check(examples, subject)
    for name in names:
        limits.NAME.check(len(name), f"{name[:40]}…")
