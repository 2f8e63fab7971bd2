"""How often an exported classifier gives the page's answers.

python -m benchmarks.exporting [SPLIT [ROW ...]]     # test, or val to tune on
"""

import io
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import onnxruntime
from PIL import Image

from benchmarks.forms import FORMS
from protonet.classifier.onnx_export import export_classifier
from protonet.classifier.task import Task
from protonet.data.dataset import Dataset
from protonet.data.public import omniglot, photos, quickdraw
from protonet.encoders.encoder import Embedding
from protonet.images.picture import Picture, Source, encode
from protonet.images.stored_copy import stored_copy
from protonet.limits import MB

WAY, SHOT = 20, 5

Query = tuple[Image.Image, Picture]
"""The pixels that a program would give the file, and what the page makes of the same picture."""


def uploaded(file: bytes) -> Query:
    """The page judges the copy that it stores, which for a large photo is a new JPEG."""
    copy = stored_copy(Picture.from_bytes(file, "query"), file)
    return Image.open(io.BytesIO(file)), Picture.from_bytes(copy, "query")


def as_it_is(source: Source, _rng: np.random.Generator) -> Query:
    return uploaded(source.read()) if source.read else (source.open().image, source.open())


def enlarged(source: Source, _rng: np.random.Generator) -> Query:
    return uploaded(encode(source.open().image.resize((1600, 1200)), "JPEG", quality=90))


def in_forms(names: list[str], source: Source, rng: np.random.Generator) -> Query:
    return uploaded(FORMS[names[rng.integers(len(names))]](source.strokes or [], rng))


def objects(_split: str) -> Dataset:
    """Takes both splits, as one has too few pictures. No choice was made on either."""
    return Dataset(photos.load_objects("val").classes | photos.load_objects("test").classes)


_FORMS = list(FORMS)
_CLEAN, _PHOTOGRAPHED = (
    _FORMS[: _FORMS.index("transparent")],
    _FORMS[_FORMS.index("pen on paper") :],
)
ROWS: dict[str, tuple[str, Callable[[str], Dataset], Callable[..., Query], int]] = {
    "groceries": ("photo", photos.load_grocery, as_it_is, 15),
    "objects": ("photo", objects, as_it_is, 9),
    "large photos": ("photo", photos.load_grocery, enlarged, 10),
    "doodles": ("drawing", quickdraw.load, as_it_is, 15),
    "characters": ("drawing", omniglot.load, as_it_is, 15),
    "other pens and pages": ("drawing", quickdraw.load, partial(in_forms, _CLEAN), 10),
    "photographed paper": ("drawing", quickdraw.load, partial(in_forms, _PHOTOGRAPHED), 5),
    "doodles, photo": ("photo", quickdraw.load, as_it_is, 10),
    "doodles, paper": ("paper", quickdraw.load, as_it_is, 10),
    "groceries, resnet18": ("resnet18", photos.load_grocery, as_it_is, 5),
    "groceries, pixels": ("pixels", photos.load_grocery, as_it_is, 5),
}
"""The encoder, the set, the form of its queries, and the most queries a class."""


def measure(row: str, split: str) -> str:
    name, load, form, queries = ROWS[row]
    data = load(split).sample(WAY, SHOT + queries)
    task = Task.fit(data.sample(WAY, SHOT), name)
    file = export_classifier(task.encoder, task.support, task.classes)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, rng, same = onnxruntime.InferenceSession(file, options), np.random.default_rng(0), []
    for label, sources in enumerate(data.classes.values()):
        five = slice(label - label % 5, label - label % 5 + 5)
        for image, picture in (form(source, rng) for source in sources[SHOT:]):
            *ours, unfamiliar = session.run(None, {"image": np.asarray(image.convert("RGB"))})
            [page] = task.support.predict([Embedding(task.encoder.vector(picture), picture.kind)])
            pages = [page.verdicts[m].probabilities[0].numpy() for m in ("euclidean", "cosine")]
            pairs = [*zip(ours, pages, strict=True), (ours[0][five], pages[0][five])]
            same.append(
                [*(a.argmax() == b.argmax() for a, b in pairs), unfamiliar == page.unfamiliar]
            )
    cells = [row.partition(",")[0], f"`{name}`", str(len(same))]
    cells += [f"{share:.1%}" for share in np.mean(same, axis=0)]
    return f"| {' | '.join(cells)} | {len(file) / MB:.1f} |"


def main(split: str = "test", *rows: str) -> None:
    print("| pictures | encoder | queries | Euclidean | cosine | among 5 | none of these | MB |")
    print("| --- " * 8 + "|")
    for row in rows or ROWS:
        print(measure(row, split), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
