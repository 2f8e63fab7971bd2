"""Which file of a folder belongs to which class. docs/inputs.md lists the layouts."""

import re
from collections import Counter
from dataclasses import dataclass, field

from protonet import limits
from protonet.errors import InputError
from protonet.files.collection import name_key
from protonet.files.folders import Folder
from protonet.files.labels import labels_in_names, labels_in_tables, teachable_machine_labels
from protonet.files.names import (
    Parts,
    is_undecoded,
    natural_key,
    printable,
    split_path,
    suffix,
    unnumbered,
)
from protonet.files.splits import Splits
from protonet.files.tree import Tree

Classes = dict[str, list[str]]
"""The paths in each class."""


@dataclass
class Layout:
    classes: Classes = field(default_factory=dict)
    left_aside: dict[str, Classes] = field(default_factory=dict)
    """The splits that give no examples. Files whose class is not known are under ""."""
    reasons: dict[str, str] = field(default_factory=dict)
    """A message for each file that is in no class, by its path."""

    def skip(self, path: str, message: str) -> None:
        self.reasons.setdefault(path, printable(message))


def arrange(tree: Tree) -> Layout:
    """Needs only the files' paths, unless the classes are in a table."""
    layout, splits, top = Layout(), Splits(), Folder.of(tree.files)
    for path in top.remove_copies():
        layout.skip(path, f"{path}: in a copy of another folder")
    as_found = {name: list(folder.pictures) for name, folder in _unwrapped(top).folders.items()}
    splits.take_from(top)
    splits.take_from_classes(top)
    top = _unwrapped(top)

    if labels := teachable_machine_labels(top.all_pictures()):
        classes = _by_label(labels)
    elif len(top.folders) > 1:
        classes = _by_folder(top, layout)
    elif classes := _in_one_folder(top, tree, splits, layout):
        pass
    elif splits.left_aside:
        classes, splits = _really_classes(as_found, tree, splits), Splits()
    elif top.name:
        classes = {top.name: top.all_files()}
    elif any(suffix(path) == ".zip" for path in tree.files):
        raise InputError("no classes found: it holds zips; unzip them, to a folder for each class")
    else:
        raise InputError("no classes found: put each class's pictures in a sub-folder of its own")
    limits.CLASSES.check(len(classes), "the folder")

    order = {path: number for number, path in enumerate(tree.files)}
    for name, paths in _with_readable_names(classes, layout).items():
        layout.classes[name] = sorted(paths, key=order.__getitem__)
    for split, paths in splits.left_aside.items():
        layout.left_aside[printable(split)] = _among(layout.classes, paths)
        for path in paths:
            layout.skip(path, f"{path}: in {split}, a split that is left aside")
    for path in splits.annotations:
        layout.skip(path, f"{path}: in a folder of masks or thumbnails")
    used = {path for paths in layout.classes.values() for path in paths}
    for path in tree.files:
        if path not in used:
            layout.skip(path, f"{path}: not in a folder of pictures for a class")
    return layout


def _unwrapped(top: Folder) -> Folder:
    """The first folder that has more in it than one sub-folder and a stray picture or two."""
    while len(top.folders) == 1:
        [inner] = top.folders.values()
        if len(top.pictures) > len(inner.all_pictures()) and not inner.leaves():
            break
        top = inner
    return top


def _by_folder(top: Folder, layout: Layout) -> Classes:
    folders = _class_folders(top)
    limits.CLASSES.check(len(folders), "the folder")
    _refuse_twins(folders, top)
    taken = {folder.name for folder in folders}
    classes: Classes = {}
    for name, folder in zip(_names(folders, top), folders, strict=True):
        for inner in folder.walk():
            below = set(inner.parts[len(folder.parts) :])
            for path in (*inner.pictures, *inner.others):
                if (below & taken) - {folder.name}:
                    layout.skip(path, f"{path}: in the folders of two classes")
                else:
                    classes.setdefault(name, []).append(path)
    return classes


def _class_folders(parent: Folder) -> list[Folder]:
    """A class is the shallowest folder that holds pictures, unless those are strays."""
    beside_a_class = any(not folder.folders for folder in parent.folders.values())
    found = []
    for folder in parent.folders.values():
        own = len(folder.pictures)
        few = own < len(folder.all_pictures()) - own and (own == 1 or not beside_a_class)
        groups = not own or (few and len(folder.leaves()) > 1)
        found += _class_folders(folder) if groups else [folder]
    return found


