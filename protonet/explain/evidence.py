"""What in a picture speaks for the winner, and what for its rival.

A small network is simply run again with each part of the picture erased. A pretrained one is too
slow for that, so one run says what each patch gives to the embedding.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.cluster.vq import kmeans, vq
from torch import Tensor

from protonet.encoders.encoder import Encoder
from protonet.encoders.transforms import subject_to_cut_out
from protonet.errors import InputError
from protonet.explain.margin import Margin
from protonet.images.decoding import crop_of
from protonet.images.erasing import Eraser
from protonet.images.framing import square_box
from protonet.images.ink import Box
from protonet.images.picture import Picture
from protonet.method import unit_length

Grid = NDArray[np.floating[Any]]

CELLS = 64
"""Evidence has this many rows and columns."""
_PARTS = 16
_LIKENESS = 8  # the higher, the more alike two patches must be to share their evidence
_SMALL_SIDE = 200  # no small network sees more pixels than these
_MOST_CELLS = 256


@dataclass(frozen=True)
class Evidence:
    values: Grid
    """(CELLS, CELLS), from -1 for the rival to 1 for the winner. Bare ground is 0."""
    box: Box
    """The pixels of `picture.image` that they cover. It may reach beyond the picture."""

    def over_original(self, image: Image.Image) -> Grid:
        """Lays the values evenly over the whole picture, as it was before any cropping."""
        crop = np.reshape(crop_of(image), (2, 2))
        size = image.size / (crop[1] - crop[0])
        corners = np.reshape(self.box, (2, 2)) + crop[0] * size
        cell = max((corners[1] - corners[0]).max() / CELLS, size.max() / _MOST_CELLS)
        shape = np.maximum(size / cell, 1).round()
        low, high = (corners * shape / size).round().astype(int)
        inner = Image.fromarray(self.values.astype(np.float32))
        whole = Image.new("F", tuple(shape.astype(int)))
        whole.paste(inner.resize(tuple(np.maximum(high - low, 1)), Image.Resampling.BOX), (*low,))
        return np.asarray(whole)


def find_evidence(encoder: Encoder, eraser: Eraser, margin: Margin) -> Evidence:
    picture = eraser.picture
    subject = subject_to_cut_out(picture) if encoder.patch_network else picture.subject()
    box = square_box(subject) if subject else (0, 0, *picture.image.size)
    marked = cells_of(eraser.marks, box) > 0
    if not marked.any():
        return Evidence(np.zeros(marked.shape), box)
    if encoder.patch_network:
        _, features, shares = encoder.patch_network(encoder.to_tensor(picture)[None])
        values = _by_patches(features, shares, margin)
    else:
        values = _by_erasing(encoder, eraser, box, marked, margin)
    values = np.where(marked, values, 0)
    return Evidence(values / (np.abs(values).max() or 1), box)


def cells_of(image: Image.Image, box: Box) -> Grid:
    """Returns a grey image's mean in each cell."""
    grey = image.crop(box).convert("F")
    return np.asarray(grey.resize((CELLS, CELLS), Image.Resampling.BOX))


def mask_of(cells: NDArray[np.bool_], box: Box, size: tuple[int, int]) -> Image.Image:
    """Returns an image of this size that is white over the chosen cells."""
    left, top, right, bottom = box
    small, mask = Image.fromarray(cells.astype(np.uint8) * 255), Image.new("L", size)
    mask.paste(small.resize((right - left, bottom - top), Image.Resampling.NEAREST), (left, top))
    return mask


def split_into_parts(marked: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Groups the marked cells into compact parts, and returns each cell's nearest part."""
    points = np.argwhere(marked).astype(float)
    # Each seed is as far as can be from the others, so that a lone mark gets a part of its own.
    seeds, gaps = [], np.linalg.norm(points - points[0], axis=1)
    for _ in range(min(_PARTS, len(points))):
        seeds.append(points[gaps.argmax()])
        gaps = np.linalg.norm(points[:, None] - seeds, axis=2).min(axis=1)
    centres, _ = kmeans(points, np.array(seeds), thresh=0.01)
    everywhere = np.argwhere(np.ones_like(marked)).astype(float)
    return vq(everywhere, centres)[0].reshape(marked.shape)


def _by_erasing(
    encoder: Encoder, eraser: Eraser, box: Box, marked: NDArray[np.bool_], margin: Margin
) -> Grid:
    """Returns the margin that is lost with each part, spread over the part's cells."""
    picture, whole = eraser.picture, margin.value
    factor = max(box[2] - box[0], box[3] - box[1]) // _SMALL_SIDE
    if factor > 1 and picture.kind != "drawing":  # shrinking would fade a pencil's line
        small = Picture(picture.name, picture.image.reduce(factor))
        small.kind = picture.kind
        eraser, whole = Eraser(small), margin_of(encoder, small, margin)
        box = (box[0] // factor, box[1] // factor, -(-box[2] // factor), -(-box[3] // factor))
    parts, values = split_into_parts(marked), np.zeros(marked.shape)
    for part in np.unique(parts[marked]):
        cells = parts == part
        left = eraser.erase(mask_of(cells, box, eraser.picture.image.size))
        values[cells] = (whole - margin_of(encoder, left, margin)) / marked[cells].sum()
    return values


def margin_of(encoder: Encoder, picture: Picture | None, margin: Margin) -> float:
    """Returns another picture's margin between the same two classes. Blank paper has none."""
    point = point_of(encoder, picture, margin)
    return 0.0 if point is None else float(margin.at(point))


def point_of(encoder: Encoder, picture: Picture | None, margin: Margin) -> Tensor | None:
    """Embeds what an erasure has left, unless the encoder finds nothing in it."""
    if picture:
        with suppress(InputError):
            return margin.classifier.transform(torch.from_numpy(encoder.vector(picture)))
    return None


def _by_patches(features: Tensor, shares: Tensor, margin: Margin) -> Grid:
    """Scores each patch's share of the embedding along the margin.  (h, w, D), (h, w, D)"""
    scores = shares.flatten(0, 1) @ margin.direction().float()
    # A network reads a thing off a few of its patches. Shared with their like, they outline it.
    centred = unit_length(features.flatten(0, 1) - features.mean(dim=(0, 1)))
    spread = (_LIKENESS * centred @ centred.T).softmax(dim=-1) @ scores
    grid = spread.reshape(shares.shape[:2]).numpy()
    return ndimage.zoom(grid, np.divide(CELLS, grid.shape), order=1, mode="nearest", grid_mode=True)
