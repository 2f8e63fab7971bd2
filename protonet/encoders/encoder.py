"""The paper's f, which turns a picture into a vector."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import torch
from torch import Tensor, nn

from protonet.encoders.calibration import Calibration, ShotCalibration
from protonet.encoders.loading import map_pictures
from protonet.encoders.transforms import Transform
from protonet.errors import InputError, Message
from protonet.images.inputs import PictureLike, as_source, is_one_picture
from protonet.images.kind import Kind
from protonet.images.picture import Picture, Source
from protonet.method import check_metric
from protonet.progress import progress_bar

if TYPE_CHECKING:
    from sklearn.utils import Tags


@dataclass(frozen=True)
class Embedding:
    """All that a verdict needs to know of a picture."""

    vector: np.ndarray
    kind: Kind


def stack(embeddings: Iterable[Embedding]) -> Tensor:
    """Returns their vectors.  (N, D)"""
    return torch.from_numpy(np.stack([embedding.vector for embedding in embeddings]))


@dataclass(eq=False, repr=False)  # not frozen, as a pipeline sets attributes on its steps
class Encoder:
    """Turns pictures into vectors. It is also a scikit-learn transformer with nothing to fit."""

    to_tensor: Transform
    network: Callable[[Tensor], Tensor]
    """Embeds one transformed picture, without gradients.  (1, C, H, W) -> (1, D)"""
    module: Callable[[], nn.Module]
    """Builds the same network as a new torch module in float32, which can be trained."""
    name: str = ""
    calibration: Calibration = field(default_factory=dict)
    drawing_network: Callable[[Tensor], Tensor] | None = None
    """Takes the place of an int8 `network` for drawings, on which int8 costs too much accuracy."""
    patch_network: Callable[[Tensor], Sequence[Tensor]] | None = None
    """Gives the outputs of `with_patches`. Its `to_tensor` must be `colours_with_margins`."""
    calibrated: bool = True
    """Whether `calibration` was fitted on validation classes. If not, it is an estimate."""

    def embed(self, pictures: Iterable[PictureLike]) -> Tensor:
        """Takes paths, bytes, open files, PIL images or arrays.  -> (N, D)"""
        return _stacked(self.vector, pictures)

    def preprocess(self, pictures: Iterable[PictureLike]) -> Tensor:
        """Returns the pictures as `module()` takes them.  -> (N, C, H, W)"""
        return _stacked(lambda picture: self.to_tensor(picture).numpy(), pictures)

    def try_embed(self, sources: Sequence[Source]) -> list[Embedding | Message]:
        """Returns each picture's embedding, or the reason that it has none."""
        outcomes = map_pictures(
            lambda picture: Embedding(self.vector(picture), picture.kind), sources
        )
        bar = progress_bar(outcomes, "embedding", total=len(sources), unit=" pictures")
        return [found.message if isinstance(found, InputError) else found for found in bar]

    def vector(self, picture: Picture, image: Tensor | None = None) -> np.ndarray:
        """Embeds one picture. `image` is its `to_tensor`, if the caller already has that."""
        network = self.network
        if self.drawing_network and picture.kind == "drawing":
            network = self.drawing_network
        return network((self.to_tensor(picture) if image is None else image)[None])[0].numpy()

    def temperature(
        self,
        metric: str,
        shots: int | Sequence[int],
        normalise: bool = False,
        kind: Kind | None = None,
    ) -> float:
        """Suits a task of typical spread. `shots` is one number, or one for each class."""
        check_metric(metric)
        return self.calibration_for(normalise, kind).temperature(metric, shots)

    def calibration_for(self, normalise: bool = False, kind: Kind | None = None) -> ShotCalibration:
        """Returns the values for this kind of picture, or else for the encoder's own kind."""
        own = next(iter(self.calibration.values()))
        fitted = self.calibration.get(kind, own) if kind else own
        return fitted.normalised if normalise else fitted.raw

    def __repr__(self) -> str:
        return f"Encoder({self.name!r})"

    # The rest is scikit-learn's protocol. Inheriting it would add a second to every command.

    def fit(self, X: Iterable[PictureLike], y: object = None) -> Self:
        return self

    def transform(self, X: Iterable[PictureLike]) -> np.ndarray:
        """Is `embed`, as an array.  -> (N, D)"""
        return self.embed(X).numpy()

    def fit_transform(self, X: Iterable[PictureLike], y: object = None) -> np.ndarray:
        return self.transform(X)

    def get_params(self, deep: bool = True) -> dict[str, object]:
        return {}

    def set_params(self) -> Self:
        return self

    def __sklearn_clone__(self) -> Self:
        return replace(self)  # the copy shares the network

    def __sklearn_tags__(self) -> "Tags":
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(two_d_array=False, string=True),
            requires_fit=False,
        )


def _stacked(function: Callable[[Picture], np.ndarray], pictures: Iterable[PictureLike]) -> Tensor:
    if is_one_picture(pictures):
        raise InputError("embed_needs_list")
    sources, rows = map(as_source, pictures), []
    for row in map_pictures(function, list(sources) if isinstance(pictures, Sequence) else sources):
        if isinstance(row, InputError):
            raise row
        rows.append(row)
    return torch.from_numpy(np.stack(rows)) if rows else torch.empty(0, 0)
