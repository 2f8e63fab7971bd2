"""A set of classes for each kind of picture that people bring, to measure `auto` on.

Clip art, flags and icons come from their makers' packages, by `npm pack`, and are not kept in the
project: OpenMoji (CC BY-SA 4.0), flag-icons, circle-flags, country-flag-icons, Tabler, Phosphor
and Bootstrap Icons (MIT), Lucide (ISC), and Material Icons (Apache 2.0). Every set has a "val"
half, to choose settings on, and a "test" half.
"""

import json
import subprocess
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pooch
from PIL import Image
from resvg_py import svg_to_bytes
from sklearn.datasets import load_digits

from benchmarks.serving import Server, chromium_page
from demo.lessons.registry import NAMES as LESSONS
from protonet.data.dataset import Dataset
from protonet.data.public import omniglot, photos, quickdraw
from protonet.experiments.simulated.sets import coloured, redrawn, sketched
from protonet.images.inputs import as_source
from protonet.images.picture import encode

CACHE = pooch.os_cache("protonet") / "benchmarks"
CLASSES, EXAMPLES = 16, 10

Rng = np.random.Generator


def _dataset(classes: dict[str, Iterable[bytes]]) -> Dataset:
    return Dataset({name: list(map(as_source, files)) for name, files in classes.items()})


def _half(names: Iterable[str], split: str) -> list[str]:
    shuffled = np.random.default_rng(0).permutation(sorted(names)).tolist()
    return shuffled[split == "test" :: 2][:CLASSES]


@cache
def _package(name: str) -> dict[str, bytes]:
    """Its SVG and JSON files, by path."""
    folder = CACHE / name.replace("/", "-")
    if not any(folder.glob("*.tgz")):
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", name], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        return {
            member.name.partition("/")[2]: file.read()
            for member in archive
            if member.name.endswith((".svg", ".json")) and (file := archive.extractfile(member))
        }


def _rendered(svg: bytes, rng: Rng) -> bytes:
    """At any size, on a transparent ground."""
    return bytes(svg_to_bytes(svg.decode(), width=int(rng.choice([48, 72, 128, 256, 400]))))


def _by_name(
    split: str, places: Sequence[tuple[str, str]], names: Iterable[str], fewest: int
) -> Dataset:
    """A class for each name, with a picture from every (package, path) that has the name."""
    found = {
        name: [
            svg
            for package, path in places
            if (svg := _package(package).get(path.format(name, name.upper())))
        ]
        for name in names
    }
    rng = np.random.default_rng(0)
    chosen = _half((name for name, svgs in found.items() if len(svgs) >= fewest), split)
    return _dataset({name: [_rendered(svg, rng) for svg in found[name]] for name in chosen})


def _stems(package: str, folder: str) -> list[str]:
    return [Path(path).stem for path in _package(package) if Path(path).parent == Path(folder)]


def flags(split: str) -> Dataset:
    places = [
        ("flag-icons@7.6.0", "flags/4x3/{0}.svg"),
        ("flag-icons@7.6.0", "flags/1x1/{0}.svg"),
        ("circle-flags@2.8.3", "flags/{0}.svg"),
        ("country-flag-icons@1.6.20", "3x2/{1}.svg"),
        ("country-flag-icons@1.6.20", "1x1/{1}.svg"),
    ]
    return _by_name(split, places, _stems("flag-icons@7.6.0", "flags/4x3"), fewest=5)


def icons(split: str) -> Dataset:
    places = [
        ("lucide-static@1.94.0", "icons/{0}.svg"),
        ("@tabler/icons@3.60.0", "icons/outline/{0}.svg"),
        ("@tabler/icons@3.60.0", "icons/filled/{0}.svg"),
        ("@phosphor-icons/core@2.1.1", "assets/regular/{0}.svg"),
        ("@phosphor-icons/core@2.1.1", "assets/fill/{0}-fill.svg"),
        ("bootstrap-icons@1.13.2", "icons/{0}.svg"),
        ("bootstrap-icons@1.13.2", "icons/{0}-fill.svg"),
        ("@material-design-icons/svg@0.14.15", "filled/{0}.svg"),
    ]
    return _by_name(split, places, _stems("lucide-static@1.94.0", "icons"), fewest=7)


def _openmoji(split: str, version: str) -> Dataset:
    """A class is one of Unicode's subgroups, such as birds or tools."""
    files, groups = _package("openmoji@17.0.0"), defaultdict(list)
    for entry in json.loads(files["data/openmoji.json"]):
        if not entry["skintone"] and not entry["group"].startswith(("extras", "flags")):
            groups[entry["subgroups"]].append(files[f"{version}/svg/{entry['hexcode']}.svg"])
    rng = np.random.default_rng(0)
    chosen = _half((name for name, svgs in groups.items() if len(svgs) >= EXAMPLES), split)
    return _dataset({n: [_rendered(svg, rng) for svg in groups[n][:EXAMPLES]] for n in chosen})


def tiny_digits(split: str) -> Dataset:
    """scikit-learn's, of 8 by 8 pixels."""
    digits = load_digits()
    pixels = (digits.images * 255 / 16).astype(np.uint8)
    return _dataset(
        {
            str(digit): [encode(Image.fromarray(p)) for p in pixels[digits.target == digit][:160:5]]
            for digit in range(split == "test", 10, 2)
        }
    )


def screenshots(split: str) -> Dataset:
    """This project's own pages, in several windows, themes and languages."""
    pages = ["playground", "classroom", *(f"lessons/{name}" for name in LESSONS)]
    windows = [(1366, 768), (1920, 1080), (1100, 800)]
    folder = CACHE / "screenshots"
    if not folder.is_dir():
        with TemporaryDirectory() as scratch, Server(Path(scratch)) as app, chromium_page() as page:
            page.set_default_timeout(120_000)
            for theme, language in product(("light", "dark"), ("en", "zh")):
                page.goto(start := f"{app.url}/?lang={language}&__theme={theme}")
                page.wait_for_selector(".page.ready")
                for address, (width, height) in product(pages, windows):
                    page.goto(f"{start}#{address}")
                    page.set_viewport_size({"width": width, "height": height})
                    page.wait_for_function("!document.querySelector('article [aria-busy=true]')")
                    page.wait_for_timeout(500)
                    name = f"{theme}-{language}-{width}.png"
                    page.screenshot(path=folder / Path(address).name / name)
    names = _half((path.name for path in folder.iterdir()), split)
    return _dataset({n: map(Path.read_bytes, sorted((folder / n).iterdir())) for n in names})


def _doodles(split: str) -> Dataset:
    return quickdraw.load(split).sample(CLASSES, EXAMPLES)


SETS: dict[str, Callable[[str], Dataset]] = {
    "doodles, as files": lambda split: redrawn(_doodles(split), lambda s, _: s.open().image),
    "characters": lambda split: omniglot.load(split).sample(CLASSES, EXAMPLES),
    "filled sketches": lambda split: coloured(_doodles(split)),
    "detailed sketches": lambda split: sketched(photos.load_objects(split)),
    "line art": lambda split: _openmoji(split, "black"),
    "tiny digits": tiny_digits,
    "clip art": lambda split: _openmoji(split, "color"),
    "flags": flags,
    "icons": icons,
    "screenshots": screenshots,
    "objects": photos.load_objects,
    "rubbish on a board": photos.load_rubbish,
    "groceries": lambda split: photos.load_grocery(split).sample(CLASSES, EXAMPLES),
}
