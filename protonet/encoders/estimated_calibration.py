"""Temperatures and thresholds for an encoder that was never fitted on validation classes.

Pretrained networks differ a hundredfold in their distances, but little once those are divided by
a task's spread. So each value is a multiple of that spread. One example a class shows no spread,
and then the encoder's variance over a few made-up pictures stands in for it.
"""

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from protonet.encoders.calibration import Calibration, KindCalibration, ShotCalibration, Spread
from protonet.encoders.encoder import Encoder
from protonet.images.picture import Picture
from protonet.method import METRICS, unit_length

_PROBES = 6
_SHOTS = [1, 2, 3, 5, 10]
# These were chosen on validation classes; `benchmarks/timm_models.py` measures them.
_TEMPERATURES = [0.45, 0.35, 0.28, 0.22, 0.19]
_TEMPERATURE_POWERS = [0.0, 0.7, 0.7, 0.8, 0.8]
_FAR_DISTANCES = [3.5, 2.3, 2.05, 1.9, 1.8]
_FAR_POWERS = [0.0, 1.0, 1.0, 1.0, 1.0]
_LEAST = 0.2


def estimate_calibration(encoder: Encoder) -> Calibration:
    rng = np.random.default_rng(0)
    photos = encoder.embed([_heap_of_discs(rng) for _ in range(_PROBES)])
    drawings = encoder.embed([_scribble(rng) for _ in range(_PROBES)])
    return {"photo": _for_kind(photos), "drawing": _for_kind(drawings)}


def _for_kind(probes: Tensor) -> KindCalibration:
    return KindCalibration(raw=_scaled_to(probes), normalised=_scaled_to(unit_length(probes)))


def _scaled_to(probes: Tensor) -> ShotCalibration:
    spreads = {}
    for metric, distance in METRICS.items():
        total = distance(probes.double(), probes.double().mean(dim=0, keepdim=True)).sum()
        typical = max(float(total) / (len(probes) - 1), torch.finfo().tiny)
        spreads[metric] = Spread(
            typical=typical,
            least=_LEAST * typical,
            temperature_powers=_TEMPERATURE_POWERS,
            far_powers=_FAR_POWERS,
        )
    return ShotCalibration(
        shots=_SHOTS,
        temperatures={m: [t * s.typical for t in _TEMPERATURES] for m, s in spreads.items()},
        far_metric="cosine",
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
