"""One episode."""

from decimal import Decimal
from typing import Annotated

import numpy as np
import torch
from pydantic import Field

from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.explain.projection import principal_axes
from protonet.method import episode_distances, episode_loss, log_probabilities, squared_euclidean

from .numerals import added, decimals, distinguishable, figures, nearest, operands, printed
from .sample_sets import Drawings, starter_sets
from .scene import Lesson, Matrix, Polygons, Printed, Scene, Seed, Vector, Visitor, most_shots


class StepsReply(Printed):
    most: dict[str, int]
    chosen: Matrix
    classes: Vector
    projections: Polygons
    means: Matrix
    prototypes: Matrix
    distances: list[list[str]]
    winners: list[list[int]]
    probabilities: Matrix


class Steps(Scene, frozen=True):
    step: Annotated[int, Field(ge=0, le=5)] = 0
    way: Annotated[int, Field(ge=2, le=5)] = 4
    shot: Annotated[int, Field(ge=1, le=3)] = 2
    seed: Seed = 0
    slip: bool = False
    own: bool = False

    def show(self, visitor: Visitor) -> StepsReply:
        pool = visitor.own or starter_sets().support
        # A visitor's classes may be too few or too small for the episode that was asked for.
        shot = min(self.shot, most_shots(pool))
        usable = sum(size > shot for size in pool.shots)
        way = min(self.way, usable)
        sampler = EpisodeSampler(pool.labels, EpisodeShape(way, shot, queries=1))
        chosen = sampler.draw(np.random.default_rng(self.seed), 1)[0]
        support, queries = sampler.split(pool.examples[chosen])
        # Dividing the sum by N_C is the same as scaling every support vector by N_S / N_C.
        factor = shot / way if self.slip else 1
        temperature = pool.fitted_temperature("euclidean", [shot] * len(pool.shots))
        distances = episode_distances(factor * support, queries, squared_euclidean)[:, 0]
        log_p = log_probabilities(distances, temperature)
        means = support.mean(dim=1)
        # A linear projection keeps means as means, and the origin as the origin.
        axes = torch.from_numpy(principal_axes(pool.examples[chosen.flatten()].numpy()))
        loss = decimals(episode_loss(factor * support, queries, temperature=temperature), 3)
        places = 0 if distances.max() >= 100 else 2  # encoders differ a thousandfold in scale
        losses = [decimals(-value, 3) for value in log_p.diagonal()]
        losses = operands(lambda *each: sum(each, Decimal()) / way, losses, loss)
        return {
            "most": {"way": usable, "shot": most_shots(pool)},
            "chosen": chosen,
            "classes": pool.labels[chosen[:, 0]],
            "projections": pool.examples[chosen] @ axes,
            "means": means @ axes,
            "prototypes": factor * means @ axes,
            "distances": [list(map(str, distinguishable(row, places))) for row in distances],
            "winners": list(map(nearest, distances)),
            "probabilities": log_p.exp(),
            "printed": printed(
                usable=usable,
                way=way,
                shot=shot,
                dimensions=pool.examples.shape[1],
                T=figures(temperature),
                losses=losses,
                total=added(losses),
                loss=loss,
                trueLoss=decimals(episode_loss(support, queries, temperature=temperature), 3),
            ),
        }


def samples() -> Drawings:
    return starter_sets().shown


LESSON = Lesson(
    {"steps": Steps},
    check=[Steps(step=3, way=way, shot=3, slip=True) for way in (5, 4, 3)],
    code=[EpisodeSampler.draw, episode_distances, episode_loss],
    samples=samples,
)
