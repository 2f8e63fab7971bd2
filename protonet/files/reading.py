"""Classes from a folder, a zip or a project file."""

import os
from pathlib import Path

from protonet.files.collection import Collection
from protonet.files.layout import arrange, is_litter, split_path
from protonet.files.project import find_manifest, read_project
from protonet.files.tree import Tree, folder_tree, open_tree
from protonet.pictures.picture import PictureLike, Source, as_source


def read_collection(path: str | os.PathLike[str]) -> Collection:
    return collection_in(open_tree(Path(path)))


def collection_in(tree: Tree) -> Collection:
    if manifest := find_manifest(tree):
        return read_project(tree, manifest)
    classes, skipped = arrange(list(tree))
    collection = Collection(skipped=skipped)
    for name, paths in classes.items():
        collection.add(name, [tree[path].source() for path in paths])
    return collection


def pictures_in(query: PictureLike) -> list[Source]:
    """The picture itself, or every file in a folder."""
    if not (isinstance(query, str | os.PathLike) and Path(query).is_dir()):
        return [as_source(query)]
    files = sorted(folder_tree(Path(query)).items())
    found = [as_source(file.name) for path, file in files if not is_litter(split_path(path))]
    return found or [as_source(query)]
