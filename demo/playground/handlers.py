"""Answers the Playground tab's requests for a map, verdicts and a disagreement."""

import numpy as np

from protonet.errors import InputError
from protonet.explain.disagreement import unfinished_disagreement, whole_disagreement
from protonet.explain.map import Map, fit_map
from protonet.explain.placement import place_query
from protonet.explain.tiles import Tiles, arrange_tiles
from protonet.method import METRICS

from ..server.cache import key_for
from ..server.classifiers import Classifiers, Fitted, explained
from ..server.messages import SupportKeyRequest
from .messages import (
    DisagreementReply,
    DisagreementRequest,
    MapReply,
    MapRequest,
    PredictReply,
    PredictRequest,
    VerdictWithExamples,
)

_NEAREST_SHOWN = 3


class FoundReply(DisagreementReply):
    whole: bool
    """Whether the strokes are all of a drawing in a new pose, rather than its first part."""


class Playground:
    def __init__(self, classifiers: Classifiers) -> None:
        self.classifiers = classifiers

    def fit_map(self, request: MapRequest) -> MapReply:
        support = self.classifiers.fitted(request).support
        if len(request.previous) != len(support.labels):
            raise InputError("map_needs_positions")
        previous = np.array([at or (np.nan, np.nan) for at in request.previous])
        fitted = fit_map(support, request.perplexity, previous)
        key = key_for(request.token, request.model_dump_json().encode())
        tiles = arrange_tiles(fitted, request.aspect)
        self.classifiers.maps.put(request.token, request.support + key, (fitted, tiles))
        return {
            "key": key,
            "examples": fitted.examples.tolist(),
            "prototypes": fitted.prototypes.tolist(),
            "tiles": tiles.centres.tolist(),
            "side": tiles.side,
            "view": tiles.view,
            "perplexity": fitted.perplexity,
            "mostPerplexity": fitted.most_perplexity,
        }

    def predict(self, request: PredictRequest) -> PredictReply:
        return self.predict_with(self.classifiers.fitted(request), request)

    def predict_with(self, fitted: Fitted, request: PredictRequest) -> PredictReply:
        drawn = self.cached_map(request, request.map)
        query = self.classifiers.query(request.token, fitted.encoder, request.picture)
        [prediction] = fitted.support.predict([query.embedding])

        def with_examples(metric: str) -> VerdictWithExamples:
            distances = METRICS[metric](prediction.point[None], fitted.support.examples)[0]
            nearest = distances.argsort(stable=True)[:_NEAREST_SHOWN].tolist()
            return {**prediction.verdicts[metric].result(), "nearest": nearest}

        return {
            **explained(fitted.support, query, prediction),
            "key": query.key,
            "verdicts": {metric: with_examples(metric) for metric in METRICS},
            "point": place_query(*drawn, prediction).tolist() if drawn else None,
        }

    def find_disagreement(self, request: DisagreementRequest) -> FoundReply:
        fitted = self.classifiers.fitted(request)
        search = fitted.encoder, fitted.support, request.drawings
        if strokes := whole_disagreement(*search):
            return {"strokes": strokes, "whole": True}
        return {"strokes": unfinished_disagreement(*search), "whole": False}

    def cached_map(self, request: SupportKeyRequest, key: str | None) -> tuple[Map, Tiles] | None:
        maps = self.classifiers.maps
        return None if key is None else maps.require(request.token, request.support + key)
