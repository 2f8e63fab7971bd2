"""How far a score on a few examples can be trusted, and whether two scores really differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scipy.special import betainc, betaincinv
from torch import Tensor

_RISK = 0.05
# Each example helps to judge the rest, so their outcomes depend on each other, and it takes this
# many to be worth one independent trial. Both were chosen on validation classes, with
# `benchmarks/intervals.py`.
_DESIGN_EFFECT = 2.0
_PAIRED_DESIGN_EFFECT = 1.5
_EPISODES_DESIGN_EFFECT = 1.5  # chosen likewise, with `benchmarks/episodes.py`


@dataclass(frozen=True)
class Score:
    right: int
    total: int
    interval: tuple[float, float]
    """A 95% interval for the accuracy on new pictures like the examples."""
    outcomes: Tensor
    """(N,): what it is compared by. An example is 1 if right, 0 if not, and NaN if not asked."""


def binomial_interval(right: float, total: float) -> tuple[float, float]:
    """Returns Clopper and Pearson's 95% interval for the share right in independent trials."""
    wrong = total - right
    return (
        float(betaincinv(right, wrong + 1, _RISK / 2)) if right else 0.0,
        float(betaincinv(right + 1, wrong, 1 - _RISK / 2)) if wrong else 1.0,
    )


def cross_validation_interval(outcomes: Tensor, kept: float) -> tuple[float, float]:
    """Returns a 95% interval for a fit to all the examples, from fits to the share `kept`."""
    right, total = float(outcomes.nansum()), int((~outcomes.isnan()).sum())
    low, high = binomial_interval(right / _DESIGN_EFFECT, total / _DESIGN_EFFECT)
    # More examples do better, so the upper end lets the odds grow in step with their number.
    return low, high / (high + (1 - high) * kept)


def independent_pictures(sizes: Sequence[int]) -> float:
    """Returns how many pictures classes of these sizes are worth, if each class counts alike."""
    return len(sizes) ** 2 / sum(1 / size for size in sizes)


def episodes_interval(accuracy: float, ci95: float, pictures: float) -> tuple[float, float]:
    """Returns a 95% interval for the accuracy of such episodes on new pictures of these classes.

    `ci95` is the luck of drawing episodes, which more episodes remove. The luck of having these
    `pictures` stays. Their variances add, and the sum says how many trials the result is worth.
    """
    one_trial = accuracy * (1 - accuracy)
    episodes = min(1, (ci95 / 1.96) ** 2 / one_trial) if one_trial else 0
    trials = 1 / (_EPISODES_DESIGN_EFFECT / pictures + episodes)
    return binomial_interval(accuracy * trials, trials)


def clearly_behind[Key](scores: Mapping[Key, Score]) -> list[Key]:
    """Returns the keys of the scores that another beats by more than luck.

    All must be for the same examples. The best has a chance to lose to each of the others, so the
    risk is shared out among them (Bonferroni's correction).
    """
    risk = _RISK / max(1, len(scores) - 1)
    return [
        key
        for key, score in scores.items()
        if any(o.right > score.right and _sign_test(o, score) < risk for o in scores.values())
    ]


def _sign_test(first: Score, second: Score) -> float:
    """Returns the chance of so large a lead between equals (McNemar's exact test, one-sided)."""
    lead = first.outcomes - second.outcomes
    wins, losses = (float(side.sum()) / _PAIRED_DESIGN_EFFECT for side in (lead > 0, lead < 0))
    return float(betainc(wins, losses + 1, 0.5)) if wins else 1.0
