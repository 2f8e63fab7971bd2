"""Looks for a real query on which the two metrics differ."""

from collections.abc import Sequence

from protonet.classifier.prototypes import Support
from protonet.encoders.encoder import Encoder
from protonet.images.picture import Picture
from protonet.images.strokes import Strokes

_STAGES = (0.8, 0.65, 0.5, 0.35)


def unfinished_disagreement(
    encoder: Encoder, support: Support, drawings: Sequence[Strokes]
) -> Strokes | None:
    """The clearest among these drawings stopped part way, which often lie between classes."""
    candidates = [_first_part(strokes, stage) for strokes in drawings for stage in _STAGES]
    if not candidates:
        return None
    embeddings = encoder.embed(map(Picture.from_strokes, candidates))
    verdicts = support.verdicts(support.transform(embeddings))
    euclidean, cosine = verdicts["euclidean"], verdicts["cosine"]
    one, other = euclidean.winners[:, None], cosine.winners[:, None]
    leads = [
        v.probabilities.gather(1, one) - v.probabilities.gather(1, other)
        for v in (euclidean, cosine)
    ]
    clear = (euclidean.nearest & cosine.nearest).sum(dim=-1) == 0  # a tie is no disagreement
    clarity = leads[0].minimum(-leads[1]).flatten() * clear
    return candidates[clarity.argmax()] if clarity.max() > 0 else None


def _first_part(strokes: Strokes, share: float) -> Strokes:
    left, part = max(1, round(share * sum(map(len, strokes)))), []
    for stroke in strokes:
        if left > 0:
            part.append(stroke[:left])
        left -= len(stroke)
    return part
