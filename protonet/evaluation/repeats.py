"""Keeps a test fair when some of its pictures are also examples, as corrected ones are.

Such a picture would vote for itself. Dropping it would flatter too, since people correct the
mistakes and leave the rest. So it stays in the test, and is judged by all the other examples.
"""

from dataclasses import replace

import torch
from torch import Tensor

from protonet.classifier.leave_one_out import UNSCORED, leave_one_out
from protonet.classifier.prototypes import Support
from protonet.evaluation.held_out import HeldOutScores
from protonet.evaluation.uncertainty import Score, binomial_interval, cross_validation_interval


def with_repeats_left_out(support: Support, scores: HeldOutScores) -> HeldOutScores:
    """Returns each metric's scores, with each repeat left out of its own prototype.

    A repeat of a class's only example would leave no prototype, and so is `UNSCORED`.
    """
    pictures, examples = list(scores.repeats), list(scores.repeats.values())
    one_each = list(dict(zip(examples, pictures, strict=True)).values())
    said, methods = dict[str, Tensor](), dict[str, Score]()
    for metric, left_out in leave_one_out(support).items():
        said[metric] = scores.said[metric].clone()
        said[metric][pictures] = left_out[examples]
        right = (said[metric] == scores.labels).float()
        right = right.masked_fill(said[metric] == UNSCORED, torch.nan)
        outcomes = scores.methods[metric].outcomes.clone()
        outcomes[one_each] = right[one_each]
        count, total = int(right.nansum()), _asked(right)
        low, high = _interval(outcomes, _asked(right[one_each]), support)
        accuracy = count / max(1, total)
        methods[metric] = Score(count, total, (min(low, accuracy), max(high, accuracy)), outcomes)
    return replace(scores, said=said, methods=methods)


def _interval(outcomes: Tensor, repeats: int, support: Support) -> tuple[float, float]:
    """Moves from a test's interval to leave-one-out's wider one, as the share of repeats grows."""
    share = repeats / max(1, _asked(outcomes))
    tested = binomial_interval(int(outcomes.nansum()), _asked(outcomes))
    left_out = cross_validation_interval(outcomes, 1 - len(support.shots) / len(support.labels))
    low, high = (a + share * (b - a) for a, b in zip(tested, left_out, strict=True))
    return low, high


def _asked(outcomes: Tensor) -> int:
    return int((~outcomes.isnan()).sum())
