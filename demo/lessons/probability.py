"""From distance to probability."""

from decimal import Decimal
from typing import Annotated, TypedDict

import numpy as np
from pydantic import Field

from protonet.classifier.leave_one_out import leave_one_out_distances
from protonet.errors import InputError
from protonet.explain.regions import cells, linear_scores, square
from protonet.method import linear_layer, log_probabilities, squared_euclidean

from .numerals import added, bracketed, decimals, exponential, figures, operands, printed
from .sample_sets import Drawings, letters
from .scene import (
    REACH,
    Lesson,
    Matrix,
    Point,
    Polygons,
    Printed,
    Scene,
    ThreePoints,
    Vector,
    Visitor,
    above,
    another,
    grid,
    tensor,
)

_PROTOTYPES = ((-2.5, 0.5), (2.0, 2.0), (1.5, -2.0))
_PLANE = grid([-reach for reach in REACH], REACH, 61, 41)


class SoftmaxReply(Printed):
    probabilities: Vector
    bands: list[list[Polygons]]


class Softmax(Scene, frozen=True):
    prototypes: ThreePoints = _PROTOTYPES
    query: Point = (-0.6, 0.6)
    temperature: Annotated[float, Field(ge=0.25, le=64)] = 4
    truth: Annotated[int, Field(ge=0, le=2)] = 0

    def show(self, visitor: Visitor) -> SoftmaxReply:
        prototypes = tensor(self.prototypes)
        distances = squared_euclidean(tensor([self.query]), prototypes)[0]
        log_p = log_probabilities(distances, self.temperature)
        everywhere = squared_euclidean(_PLANE.flatten(0, 1), prototypes)
        surfaces = log_probabilities(everywhere, self.temperature).exp().T
        loss = decimals(-log_p[self.truth], 2)
        [p] = operands(lambda p: -p.ln(), [exponential(log_p[self.truth])], loss)
        weights = [exponential(-distance / self.temperature) for distance in distances]
        weights = operands(lambda *each: each[self.truth] / sum(each), weights, p)
        return {
            "probabilities": log_p.exp(),
            "bands": [above(_PLANE, surface, (0.5, 0.75, 0.95)) for surface in surfaces],
            "printed": printed(
                distances=[decimals(distance, 2) for distance in distances],
                weights=weights,
                own=weights[self.truth],
                all=added(weights),
                p=p,
                loss=loss,
            ),
        }


class Ranking(TypedDict):
    order: Vector
    probabilities: Vector
    distances: list[str]


class ScaleReply(Printed):
    example: int
    another: int
    euclidean: Ranking
    cosine: Ranking


class Scale(Scene, frozen=True):
    example: Annotated[int, Field(ge=0, le=9999)] = 0
    fitted: Annotated[float, Field(ge=0, le=1)] = 0
    """From temperature 1, at 0, to the fitted temperature, at 1."""
    own: bool = False

    def show(self, visitor: Visitor) -> ScaleReply:
        support = visitor.own or letters().support
        scored = (support.labels.bincount()[support.labels] > 1).nonzero()[:, 0]
        if not len(scored):
            raise InputError("needs_two_examples")
        turn = self.example % len(scored)
        example, shots = int(scored[turn]), list(support.shots)
        shots[support.labels[example]] -= 1
        # Cosine is surest when one distance is 0 and all the others are 2.
        surest = log_probabilities(tensor([0] + [2] * (len(shots) - 1)))[0].exp()
        texts, rankings = printed(classes=len(shots), ceiling=f"{surest:.0%}"), dict[str, Ranking]()
        for metric, everyones in leave_one_out_distances(support).items():
            distances, order = everyones[example].sort()
            temperature = support.fitted_temperature(metric, shots) ** self.fitted
            odds = decimals((distances[1] - distances[0]) / temperature, 2)
            # A copy of its own prototype is at distance 0, give or take a float's error.
            given = [figures(temperature), *map(figures, distances.round(decimals=9))]
            t, *column = operands(_lead, given, odds)
            rankings[metric] = {
                "order": order,
                "probabilities": log_probabilities(distances, temperature).exp(),
                "distances": list(map(str, column)),
            }
            lead = {"T": t, "Lead": f"{column[1]} − {column[0]}", "Odds": odds}
            texts |= {metric + name: str(value) for name, value in lead.items()}
        return {
            "example": example,
            "another": another(turn, len(scored)),
            "printed": texts,
            "euclidean": rankings["euclidean"],
            "cosine": rankings["cosine"],
        }


def _lead(temperature: Decimal, first: Decimal, second: Decimal, *_others: Decimal) -> Decimal:
    return (second - first) / temperature


class LinearReply(Printed):
    weights: Matrix
    biases: Vector
    logits: Vector
    byLayer: Vector
    byDistance: Vector
    cells: Polygons


class Linear(Scene, frozen=True):
    prototypes: ThreePoints = _PROTOTYPES
    query: Point = (1.0, 0.5)

    def show(self, visitor: Visitor) -> LinearReply:
        prototypes, query = tensor(self.prototypes), tensor(self.query)
        weights, biases = linear_layer(prototypes)
        logits = weights @ query + biases
        w, z = ([bracketed(decimals(v, 1)) for v in vector] for vector in (weights[0], query))
        return {
            "weights": weights,
            "biases": biases,
            "logits": logits,
            "printed": printed(
                wx=w[0],
                wy=w[1],
                zx=z[0],
                zy=z[1],
                b=decimals(biases[0], 2),
                bias=bracketed(decimals(biases[0], 2)),
                logit=decimals(logits[0], 2),
            ),
            "byLayer": logits.softmax(dim=0),
            "byDistance": log_probabilities(squared_euclidean(query[None], prototypes))[0].exp(),
            "cells": cells(
                linear_scores(prototypes)["euclidean"], square(np.zeros(2), 2 * max(REACH))
            ),
        }


def samples() -> Drawings:
    return letters().shown


LESSON = Lesson(
    {"softmax": Softmax, "scale": Scale, "linear": Linear},
    check=[Softmax(temperature=temperature) for temperature in (1, 8, 64)],
    code=[log_probabilities, linear_layer],
    samples=samples,
)
