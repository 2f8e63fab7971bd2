"""Classes from a folder, a zip or a project file."""

import os
from dataclasses import replace
from pathlib import Path

from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.labels import is_table
from protonet.files.layout import Classes, arrange
from protonet.files.project import find_manifest, read_project
from protonet.files.tree import Tree, folder_tree
from protonet.files.zips import zip_tree
from protonet.pictures.inputs import PictureLike, as_source
from protonet.pictures.picture import Source


def open_tree(path: Path) -> Tree:
    if not path.exists():
        raise InputError(f"{path}: no such folder or zip")
    return folder_tree(path) if path.is_dir() else zip_tree(path, str(path))


def read_collection(path: str | os.PathLike[str]) -> Collection:
    return collection_in(open_tree(Path(path)))


def collection_in(tree: Tree) -> Collection:
    if manifest := find_manifest(tree):
        project = read_project(tree, manifest)
        kept = [*project.sources(), *filter(None, [project.query])]
        return replace(project, files=[tree.files[manifest].name, *(s.name for s in kept)])

    def sources(classes: Classes) -> dict[str, list[Source]]:
        return {name: [tree.files[p].source() for p in paths] for name, paths in classes.items()}

    layout = arrange(tree)
    splits = [layout.classes, *layout.left_aside.values()]
    pictured = [path for classes in splits for paths in classes.values() for path in paths]
    return Collection(
        sources(layout.classes),
        [*tree.skipped, *layout.reasons.values()],
        left_aside={split: sources(classes) for split, classes in layout.left_aside.items()},
        files=[tree.files[path].name for path in (*pictured, *filter(is_table, tree.files))],
    )


def pictures_in(query: PictureLike) -> list[Source]:
    """The picture itself, or every file in a folder."""
    if not (isinstance(query, str | os.PathLike) and Path(query).is_dir()):
        return [as_source(query)]
    return folder_tree(Path(query)).sources() or [as_source(query)]
