"""The project file: a zip with a folder of pictures per class, and project.json.

docs/formats.md describes it. A change to `Manifest` that an older release would misread
needs a new VERSION, a migration here, and a sample in tests/samples.
"""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Annotated, Final, Literal

from pydantic import BaseModel, Field, NonNegativeInt, StringConstraints, ValidationError

from protonet import limits
from protonet.data.dataset import Dataset, stored_names
from protonet.data.folders.names import is_undecoded, split_path
from protonet.data.folders.tree import File, Tree
from protonet.data.settings import Settings
from protonet.errors import InputError, Message, check_version, first_problem
from protonet.images.picture import Source, encode
from protonet.images.strokes import CheckedStrokes

MANIFEST = "project.json"
FORMAT: Final = "protonet-project"
VERSION = 2

ClassName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME.most)
]
StyleIndex = Annotated[int, Field(ge=0, lt=1000)]
Place = tuple[NonNegativeInt, NonNegativeInt]
"""The index of an example's class, and its own index in that class."""


class _Header(BaseModel):
    format: Literal["protonet-project"]
    version: Annotated[int, Field(ge=1)]


class _Entry(BaseModel):
    file: str
    strokes: CheckedStrokes | None = None


class _Class(BaseModel):
    name: ClassName
    folder: str
    style: StyleIndex | None = None
    examples: list[_Entry]


class Manifest(_Header):
    classes: Annotated[list[_Class], Field(max_length=limits.CLASSES.most)]
    query: _Entry | None = None
    held_out: Place | None = None
    settings: Settings = Settings()
    credit: str = ""


def is_manifest(path: str) -> bool:
    return split_path(path)[-1] == MANIFEST


def find_manifest(tree: Tree) -> str | None:
    """Its path, also below a wrapper folder. Other tools have a project.json too."""
    for path in sorted(filter(is_manifest, tree.files), key=len):
        if FORMAT.encode() in tree.files[path].read(limits.MANIFEST_BYTES):
            return path
    return None


def read_project(tree: Tree, manifest_path: str) -> Dataset:
    manifest = _read_manifest(tree.files[manifest_path])
    top = split_path(manifest_path)[:-1]
    dataset = Dataset({}, list(tree.skipped), manifest.credit, settings=manifest.settings)
    unlisted = {}
    for path, file in tree.files.items():
        parts = split_path(path)
        if parts[: len(top)] != top:
            dataset.skipped.append(Message("outside_project", name=file.name, folder="/".join(top)))
        elif path != manifest_path:
            unlisted[parts[len(top) :]] = file.source()

    def take(entry: _Entry) -> Source | None:
        source = unlisted.pop(split_path(entry.file), None)
        if source is None:
            dataset.skipped.append(
                Message("listed_but_missing", name=entry.file, manifest=MANIFEST)
            )
        return Source.of_strokes(source.name, entry.strokes) if source and entry.strokes else source

    class_of, names = stored_names(manifest.version), {}
    listed = [list(map(take, entry.examples)) for entry in manifest.classes]
    for entry, examples in zip(manifest.classes, listed, strict=True):
        name = dataset.add(class_of(entry.name), list(filter(None, examples)))
        names[split_path(entry.folder)] = name
        if entry.style is not None:
            dataset.styles[name] = entry.style
    dataset.query = take(manifest.query) if manifest.query else None
    if manifest.held_out:
        dataset.hold_out(listed, manifest.held_out)
    # Pictures and folders that someone added by hand count too.
    for parts, source in unlisted.items():
        if len(parts) == 1:
            dataset.skipped.append(Message("loose_in_project", name=source.name))
        elif is_undecoded(parts[0]):
            dataset.skipped.append(Message("class_name_not_utf8", name=source.name))
        else:
            dataset.add(names.get(parts[:1]) or class_of(parts[0]), [source])
    return dataset


def _read_manifest(file: File) -> Manifest:
    text = file.read(limits.MANIFEST_BYTES).removeprefix(b"\xef\xbb\xbf")
    limits.check_json(text, file.name)
    try:
        check_version(_Header.model_validate_json(text).version, VERSION, file.name)
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise InputError("problem_with", name=file.name, problem=first_problem(error)) from None


def write_project(dataset: Dataset) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:

        def store(source: Source, stem: str) -> _Entry:
            data = source.read() if source.read else encode(source.open().image)
            suffix = "jpg" if data.startswith(b"\xff\xd8") else "png"
            archive.writestr(f"{stem}.{suffix}", data)
            return _Entry.model_validate({"file": f"{stem}.{suffix}", "strokes": source.strokes})

        folder_for = _folder_namer()
        classes = []
        for name, sources in dataset.classes.items():
            folder = folder_for(name)
            examples = [store(s, f"{folder}/{number:03}") for number, s in enumerate(sources, 1)]
            style = dataset.styles.get(name)
            classes.append(_Class(name=name, folder=folder, style=style, examples=examples))
        place = dataset.held_out_place()
        manifest = Manifest(
            format=FORMAT,
            version=VERSION,
            classes=classes,
            query=store(dataset.query, "query") if dataset.query and not place else None,
            held_out=place,
            settings=dataset.settings or Settings(),
            credit=dataset.credit,
        )
        text = manifest.model_dump_json(exclude_none=True).encode()
        limits.MANIFEST_BYTES.check(len(text), Message("the_project"))
        limits.check_json(text, Message("the_project"))
        archive.writestr(MANIFEST, text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _folder_namer() -> Callable[[str], str]:
    """Folder names that are distinct, and harmless on every system, whatever a class is called."""
    taken = {
        "con",
        "prn",
        "aux",
        "nul",
        *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
    }

    def folder_for(name: str) -> str:
        stem = re.sub(r"[^\w -]+", "_", name)[:60].strip(" _") or "class"
        folder, number = stem, 1
        while folder.casefold() in taken:
            number += 1
            folder = f"{stem} {number}"
        taken.add(folder.casefold())
        return folder

    return folder_for