def _refuse_twins(folders: list[Folder], top: Folder) -> None:
    """The cats of monday/cat and tuesday/cat are one class, but apple/ripe and pear/ripe two."""
    groups: dict[Parts, list[str]] = {}
    for folder in folders:
        groups.setdefault(folder.parts[:-1], []).append(folder.name)
    uses = Counter(name for names in groups.values() for name in set(names))
    stems = {re.sub(r"(?<=\D)\d+$", "#", name) for name in uses}
    parents = {re.sub(r"\d+$", "", "/".join(parts)) for parts in groups}
    if len(uses) == 1 or (len(stems) == 1 and len(parents) > 1):
        return  # the names only count within their parents, as Omniglot's character01 does
    for names in groups.values():
        twins = [name for name in names if uses[name] > 1]
        if 2 * len(twins) > len(names):
            first, second, *_ = (_path(f, top) for f in folders if f.name == twins[0])
            raise InputError(
                f"{printable(first)} and {printable(second)} could be splits of one class, or two "
                "classes: choose one split's folder, or give each class a name of its own"
            )


def _names(folders: list[Folder], top: Folder) -> list[str]:
    """A class goes by its whole path wherever its folder's own name might not say what it is."""
    uses = Counter(name for _, name in {(folder.parts[:-1], folder.name) for folder in folders})
    if len(uses) == 1 and len({folder.parts[:-1] for folder in folders}) > 1:
        return [_path(folder, top).rpartition("/")[0] or folder.name for folder in folders]
    shallowest = min(len(folder.parts) for folder in folders)

    stems = Counter(stem for _, stem in {(f.parts[:-1], unnumbered(f.name)) for f in folders})

    def is_enough(folder: Folder) -> bool:
        if stems[unnumbered(folder.name)] > 1 or not any(map(str.isalpha, folder.name)):
            return False
        # Below the level of other classes, "old" may be a part of a class rather than a class.
        named = all(split_path(path)[-1].startswith(folder.name) for path in folder.pictures)
        return len(folder.parts) == shallowest or named

    return [(is_enough(folder) and folder.name) or _path(folder, top) for folder in folders]


def _path(folder: Folder, top: Folder) -> str:
    """From the top, with a name that unzipping has doubled, as in cat/cat, given once."""
    parts = [name_key(part) or "?" for part in folder.parts[len(top.parts) :]]
    return "/".join(part for n, part in enumerate(parts) if not n or part != parts[n - 1])


def _in_one_folder(top: Folder, tree: Tree, splits: Splits, layout: Layout) -> Classes:
    listed = labels_in_tables(tree, top.pictures, splits.left_aside)
    if listed is None:
        return _by_label(labels_in_names(top.pictures))
    if not any(listed.values()):
        if splits.left_aside:
            raise InputError(
                f"{_listing(splits)} are splits, not classes, and their tables of labels are "
                "empty: put each class's pictures in a sub-folder of its own"
            )
        raise InputError("no classes found: the table of labels is empty")
    for path in top.pictures:
        if len(listed.get(path, ())) != 1:
            layout.skip(path, f"{path}: the table of labels gives it no class, or several")
    return _by_label({path: min(names) for path, names in listed.items() if len(names) == 1})


def _really_classes(found: Classes, tree: Tree, splits: Splits) -> Classes:
    """With only pictures in them, and nothing else about, train and test may be two classes."""
    alone = sum(map(len, found.values())) == len(tree.files)
    if alone and {name.casefold() for name in found} == {"train", "test"}:
        return found
    raise InputError(
        f"{_listing(splits)} are splits, not classes, and nothing names their pictures' classes: "
        "put each class's pictures in a sub-folder of its own"
    )


def _listing(splits: Splits) -> str:
    return printable(", ".join(dict.fromkeys([*sorted(splits.used), *splits.left_aside])))


def _by_label(labels: dict[str, str]) -> Classes:
    classes: Classes = {}
    for path in sorted(labels, key=lambda path: natural_key(labels[path])):
        classes.setdefault(name_key(labels[path]), []).append(path)
    return classes


def _with_readable_names(classes: Classes, layout: Layout) -> Classes:
    """A class whose name would be a guess is left out."""
    readable = {name: paths for name, paths in classes.items() if not is_undecoded(name)}
    if len(readable) < min(2, len(classes)):
        raise InputError(
            "the classes' names are not in UTF-8, so they could be misread: "
            "rename the folders, or unzip the zip and use the folder"
        )
    for name, paths in classes.items():
        for path in paths if name not in readable else []:
            layout.skip(path, f"{path}: its class's name is not in UTF-8, so it could be misread")
    return readable


def _among(classes: Classes, paths: list[str]) -> Classes:
    """The files of another split, by the class that their folder or their name gives."""
    labels = labels_in_names(paths)
    found: Classes = {}
    for path in paths:
        names = [*reversed(split_path(path)[:-1]), labels.get(path, "")]
        found.setdefault(next((name for name in names if name in classes), ""), []).append(path)
    return found
