"""Tells a data set's splits from its classes, and keeps the split that is for training."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from protonet.data.folders.folder import Folder
from protonet.data.folders.labels import labels_in_names
from protonet.data.folders.names import unnumbered

# The first of these that a data set has gives the examples.
_ROLES = [
    "train|training|trn|trainval|support|gallery|entra[iî]nement|entrenamiento|treino|训练|訓練",
    "val|valid|validation|validate|dev|validaci[oó]n|validierung|验证|驗證",
    "test|testing|tst|eval|evaluation|hold ?out|query|queries|prueba|teste|测试|測試"
    "|pred|predict|predictions?|inference|unlabell?ed",
]
_FILLER = r"(?:data ?sets?|sets?|data|splits?|images?|imgs?|photos?|pics|dir|folder|集|数据)"
_SPLIT_WORDS = [re.compile(rf"(?<![a-z])(?:{role}){_FILLER}?(?![a-z])") for role in _ROLES]
_TRAINING = 0

# These say what a folder's files are, and not which class they are of.
_PICTURES = re.compile(r"(jpeg|jpg|png)? ?(images?|imgs?|pictures?|pics|photos?|图片)|jpe?g", re.I)
_ANNOTATIONS = re.compile(
    r"masks?|labels?|annotations?|trimaps?|segmentation\w*|ground.?truth|thumb(nail)?s", re.I
)


@dataclass
class Splits:
    used: set[str] = field(default_factory=set)
    """The names of the splits that the examples are from."""
    left_aside: dict[str, list[str]] = field(default_factory=dict)
    """The files of each other split, by its name."""
    annotations: list[str] = field(default_factory=list)

    def take_from(self, folder: Folder) -> None:
        """Dissolves the training splits into their parents, and removes the other splits."""
        for below in folder.folders.values():
            self.take_from(below)
        only_part_of_a_class = folder.pictures and len(folder.folders) == 1
        if only_part_of_a_class or any(map(_PICTURES.fullmatch, folder.folders)):
            for name in list(filter(_ANNOTATIONS.fullmatch, folder.folders)):
                self.annotations += folder.folders.pop(name).all_files()
        used, aside = _choose(folder)
        for name in aside:
            self.left_aside.setdefault(name, []).extend(folder.folders.pop(name).all_files())
        self.used.update(used)
        for split, new_name in [(folder.folders.pop(name), new) for name, new in used.items()]:
            folder.absorb(Folder(folders={new_name: split}) if new_name else split)
        if len(folder.folders) == 1 and _PICTURES.fullmatch(next(iter(folder.folders))):
            folder.absorb(folder.folders.popitem()[1])

    def take_from_classes(self, top: Folder) -> None:
        """Dissolves a class's only split, where other classes had that split and more."""
        for folder in top.walk():
            if len(folder.folders) == 1 and next(iter(folder.folders)) in self.used:
                folder.absorb(folder.folders.popitem()[1])


def _choose(parent: Folder) -> tuple[dict[str, str], list[str]]:
    """Returns the sub-folders to dissolve, each with any class that it names, and to drop."""
    folders = parent.folders
    parsed = {name: found for name in folders if (found := _parse(name))}
    # "steam train" is a class, unless there is a "steam test" too.
    roles_of = Counter(rest for _, rest in set(parsed.values()))
    roles = {name: role for name, (role, rest) in parsed.items() if not rest or roles_of[rest] > 1}
    if roles.keys() == folders.keys() and _holds_the_examples(parent, roles):
        return {}, list(folders)
    if not roles or len(folders) < 2:
        return {}, []
    best = min(roles.values())
    first = [name for name, role in roles.items() if role == best]
    rest = [name for name in folders if roles.get(name) != best]
    plain = [name for name in folders if name not in roles]
    classes = {name: _classes_in(folder) for name, folder in folders.items()}
    learnt = set().union(*(classes[name] for name in first))
    several_roles = len(set(roles.values())) > 1

    if not plain and (several_roles or learnt):
        if len({parsed[name][1] for name in first} - {""}) > 1:  # cat_train, cat_test, dog_train
            return {name: parsed[name][1] for name in first}, rest
        # Few-shot data sets split by class, so their splits do not compete.
        new = (n for n in rest if learnt and _are_other_classes(classes[n], learnt))
        used = dict.fromkeys([*first, *new], "")
        return used, [name for name in rest if name not in used]
    if best == _TRAINING and len(learnt) > 1:
        # Otherwise it may be a vehicle, with sub-folders, among other classes.
        unrelated = [name for name in plain if not classes[name] & learnt]
        if several_roles or not unrelated or (len(unrelated) == 1 and not classes[unrelated[0]]):
            return dict.fromkeys(first, ""), rest
    # The classes are not in a split: cat, dog and test/cat; or pets/cat, pets/dog and test.
    names = set(map(likeness, plain)).union(*(classes[name] for name in plain))
    wrapped = len(plain) == 1 and len(classes[plain[0]]) > 1
    return {}, [
        name
        for name, role in roles.items()
        if classes[name] & names
        or (role != _TRAINING and not classes[name] and (wrapped or _is_no_class(name, plain)))
    ]


def _holds_the_examples(parent: Folder, roles: dict[str, int]) -> bool:
    """Returns whether the folder itself has the examples: cat/1.png beside cat/test/2.png."""
    return _TRAINING not in roles.values() and all(
        not split.folders and len(split.pictures) <= len(parent.pictures)
        for split in parent.folders.values()
    )


def _are_other_classes(names: set[str], learnt: set[str]) -> bool:
    """Returns whether these are new classes, rather than numbered batches of pictures."""
    stems = set(map(unnumbered, names))
    batches = len(stems) == 1 and stems.isdisjoint(map(unnumbered, learnt))
    return len(names) > 1 and names.isdisjoint(learnt) and not batches


def _is_no_class(split: str, classes: list[str]) -> bool:
    """Returns whether a name such as "test_images" is a split's. A bare "test" may be a class."""
    found = re.search(rf"{_FILLER}$|^unlabell?ed$", split, re.I)
    return found is not None and not any(found[0].lower() in name.lower() for name in classes)


def _classes_in(folder: Folder) -> set[str]:
    names = [leaf.name for leaf in folder.leaves()] or labels_in_names(folder.pictures).values()
    return set(map(likeness, names))


def without_class(split: str, classes: Collection[str]) -> str:
    """Returns "test" for cat_test and dog_test, which are two parts of one split."""
    _, rest = _parse(split) or (None, "")
    if not rest or likeness(rest) not in map(likeness, classes):
        return split
    return re.sub("[ ._-]*".join(map(re.escape, rest.split())), "", split, count=1).strip(" ._-")


def likeness(name: str) -> str:
    """Returns what cat, Cats and test_cat have in common, as splits may spell a class apart."""
    _, rest = _parse(name) or (None, "")
    return re.sub(r"[ ._-]|s$", "", (rest or name).casefold())


def _parse(name: str) -> tuple[int, str] | None:
    """Returns the role that a split of this name would have, and what else the name says."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", name)
    lowered = "".join(letter.lower()[0] for letter in spaced)  # the same length, even for İ
    for role, word in enumerate(_SPLIT_WORDS):
        if found := word.search(lowered):
            rest = " ".join(f"{spaced[: found.start()]} {spaced[found.end() :]}".split())
            return role, "" if re.fullmatch(rf"(?:{_FILLER}|[\d ])*", rest, re.I) else rest
    return None
