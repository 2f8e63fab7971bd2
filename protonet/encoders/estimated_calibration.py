"""Temperatures and thresholds for an encoder that was never fitted on validation classes.

Pretrained networks differ greatly in their distances, but little once those are divided by
a task's spread. So each value follows that spread. One example a class shows no spread,
and then the encoder's variance over a few made-up pictures stands in for it.
"""

from collections.abc import Callable

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from protonet.encoders.calibration import Calibration, KindCalibration, ShotCalibration, Spread
from protonet.encoders.encoder import Encoder
from protonet.images.picture import Picture
from protonet.method import METRICS, unit_length

_PROBES = 6
# The rest was chosen for six models on validation classes; see `benchmarks/timm_models.py`.
_PHOTO_SPREAD, _DRAWING_SPREAD = 2.5, 1.3
"""A typical task's spread, as a multiple of the variance of the made-up pictures."""
_LEAST_SPREAD = 0.25  # of a typical one
_SHOTS = [1, 2, 3, 5]
_TEMPERATURES, _TEMPERATURE_POWERS = [0.42, 0.3, 0.25, 0.2], [0.0, 0.7, 0.75, 0.8]
_FAR_DISTANCES, _FAR_POWERS = [3.5, 2.8, 2.45, 2.2], [0.0, 1.0, 1.0, 1.0]


def estimate_calibration(encoder: Encoder) -> Calibration:
    rng = np.random.default_rng(0)

    def for_kind(draw: Callable[[np.random.Generator], Picture], factor: float) -> KindCalibration:
        probes = encoder.embed([draw(rng) for _ in range(_PROBES)]).double()
        return KindCalibration(
            raw=_scaled_to(probes, factor), normalised=_scaled_to(unit_length(probes), factor)
        )

    return {
        "photo": for_kind(_heap_of_discs, _PHOTO_SPREAD),
        "drawing": for_kind(_scribble, _DRAWING_SPREAD),
    }


def _scaled_to(probes: Tensor, factor: float) -> ShotCalibration:
    spreads = {}
    for metric, distance in METRICS.items():
        variance = distance(probes, probes.mean(dim=0, keepdim=True)).sum() / (len(probes) - 1)
        typical = max(factor * float(variance), torch.finfo().tiny)
        spreads[metric] = Spread(
            typical=typical,
            least=_LEAST_SPREAD * typical,
            temperature_powers=_TEMPERATURE_POWERS,
            far_powers=_FAR_POWERS,
        )
    return ShotCalibration(
        shots=_SHOTS,
        temperatures={m: [t * s.typical for t in _TEMPERATURES] for m, s in spreads.items()},
        far_metric="cosine",  # it told outsiders from members better
        far_distances=[far * spreads["cosine"].typical for far in _FAR_DISTANCES],
        spreads=spreads,
    )


def _heap_of_discs(rng: np.random.Generator) -> Picture:
    """Returns a "dead leaves" picture, which has edges at every scale, as a photo does."""
    image, palette = Image.new("RGB", (256, 256)), rng.integers(256, size=(4, 3))
    canvas = ImageDraw.Draw(image)
    for radius in np.geomspace(300, rng.uniform(2, 20), rng.integers(20, 400)):
        colour = (rng.choice(palette) * rng.uniform(0.5, 1)).astype(int).tolist()
        canvas.circle(rng.uniform(0, 256, 2).tolist(), radius, tuple(colour))
    return Picture("discs", image)


def _scribble(rng: np.random.Generator) -> Picture:
    return Picture.from_strokes(rng.uniform(size=(rng.integers(2, 6), 4, 2)).tolist())
