"""Which file of a folder belongs to which class. docs/inputs.md lists the layouts."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from protonet import limits
from protonet.data.dataset import name_key
from protonet.data.folders.folder import Folder
from protonet.data.folders.labels import labels_in_names, labels_in_tables, teachable_machine_labels
from protonet.data.folders.names import (
    Parts,
    is_undecoded,
    natural_key,
    split_path,
    suffix,
    unnumbered,
)
from protonet.data.folders.splits import Splits, likeness, without_class
from protonet.data.folders.tree import Tree
from protonet.errors import InputError, Message, printable

Classes = dict[str, list[str]]
"""The paths in each class."""


@dataclass
class Layout:
    classes: Classes = field(default_factory=dict)
    left_aside: dict[str, Classes] = field(default_factory=dict)
    """The splits that give no examples. Files whose class is not known are under ""."""
    reasons: dict[str, str] = field(default_factory=dict)
    """A message for each file that is in no class, by its path."""

    def skip(self, path: str, code: str, **values: str) -> None:
        self.reasons.setdefault(path, Message(code, name=path, **values))


def arrange(tree: Tree) -> Layout:
    """Sorts the files into classes. It reads no file, unless the classes are in a table."""
    layout, splits, top = Layout(), Splits(), Folder.of(tree.files)
    for path in top.remove_copies():
        layout.skip(path, "in_copied_folder")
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
        raise InputError("folder_of_zips")
    else:
        raise InputError("no_class_folders")
    limits.CLASSES.check(len(classes), Message("the_folder"))

    order = {path: number for number, path in enumerate(tree.files)}
    for name, paths in _with_readable_names(classes, layout).items():
        layout.classes[name] = sorted(paths, key=order.__getitem__)
    for split, paths in splits.left_aside.items():
        whole = layout.left_aside.setdefault(printable(without_class(split, layout.classes)), {})
        for name, members in _among(layout.classes, paths).items():
            whole.setdefault(name, []).extend(members)
        for path in paths:
            layout.skip(path, "in_other_split", split=split)
    for path in splits.annotations:
        layout.skip(path, "in_mask_folder")
    used = {path for paths in layout.classes.values() for path in paths}
    for path in tree.files:
        if path not in used:
            layout.skip(path, "not_in_class_folder")
    return layout


def _unwrapped(top: Folder) -> Folder:
    """Returns the first folder that holds more than one sub-folder and a few strays."""
    while len(top.folders) == 1:
        [inner] = top.folders.values()
        if len(top.pictures) > len(inner.all_pictures()) and not inner.leaves():
            break
        top = inner
    return top


def _by_folder(top: Folder, layout: Layout) -> Classes:
    folders = _class_folders(top)
    limits.CLASSES.check(len(folders), Message("the_folder"))
    _refuse_ambiguous(folders, top)
    taken = {folder.name for folder in folders}
    classes: Classes = {}
    for name, folder in zip(_names(folders, top), folders, strict=True):
        for inner in folder.walk():
            below = set(inner.parts[len(folder.parts) :])
            for path in (*inner.pictures, *inner.others):
                if (below & taken) - {folder.name}:
                    layout.skip(path, "in_two_class_folders")
                else:
                    classes.setdefault(name, []).append(path)
    return classes


def _class_folders(parent: Folder) -> list[Folder]:
    """Returns the shallowest folders that hold pictures, other than strays."""
    beside_a_class = any(not folder.folders for folder in parent.folders.values())
    found = []
    for folder in parent.folders.values():
        own = len(folder.pictures)
        few = own < len(folder.all_pictures()) - own and (own == 1 or not beside_a_class)
        groups = not own or (few and len(folder.leaves()) > 1)
        found += _class_folders(folder) if groups else [folder]
    return found


def _refuse_ambiguous(folders: list[Folder], top: Folder) -> None:
    """Refuses what may be one class (monday/cat, tuesday/cat) or two (apple/ripe, pear/ripe)."""
    groups: dict[Parts, list[str]] = {}
    for folder in folders:
        groups.setdefault(folder.parts[:-1], []).append(folder.name)
    uses = Counter(name for names in groups.values() for name in set(names))
    stems = {re.sub(r"(?<=\D)\d+$", "#", name) for name in uses}
    parents = {re.sub(r"\d+$", "", "/".join(parts)) for parts in groups}
    if len(uses) == 1 or (len(stems) == 1 and len(parents) > 1):
        return  # the names only count within their parents, as Omniglot's character01 does
    for names in groups.values():
        repeated = [name for name in names if uses[name] > 1]
        if 2 * len(repeated) > len(names):
            first, second, *_ = (_path(f, top) for f in folders if f.name == repeated[0])
            raise InputError("splits_or_classes", first=first, second=second)


def _names(folders: list[Folder], top: Folder) -> list[str]:
    """Names each class by its folder, or by its whole path where that might not be enough."""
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
    """Returns the path from the top. A name that unzipping doubled (cat/cat) is given once."""
    parts = [name_key(part) or "?" for part in folder.parts[len(top.parts) :]]
    return "/".join(part for n, part in enumerate(parts) if not n or part != parts[n - 1])


def _in_one_folder(top: Folder, tree: Tree, splits: Splits, layout: Layout) -> Classes:
    listed = labels_in_tables(tree, top.pictures, splits.left_aside)
    if listed is None:
        return _by_label(labels_in_names(top.pictures))
    if not any(listed.values()):
        if splits.left_aside:
            raise InputError("splits_with_empty_tables", splits=_listing(splits))
        raise InputError("empty_label_table")
    for path in top.pictures:
        if len(listed.get(path, ())) != 1:
            layout.skip(path, "not_one_label")
    return _by_label({path: min(names) for path, names in listed.items() if len(names) == 1})


def _really_classes(found: Classes, tree: Tree, splits: Splits) -> Classes:
    """Accepts train and test as two classes, if they hold only pictures and stand alone."""
    alone = sum(map(len, found.values())) == len(tree.files)
    if alone and {name.casefold() for name in found} == {"train", "test"}:
        return found
    raise InputError("splits_without_labels", splits=_listing(splits))


def _listing(splits: Splits) -> str:
    return ", ".join(dict.fromkeys([*sorted(splits.used), *splits.left_aside]))


def _by_label(labels: dict[str, str]) -> Classes:
    classes: Classes = {}
    for path in sorted(labels, key=lambda path: natural_key(labels[path])):
        classes.setdefault(name_key(labels[path]), []).append(path)
    return classes


def _with_readable_names(classes: Classes, layout: Layout) -> Classes:
    """Leaves out each class whose name would be a guess."""
    readable = {name: paths for name, paths in classes.items() if not is_undecoded(name)}
    if len(readable) < min(2, len(classes)):
        raise InputError("class_names_not_utf8")
    for name, paths in classes.items():
        for path in paths if name not in readable else []:
            layout.skip(path, "class_name_not_utf8")
    return readable


def _among(classes: Classes, paths: list[str]) -> Classes:
    """Returns the files of another split, by the class that their folder or their name gives."""
    labels = labels_in_names(paths)
    uses = Counter(map(likeness, classes))
    spelt_apart = {key: name for name in classes if (key := likeness(name)) and uses[key] == 1}

    @cache
    def class_called(name: str) -> str:
        return name if name in classes else spelt_apart.get(likeness(name), "")

    found: Classes = {}
    for path in paths:
        names = [*reversed(split_path(path)[:-1]), labels.get(path, "")]
        found.setdefault(next(filter(None, map(class_called, names)), ""), []).append(path)
    return found
