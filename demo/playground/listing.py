"""Lists the pictures of a folder or a zip that is to be sorted, with any labels that it gives them.

The browser keeps the files. It unpacks a zip itself, from the places that are listed here.
"""

from dataclasses import replace
from typing import NotRequired, TypedDict
from zipfile import ZIP_DEFLATED, ZipInfo

from protonet import limits
from protonet.data.dataset import Dataset
from protonet.data.folders.labels import is_table
from protonet.data.folders.names import is_document
from protonet.data.folders.tree import Tree
from protonet.data.folders.zips import check_member, zip_tree
from protonet.data.project import find_manifest
from protonet.data.reading import dataset_in, labelled_splits
from protonet.errors import InputError, Message, printable
from protonet.limits import PAGE_QUERIES

from ..server.replies import Phrase, to_phrase
from .importing import UnsentError, deciding_files, uploaded_tree
from .messages import LayoutRequest


class ZipMember(TypedDict):
    offset: int
    """Where its local header begins."""
    packed: int
    size: int
    deflated: bool
    modified: list[int]
    """The year, month, day, hour, minute and second."""


class ListedPicture(TypedDict):
    path: str
    label: str
    """The class that its folder, its name or a table gives it, or "" for none."""
    split: str
    """The split that it is in, if an import would leave that aside, or else ""."""
    member: NotRequired[ZipMember]


class Listing(TypedDict, total=False):
    """It has `project`, or `read`, or else the rest."""

    project: bool
    read: list[str]
    """The files whose content decides the labels."""
    pictures: list[ListedPicture]
    split: str
    """The split to sort unless a person has chosen one. The others' pictures are listed too."""
    most: int
    skipped: list[Phrase]
    unlabelled: Phrase
    """Why no picture has a label, if the layout seemed to give some."""


def list_folder(request: LayoutRequest) -> Listing:
    tree = uploaded_tree(request.paths, request.files)
    try:
        return _listing(tree)
    except UnsentError:
        return {"read": deciding_files(tree)}


def list_zip(data: bytes, name: str) -> Listing:
    tree = zip_tree(data, name)
    return _listing(replace(tree, files={p: replace(f, name=p) for p, f in tree.files.items()}))


def _listing(tree: Tree) -> Listing:
    """Lists a tree whose files are named by their paths."""
    if find_manifest(tree):
        return {"project": True}
    listing: Listing = {"most": PAGE_QUERIES}
    try:
        dataset = dataset_in(tree)
    except InputError as error:
        dataset = Dataset()  # pictures need no classes to be sorted
        if error.code != "no_class_folders":
            listing["unlabelled"] = to_phrase(error.message)
    places = {
        source.name: (label, split)
        for split, classes in {"": dataset.classes, **dataset.left_aside}.items()
        for label, sources in classes.items()
        for source in sources
    }
    pictures, skipped = list[ListedPicture](), list(tree.skipped)
    for path, file in tree.files.items():
        label, split = places.get(path, ("", ""))
        picture: ListedPicture = {"path": printable(path), "label": label, "split": split}
        if is_document(path):  # which may be a film, and is not worth uploading
            skipped += [] if is_table(path) else [Message("not_a_picture", name=path)]
            continue
        try:
            if file.member:
                picture["member"] = _member(file.member, path)
            pictures.append(picture)
        except InputError as error:
            skipped.append(error.message)
    return listing | {
        "pictures": pictures,
        "split": [*labelled_splits(dataset), *dataset.left_aside, ""][0],
        "skipped": list(map(to_phrase, skipped)),
    }


def _member(info: ZipInfo, path: str) -> ZipMember:
    check_member(info, path, limits.PICTURE_BYTES)
    return {
        "offset": info.header_offset,
        "packed": info.compress_size,
        "size": info.file_size,
        "deflated": info.compress_type == ZIP_DEFLATED,
        "modified": list(info.date_time),
    }
