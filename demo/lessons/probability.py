"""From distance to probability."""

from typing import Annotated

import numpy as np
from pydantic import Field

from protonet.errors import InputError
from protonet.explaining.regions import cells, linear_scores, square
from protonet.explaining.scoreboard import leave_one_out_distances
from protonet.method import METRICS, linear_layer, log_probabilities, squared_euclidean

from ..replies import Reply
from .cast import letters
from .scene import REACH, Lesson, Scene, Spot, ThreeSpots, Visitor, above, grid, tensor

_PROTOTYPES = ((-2.5, 0.5), (2.0, 2.0), (1.5, -2.0))
_PLANE = grid([-reach for reach in REACH], REACH, 61, 41)


class Softmax(Scene, frozen=True):
    prototypes: ThreeSpots = _PROTOTYPES
    query: Spot = (-0.6, 0.6)
    temperature: Annotated[float, Field(ge=0.25, le=64)] = 4
    truth: Annotated[int, Field(ge=0, le=2)] = 0

    def show(self, visitor: Visitor) -> Reply:
        prototypes = tensor(self.prototypes)
        distances = squared_euclidean(tensor([self.query]), prototypes)[0]
        log_p = log_probabilities(distances, self.temperature)
        everywhere = squared_euclidean(_PLANE.flatten(0, 1), prototypes)
        surfaces = log_probabilities(everywhere, self.temperature).exp().T
        return {
            "distances": distances,
            "weights": (-distances / self.temperature).exp(),
            "probabilities": log_p.exp(),
            "loss": -log_p[self.truth],
            "bands": [above(_PLANE, surface, (0.5, 0.75, 0.95)) for surface in surfaces],
        }


class Scale(Scene, frozen=True):
    example: Annotated[int, Field(ge=0, le=9999)] = 0
    fitted: Annotated[float, Field(ge=0, le=1)] = 0
    """From temperature 1, at 0, to the fitted temperature, at 1."""
    own: bool = False

    def show(self, visitor: Visitor) -> Reply:
        support = visitor.own or letters().support
        scored = (support.labels.bincount()[support.labels] > 1).nonzero()[:, 0]
        if not len(scored):
            raise InputError("this needs a class with two examples or more")
        example = int(scored[self.example % len(scored)])
        shots = list(support.shots)
        shots[support.labels[example]] -= 1
        reply: Reply = {"example": example, "examples": len(scored)}
        for metric in METRICS:
            distances = leave_one_out_distances(support)[metric][example]
            temperature = support.scale.temperature(metric, shots) ** self.fitted
            reply[metric] = {
                "distances": distances,
                "temperature": temperature,
                "probabilities": log_probabilities(distances, temperature).exp(),
                "order": distances.argsort(),
                "logOdds": distances.sort().values[:2].diff().item() / temperature,
            }
        return reply


class Linear(Scene, frozen=True):
    prototypes: ThreeSpots = _PROTOTYPES
    query: Spot = (1.0, 0.5)

    def show(self, visitor: Visitor) -> Reply:
        prototypes, query = tensor(self.prototypes), tensor(self.query)
        weights, biases = linear_layer(prototypes)
        logits = weights @ query + biases
        return {
            "weights": weights,
            "biases": biases,
            "logits": logits,
            "byLayer": logits.softmax(dim=0),
            "byDistance": log_probabilities(squared_euclidean(query[None], prototypes))[0].exp(),
            "cells": cells(
                linear_scores(prototypes)["euclidean"], square(np.zeros(2), 2 * max(REACH))
            ),
        }


LESSON = Lesson(
    {"softmax": Softmax, "scale": Scale, "linear": Linear},
    check=[Softmax(temperature=temperature) for temperature in (1, 8, 64)],
    code=[log_probabilities, linear_layer],
    cast=lambda: letters().shown,
)
