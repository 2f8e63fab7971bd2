"""Why the mean: Bregman divergences."""

from decimal import Decimal
from typing import Annotated, Literal, TypedDict

import torch
from pydantic import Field

from protonet.bregman import DIVERGENCES, Bregman, best_centre, l1, recluster, total_divergence
from protonet.method import Distance, class_means, cosine, log_probabilities, unit_length

from .numerals import bracketed, decimals, distinguishable, exponential, nearest, operands, printed
from .scene import (
    Lesson,
    Matrix,
    Polygons,
    Printed,
    Scene,
    Tenths,
    Vector,
    Visitor,
    above,
    grid,
    tensor,
)

Divergence = Literal["euclidean", "kl", "itakura-saito"]
# KL and Itakura-Saito are defined for positive numbers only.
Positive = Annotated[Tenths, Field(ge=0.2, le=9)]
Place = tuple[Positive, Annotated[Tenths, Field(ge=0.2, le=6)]]

DISTANCES: dict[str, Distance] = {**DIVERGENCES, "cosine": cosine, "l1": l1}
_QUADRANT = grid((0.1, 0.1), (9.2, 6.2), 70, 48)
_LOPSIDED = [(0.8, 2.6), (1.4, 4.4), (2.0, 1.4), (2.6, 3.8), (8.4, 0.6)]
_SCATTER = [
    (1.0, 1.0), (1.6, 2.2), (2.4, 1.2), (6.2, 1.6), (6.8, 1.0), (7.8, 2.0),
    (7.0, 2.6), (4.2, 4.4), (3.6, 5.0), (4.6, 5.4), (5.4, 4.6), (0.8, 2.0),
]  # fmt: skip


class GapReply(Printed):
    curve: Matrix
    tangent: Matrix
    atZ: float
    atC: float
    foot: float


class Gap(Scene, frozen=True):
    divergence: Divergence = "euclidean"
    z: Annotated[Tenths, Field(ge=0.2, le=5)] = 3.9
    c: Annotated[Tenths, Field(ge=0.2, le=5)] = 1.5

    def show(self, visitor: Visitor) -> GapReply:
        d, z, c = DIVERGENCES[self.divergence], tensor([[self.z]]), tensor([[self.c]])
        xs = torch.linspace(0.1, 5.2, 103, dtype=torch.float64)
        ends = xs[[0, -1]]
        gap, swapped = distinguishable(torch.cat([d(z, c)[0], d(c, z)[0]]), 2)
        given = [decimals(value, 2) for value in (d.phi(z), d.phi(c), z - c, d.slope(c))]
        at_z, at_c, step, slope = operands(lambda top, low, dz, m: top - low - dz * m, given, gap)
        return {
            "curve": torch.stack([xs, d.phi(xs)], dim=1),
            "tangent": torch.stack([ends, d.tangent(ends, c[0])], dim=1),
            "atZ": d.phi(z).item(),
            "atC": d.phi(c).item(),
            "foot": d.tangent(z, c).item(),
            "printed": printed(
                atZ=at_z,
                atC=bracketed(at_c),
                step=bracketed(step),
                slope=bracketed(slope),
                gap=gap,
                swapped=swapped,
            ),
        }


class CentreReply(Printed):
    mean: Vector
    bottom: Vector
    meanIsBest: bool
    bands: list[Polygons]


