"""Tests whether the metrics disagree because one class has fewer examples than another.

A mean of n examples misses its class's true centre by s² / n on average, in squared distance, where
s² is the spread of the examples. Euclidean adds all of that to a query's distance, so it favours
the larger class. Cosine feels it less, as the miss also makes the prototype longer.
"""

from dataclasses import dataclass

from protonet.classifier.prototypes import Prediction, Prototypes


@dataclass(frozen=True)
class UnevenShots:
    """Each pair is for Euclidean's winner, then cosine's."""

    shots: tuple[int, int]
    noise: tuple[float, float]
    """The part of the squared distance that is put down to having only so many examples."""


def uneven_shots(prototypes: Prototypes, prediction: Prediction) -> UnevenShots | None:
    """Returns the numbers if the metrics disagree, and Euclidean without the noise would not.

    This names the cause, and not which metric is right.
    """
    if not prediction.disputed:
        return None
    a, b = prediction.winner, int(prediction.verdicts["cosine"].winners)
    noise, shots = prototypes.noise, prototypes.shots
    if (prediction.verdicts["euclidean"].distances[0] - noise).argmin() != b:
        return None
    return UnevenShots((shots[a], shots[b]), (float(noise[a]), float(noise[b])))
