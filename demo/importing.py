"""Pictures, folders, zips and example sets, as the browser keeps them. Nothing stays here."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from protonet import limits
from protonet.data import quickdraw, starters
from protonet.data.catalogue import DATA_SETS
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.labels import is_table
from protonet.files.layout import arrange
from protonet.files.link import read_link
from protonet.files.project import find_manifest, is_manifest
from protonet.files.reading import collection_in
from protonet.files.tree import File, Tree
from protonet.files.zips import zip_tree
from protonet.pictures.keeping import kept_copy
from protonet.pictures.picture import Picture, Source, encode

from .messages import Folder, Link, Paths, PublicSet
from .replies import Reply, data_url

_WAY = 5
_SHOTS = 4


def import_picture(data: bytes, name: str) -> Reply:
    return as_kept(Source.of_file(name, lambda: data))


def import_zip(data: bytes, name: str) -> Iterator[Reply]:
    return lines_of(collection_in(zip_tree(data, name)), name)


def import_zip_pictures(data: bytes, name: str) -> Iterator[Reply]:
    """Every picture in the zip as one class, for a card's Upload."""
    tree = zip_tree(data, name)
    return lines_of(Collection({"pictures": tree.sources()}, tree.skipped), name)


def import_link(request: Link) -> Iterator[Reply]:
    return lines_of(read_link(request.link), "the link")


class _UnsentError(Exception):
    """The classes depend on a file of which the browser has sent only the path."""


def arrange_folder(request: Paths) -> Reply:
    """The browser then sends each picture by itself, as a folder of photos may be gigabytes."""
    tree = _uploaded(request.paths, request.files)
    try:
        if find_manifest(tree):
            return {"project": True}
        layout = arrange(tree)
    except _UnsentError:
        return {"read": [path for path in tree.files if is_manifest(path) or is_table(path)]}
    _check_size(list(layout.classes), sum(map(len, layout.classes.values())), "the folder")
    skipped = [*tree.skipped, *layout.reasons.values()]
    return {"classes": list(layout.classes.items()), "skipped": skipped}


def import_project_folder(request: Folder) -> Iterator[Reply]:
    return lines_of(collection_in(_uploaded(list(request.files), request.files)), "the folder")


def _uploaded(paths: list[str], contents: dict[str, bytes]) -> Tree:
    def read(path: str, limit: limits.Limit) -> bytes:
        if path not in contents:
            raise _UnsentError
        limit.check(len(contents[path]), path)
        return contents[path]

    limits.FILES.check(len(paths), "the folder")
    return Tree.of((path, File(path, partial(read, path))) for path in paths)


def import_set(request: PublicSet) -> Iterator[Reply]:
    if request.name in ("doodles", "alphabet"):
        return lines_of(starters.load(request.name), request.name)
    rng = np.random.default_rng(request.seed)
    if request.name == "quickdraw":
        # Unless asked otherwise, categories that the drawing encoder never saw.
        unseen = rng.choice(quickdraw.splits()["test"], _WAY, replace=False).tolist()
        whole = quickdraw.load_categories(request.categories or unseen)
    else:
        whole = DATA_SETS[request.name].load("test")
        names = rng.choice(list(whole.classes), _WAY, replace=False).tolist()
        whole = replace(whole, classes={name: whole.classes[name] for name in names})
    drawn = {
        name: [sources[index] for index in rng.permutation(len(sources))[: _SHOTS + 1]]
        for name, sources in whole.classes.items()
    }
    shots = {name: sources[:_SHOTS] for name, sources in drawn.items()}
    query = next(iter(drawn.values()))[-1]
    return lines_of(Collection(shots, credit=whole.credit, query=query), request.name)


def lines_of(collection: Collection, subject: str) -> Iterator[Reply]:
    """A heading, then a line for each picture as it is read, then a closing line."""
    _check_size(list(collection.classes), len(collection), subject)
    yield {
        "classes": [
            {"name": name, "style": collection.styles.get(name)} for name in collection.classes
        ],
        "total": len(collection),
        "skipped": collection.skipped,
        "settings": collection.settings and collection.settings.model_dump(),
        "credit": collection.credit[:2000],
    }
    members = zip(collection.labels().tolist(), collection.sources(), strict=True)
    for label, source in [*members, *([(None, collection.query)] if collection.query else [])]:
        held_out = {"heldOut": True} if label is not None and source is collection.held_out else {}
        try:
            yield {"label": label, "picture": as_kept(source), **held_out}
        except InputError as error:
            yield {"label": label, "skip": str(error)}
    yield {"end": True}


def _check_size(names: list[str], examples: int, subject: str) -> None:
    limits.PAGE_CLASSES.check(len(names), subject)
    limits.PAGE_EXAMPLES.check(examples, subject)
    for name in names:
        limits.NAME.check(len(name), f"{name[:40]}…")


def as_kept(source: Source) -> Reply:
    """Small, upright and without metadata."""
    if source.strokes:
        return {"kind": "drawing", "strokes": source.strokes}
    original = source.read() if source.read else encode(source.open().image)
    picture = Picture.from_bytes(original, source.name)
    copy = kept_copy(picture, original)
    return {
        "kind": picture.kind,
        "data": b64encode(copy).decode(),
        "thumbnail": data_url(picture.thumbnail()),
    }