class Centre(Scene, frozen=True):
    divergence: Divergence | Literal["cosine", "l1"] = "euclidean"
    points: Annotated[list[Place], Field(min_length=5, max_length=5)] = _LOPSIDED
    centre: Place = (6.0, 4.5)

    def show(self, visitor: Visitor) -> CentreReply:
        points, distance = tensor(self.points), DISTANCES[self.divergence]
        mean, bottom = points.mean(dim=0), best_centre(points, distance)
        if self.divergence == "cosine":  # its bottom is a whole ray, so show the mean's nearest
            bottom = unit_length(bottom) * (unit_length(bottom) @ mean)
        totals = total_divergence(
            points, torch.stack([tensor(self.centre), mean, bottom]), distance
        )
        surface = total_divergence(points, _QUADRANT.flatten(0, 1), distance)
        levels = (-surface).quantile(tensor([0.3, 0.5, 0.67, 0.8, 0.9, 0.96, 0.99]))
        yours, at_mean, at_bottom = distinguishable(totals, 3)
        return {
            "mean": mean,
            "bottom": bottom,
            "meanIsBest": 1 in nearest(totals),
            "printed": printed(yours=yours, atMean=at_mean, atBottom=at_bottom),
            "bands": above(_QUADRANT, -surface, levels.tolist()),
        }


class ClustersReply(TypedDict):
    labels: Vector
    means: dict[int, Vector]
    totals: Vector
    settled: bool


class Clusters(Scene, frozen=True):
    divergence: Divergence = "euclidean"
    points: Annotated[list[Place], Field(min_length=12, max_length=12)] = _SCATTER
    rounds: Annotated[int, Field(ge=0, le=8)] = 0

    def show(self, visitor: Visitor) -> ClustersReply:
        points, distance = tensor(self.points), DIVERGENCES[self.divergence]
        labels, totals = torch.arange(len(points)) // 4, []
        for done in range(self.rounds + 1):
            labels = recluster(points, labels, distance) if done else labels
            present, packed = labels.unique(return_inverse=True)
            means = class_means(points, packed)
            totals.append(distance(points, means).gather(1, packed[:, None]).sum())
        return {
            "labels": labels,
            "means": dict(zip(present.tolist(), means, strict=True)),
            "totals": totals,
            "settled": recluster(points, labels, distance).equal(labels),
        }


class MixtureReply(Printed):
    z: float
    counts: bool
    xs: Vector
    curves: Matrix
    densities: Vector


class Mixture(Scene, frozen=True):
    divergence: Divergence = "euclidean"
    means: tuple[Positive, Positive, Positive] = (2.0, 4.0, 7.0)
    z: Annotated[Tenths, Field(ge=0.2, le=10)] = 3.3

    def show(self, visitor: Visitor) -> MixtureReply:
        d, means = DIVERGENCES[self.divergence], tensor(self.means)[:, None]
        counts = self.divergence == "kl"  # a Poisson gives whole numbers only
        z = tensor([[int(self.z + 0.5) if counts else self.z]])
        xs = torch.linspace(0, 10, 11 if counts else 161, dtype=torch.float64)
        divergences, log_densities = d(z, means)[0], d.densities(z, means)[0]
        bayes = [decimals(p, 3) for p in d.posterior(z, means)[0]]
        softmax = [decimals(p, 3) for p in log_probabilities(divergences).exp()]
        heights = operands(_shares, [exponential(value) for value in log_densities], *bayes)
        shared, *gaps = operands(
            lambda factor, *ds: [(-ds[0]).exp() * factor, *_shares(*((-d).exp() for d in ds))],
            [exponential(log_densities[0] + divergences[0]), *distinguishable(divergences, 3)],
            heights[0],
            *softmax,
        )
        return {
            "z": z.item(),
            "counts": counts,
            "xs": xs,
            "curves": d.densities(xs[:, None], means).exp().T,
            "densities": log_densities.exp(),
            "printed": printed(
                heights=heights,
                bayes=bayes,
                divergences=gaps,
                softmax=softmax,
                density=heights[0],
                d=gaps[0],
                shared=shared,
            ),
        }


def _shares(*weights: Decimal) -> list[Decimal]:
    return [weight / sum(weights) for weight in weights]


LESSON = Lesson(
    {"gap": Gap, "centre": Centre, "clusters": Clusters, "mixture": Mixture},
    check=[Centre(divergence=name) for name in ("euclidean", "kl", "itakura-saito")],
    code=[Bregman.__call__, Bregman.tangent, total_divergence, Bregman.posterior],
)
