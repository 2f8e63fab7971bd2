"""Accuracy against shots, for prototypes and for two rivals that keep every example."""

from collections.abc import Mapping
from functools import partial

from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import Head, LabelledEmbeddings, accuracy, measure_distances
from protonet.matching import matching_distances, nearest_neighbour
from protonet.method import episode_distances


def methods(matching_temperature: float) -> dict[str, Head]:
    return {
        "prototypes": episode_distances,
        "matching": partial(matching_distances, temperature=matching_temperature),
        "nearest": nearest_neighbour,
    }


def compare(
    data: LabelledEmbeddings, shape: EpisodeShape, episodes: int, heads: Mapping[str, Head]
) -> dict[str, dict[str, float]]:
    """Each method's Euclidean accuracy, on the same episodes."""
    return {
        name: accuracy(measure_distances(data, shape, episodes, 0, head)["euclidean"])
        for name, head in heads.items()
    }
