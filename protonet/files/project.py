"""The project file: a zip with a folder of pictures per class, and project.json.

docs/formats.md describes it. A change to `Manifest` that an older release would misread
needs a new VERSION, a migration here, and a sample in tests/samples.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from protonet import limits
from protonet.errors import InputError, check_version, first_problem
from protonet.files.collection import Collection, name_key
from protonet.files.layout import is_litter, split_path
from protonet.files.tree import Tree
from protonet.pictures.picture import Source, encode
from protonet.pictures.strokes import CheckedStrokes
from protonet.settings import Settings

MANIFEST = "project.json"
VERSION = 1

ClassName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME.most)
]
Style = Annotated[int, Field(ge=0, lt=1000)]


class _Header(BaseModel):
    format: Literal["protonet-project"]
    version: Annotated[int, Field(ge=1)]


class _Entry(BaseModel):
    file: str
    strokes: CheckedStrokes | None = None


class _Class(BaseModel):
    name: ClassName
    folder: str
    style: Style | None = None
    examples: list[_Entry]


class Manifest(_Header):
    classes: Annotated[list[_Class], Field(max_length=limits.CLASSES.most)]
    query: _Entry | None = None
    settings: Settings = Settings()
    credit: str = ""


def find_manifest(paths: Iterable[str]) -> str | None:
    """Its path, also in a project that was unzipped and zipped again with a wrapper."""
    found = [
        path for path in paths if not is_litter(parts := split_path(path)) and parts[-1] == MANIFEST
    ]
    return min(found, key=len, default=None)


def read_project(tree: Tree, manifest_path: str) -> Collection:
    manifest = _read_manifest(
        tree[manifest_path].read(limits.MANIFEST_BYTES), tree[manifest_path].name
    )
    top = split_path(manifest_path)[:-1]
    collection = Collection(credit=manifest.credit, settings=manifest.settings)
    unlisted = {}
    for path, file in tree.items():
        if path == manifest_path or is_litter(parts := split_path(path)):
            continue
        if parts[: len(top)] == top:
            unlisted[parts[len(top) :]] = file.source()
        else:
            collection.skipped.append(f"{file.name}: outside the project in {'/'.join(top)}")

    def take(entry: _Entry) -> list[Source]:
        source = unlisted.pop(split_path(entry.file), None)
        if source is None:
            collection.skipped.append(f"{entry.file}: listed in {MANIFEST} but missing")
            return []
        return [Source.of_strokes(source.name, entry.strokes) if entry.strokes else source]

    names = {}
    for entry in manifest.classes:
        name = collection.add(entry.name, [s for example in entry.examples for s in take(example)])
        names[split_path(entry.folder)] = name
        if entry.style is not None:
            collection.styles[name] = entry.style
    collection.query = next(iter(take(manifest.query)), None) if manifest.query else None
    # Pictures and folders that someone added by hand count too.
    for parts, source in sorted(unlisted.items()):
        if len(parts) > 1:
            collection.add(names.get(parts[:1], parts[0]), [source])
        else:
            collection.skipped.append(f"{source.name}: not in a class's folder")
    return collection


def _read_manifest(text: bytes, name: str) -> Manifest:
    text = text.removeprefix(b"\xef\xbb\xbf")
    limits.check_json(text, name)
    try:
        check_version(_Header.model_validate_json(text).version, VERSION, name)
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{name}: {first_problem(error)}") from None


def write_project(collection: Collection) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:

        def store(source: Source, stem: str) -> _Entry:
            data = source.read() if source.read else encode(source.open().image)
            suffix = "jpg" if data.startswith(b"\xff\xd8") else "png"
            archive.writestr(f"{stem}.{suffix}", data)
            return _Entry.model_validate({"file": f"{stem}.{suffix}", "strokes": source.strokes})

        folder_for = _folder_namer()
        classes = []
        for name, sources in collection.classes.items():
            folder = folder_for(name)
            examples = [store(s, f"{folder}/{number:03}") for number, s in enumerate(sources, 1)]
            style = collection.styles.get(name)
            classes.append(_Class(name=name, folder=folder, style=style, examples=examples))
        manifest = Manifest(
            format="protonet-project",
            version=VERSION,
            classes=classes,
            query=store(collection.query, "query") if collection.query else None,
            settings=collection.settings or Settings(),
            credit=collection.credit,
        )
        text = manifest.model_dump_json(exclude_none=True).encode()
        limits.MANIFEST_BYTES.check(len(text), "the project")
        limits.check_json(text, "the project")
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
        while name_key(folder) in taken:
            number += 1
            folder = f"{stem} {number}"
        taken.add(name_key(folder))
        return folder

    return folder_for
