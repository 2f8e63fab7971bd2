"""Classes from a folder, a zip or a project file."""

import os
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from protonet.data.dataset import Dataset
from protonet.data.folders.labels import is_table
from protonet.data.folders.layout import Classes, arrange
from protonet.data.folders.tree import Tree, folder_tree
from protonet.data.folders.zips import zip_tree
from protonet.data.project import find_manifest, read_project
from protonet.data.registry import DATA_SETS
from protonet.errors import InputError
from protonet.images.inputs import PictureLike, as_source
from protonet.images.picture import Source


def load_data(data: str) -> Dataset:
    """Reads a folder, a zip or a project file, or else a named set: NAME or NAME:SPLIT."""
    if Path(data).exists():
        return read_dataset(data)
    name, _, split = data.partition(":")
    if name not in DATA_SETS:
        raise InputError("unknown_dataset", name=data, known=", ".join(DATA_SETS))
    entry = DATA_SETS[name]
    if split and split not in entry.splits and not entry.takes_categories:
        raise InputError("unknown_split", data=data, name=name, splits=", ".join(entry.splits))
    return load_named(name, split)


def load_named(name: str, split: str = "") -> Dataset:
    entry = DATA_SETS[name]
    return resolve_name(f"protonet.data.{entry.loader}")(split or entry.splits[-1])


def open_tree(path: Path) -> Tree:
    if not path.exists():
        raise InputError("no_such_path", name=path)
    return folder_tree(path) if path.is_dir() else zip_tree(path, str(path))


def read_dataset(path: str | os.PathLike[str]) -> Dataset:
    return dataset_in(open_tree(Path(path)))


def dataset_in(tree: Tree) -> Dataset:
    if manifest := find_manifest(tree):
        project = read_project(tree, manifest)
        kept = [*project.sources(), *filter(None, [project.query])]
        return replace(project, files=[tree.files[manifest].name, *(s.name for s in kept)])

    def sources(classes: Classes) -> dict[str, list[Source]]:
        return {name: [tree.files[p].source() for p in paths] for name, paths in classes.items()}

    layout = arrange(tree)
    splits = [layout.classes, *layout.left_aside.values()]
    pictured = [path for classes in splits for paths in classes.values() for path in paths]
    return Dataset(
        sources(layout.classes),
        [*tree.skipped, *layout.reasons.values()],
        left_aside={split: sources(classes) for split, classes in layout.left_aside.items()},
        files=[tree.files[path].name for path in (*pictured, *filter(is_table, tree.files))],
    )


def labelled_splits(dataset: Dataset) -> list[str]:
    """Returns the splits that were left aside and can serve as a test, with "test" first."""
    labelled = [split for split, classes in dataset.left_aside.items() if any(classes)]
    return sorted(labelled, key=lambda split: "test" not in split.casefold())


def pictures_in(query: PictureLike) -> list[Source]:
    """Returns the picture itself, or every file in a folder."""
    if not (isinstance(query, str | os.PathLike) and Path(query).is_dir()):
        return [as_source(query)]
    return folder_tree(Path(query)).sources() or [as_source(query)]
