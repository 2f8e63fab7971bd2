"""Lake's 20 runs: 20-way 1-shot within an alphabet, one person's hand against another's."""

from typing import Any

import torch

from protonet.data.public.omniglot import lake_runs
from protonet.encoders.calibration import STRICTNESS
from protonet.encoders.encoder import Encoder
from protonet.evaluation.scoring import Episodes, summarise
from protonet.method import METRICS, episode_distances, unit_length


def evaluate_lake_runs(
    encoder: Encoder,
    normalise: bool = False,
    unscaled: bool = False,
    strictness: float = STRICTNESS,
) -> dict[str, Any]:
    support, queries = (
        torch.stack([encoder.embed(pictures) for pictures in side])[:, :, None]
        for side in zip(*lake_runs(), strict=True)
    )
    if normalise:
        support, queries = unit_length(support), unit_length(queries)
    measured = {
        name: Episodes(episode_distances(support, queries, distance), torch.zeros(len(support)))
        for name, distance in METRICS.items()
    }
    return summarise(
        measured, 1, encoder.calibration_for(normalise, "drawing"), unscaled, strictness
    )
