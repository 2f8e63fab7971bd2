"""Looks for a real query on which the two metrics differ."""

import math
from collections.abc import Sequence

import numpy as np

from protonet.classifier.prototypes import Prediction, Support
from protonet.encoders.encoder import Embedding, Encoder
from protonet.images.picture import Picture
from protonet.images.strokes import Strokes

_STAGES = (0.8, 0.65, 0.5, 0.35)
_POSES = [(turn, stretch) for turn in (25, -25, 45, -45, 70, -70) for stretch in (1, 2, 0.5)]
"""Degrees to turn a drawing by, and how much wider to make it first."""
_MOST_POSED = 6  # drawings; each costs an embedding for every pose


def whole_disagreement(
    encoder: Encoder, support: Support, drawings: Sequence[Strokes]
) -> Strokes | None:
    """Returns one of the drawings, turned and stretched so that the metrics differ, if any.

    It takes the earliest drawing that is not "none of these", or else the earliest at all. So
    list the most promising first.
    """
    earliest = None
    for strokes in drawings[:_MOST_POSED]:
        found, familiar = _clearest(encoder, support, [_posed(strokes, *pose) for pose in _POSES])
        if familiar:
            return found
        earliest = earliest or found
    return earliest


def unfinished_disagreement(
    encoder: Encoder, support: Support, drawings: Sequence[Strokes]
) -> Strokes | None:
    """Returns the first part of a drawing on which the metrics differ most clearly, if any."""
    candidates = [_first_part(strokes, stage) for strokes in drawings for stage in _STAGES]
    return _clearest(encoder, support, candidates)[0]


def _clearest(
    encoder: Encoder, support: Support, candidates: Sequence[Strokes]
) -> tuple[Strokes | None, bool]:
    """Returns the clearest disagreement, and whether it is familiar. Those come first."""
    vectors = encoder.embed(map(Picture.from_strokes, candidates)).numpy()
    predictions = support.predict([Embedding(vector, "drawing") for vector in vectors])
    ranks = {n: (not p.unfamiliar, _clarity(p)) for n, p in enumerate(predictions) if p.disputed}
    if not ranks:
        return None, False
    best = max(ranks, key=ranks.__getitem__)
    return candidates[best], ranks[best][0]


def _clarity(prediction: Prediction) -> float:
    """Returns the lesser of the two metrics' leads, in probability, over the other's winner."""
    euclidean, cosine = (prediction.verdicts[metric] for metric in ("euclidean", "cosine"))
    return min(
        float(own.probabilities.max() - own.probabilities[0, other.winners[0]])
        for own, other in [(euclidean, cosine), (cosine, euclidean)]
    )


def _posed(strokes: Strokes, turn: float, stretch: float) -> Strokes:
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    pose = np.array([[stretch * cos, stretch * sin], [-sin, cos]])
    return [(np.asarray(stroke) @ pose).round(3).tolist() for stroke in strokes]


def _first_part(strokes: Strokes, share: float) -> Strokes:
    left, part = max(1, round(share * sum(map(len, strokes)))), []
    for stroke in strokes:
        if left > 0:
            part.append(stroke[:left])
        left -= len(stroke)
    return part
