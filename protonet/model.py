"""`protonet.fit`, and the model that it gives: the commands' work, from Python."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from protonet import limits
from protonet.classifier.prototypes import Prediction
from protonet.classifier.task import EncoderLike, Task
from protonet.data.given import Pictures, SupportLike, class_name, read_queries, read_support
from protonet.encoders.encoder import Encoder
from protonet.errors import InputError, Message, indented
from protonet.images.inputs import PictureLike, as_source
from protonet.images.picture import Picture, Source
from protonet.method import check_metric
from protonet.writing import check_outputs, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def fit(
    support: SupportLike,
    encoder: EncoderLike | None = None,
    *,
    normalise: bool | None = None,
    unscaled: bool | None = None,
    strictness: float | None = None,
) -> "Model":
    """Embeds a few examples of each class, and takes their means. Nothing is trained.

    `support` is a folder with a sub-folder per class, a zip of one, a project file, a named set,
    or a dictionary such as {"cat": [pictures], "dog": [pictures]}.
    """
    dataset = read_support(support)
    task = Task.fit(dataset, encoder, normalise=normalise, unscaled=unscaled, strictness=strictness)
    if task.skipped:
        left_out = Message("left_out", count=len(task.skipped), skipped=indented(task.skipped))
        warnings.warn(left_out, stacklevel=2)
    keys = {class_name(key): key for key in support} if isinstance(support, Mapping) else {}
    paths = [
        os.fspath(given) for given in (support, encoder) if isinstance(given, str | os.PathLike)
    ]
    classes = [keys.get(name, name) for name in task.classes]
    return Model(classes, task, dataset.styles, [*paths, *dataset.files])


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Each class's prototype. Its methods take one picture, several, or a folder of them."""

    classes: list[Any]
    """The classes' names, or the keys of the dictionary that they came from."""
    _task: Task
    _styles: dict[str, int]
    _inputs: list[str]
    """The files that it was made from, which `export` must not replace."""

    @property
    def encoder(self) -> Encoder:
        return self._task.encoder

    def predict(self, pictures: Pictures, metric: str = "euclidean") -> list[Any]:
        """Returns each picture's nearest class, even where the verdict is "none of these"."""
        check_metric(metric)
        predictions = self._predictions(pictures)
        return [self.classes[int(found.verdicts[metric].winners)] for found in predictions]

    def classify(self, pictures: Pictures) -> dict[str, Any]:
        """Returns both verdicts for each picture, as `protonet classify --json` prints them."""
        return self._task.report(read_queries(pictures))

    def plot_map(self, queries: Pictures = ()) -> "Figure":
        """Draws the t-SNE map of the examples and prototypes, with a ring for each query."""
        from protonet.explain.figures import Legend, standalone  # matplotlib is slow to import
        from protonet.explain.task_map import draw_map

        limits.MAP_EXAMPLES.check(len(self._task.sources), Message("the_model"))
        legend = Legend.of(self._task.classes, self._styles)
        _, figure = draw_map(self._task, legend, self._predictions(queries))
        return standalone(figure)

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Writes one ONNX file that needs only onnxruntime, as `protonet export` does."""
        from protonet.classifier.onnx_export import export_classifier  # so is onnx

        path, task = Path(path), self._task
        check_outputs([path], self._inputs)
        write_atomically(path, export_classifier(task.encoder, task.support, task.classes))
        return path

    def _predictions(self, pictures: Pictures) -> list[Prediction]:
        embeddings = []
        for found in self.encoder.try_embed(read_queries(pictures)):
            if isinstance(found, Message):
                raise InputError(found.code, **found.values)
            embeddings.append(found)
        return self._task.support.predict(embeddings)

    def __repr__(self) -> str:
        shots = dict(zip(self.classes, self._task.support.shots, strict=True))
        return f"Model(examples={shots}, encoder={self.encoder.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle keeps the examples' thumbnails for the map, so that it needs no files."""
        sources = [
            Source(source.name, partial(Picture, source.name, source.open().thumbnail()))
            for source in self._task.sources
        ]
        return vars(self) | {"_task": replace(self._task, sources=sources)}


def open_picture(picture: PictureLike) -> Image.Image:
    """Returns a picture as the library reads it: upright, opaque and of modest size."""
    return as_source(picture).open().image
