"""The playground's questions: what are the prototypes, where is the map, what is this?"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from protonet.encoders.encoder import Encoder
from protonet.encoders.sights import as_image
from protonet.errors import InputError
from protonet.explaining.disagreement import unfinished_disagreement
from protonet.explaining.map import Map, fit_map
from protonet.explaining.plane import decision_plane
from protonet.explaining.scoreboard import leave_one_out
from protonet.explaining.tiles import lay_tiles
from protonet.limits import MB
from protonet.method import METRICS
from protonet.pictures.kind import Kind, overall_kind
from protonet.support import Prototypes, Support

from .encoders import Encoders
from .memory import Memory, forget_everywhere, key_for
from .messages import Decide, Describe, Embed, Lay, OnSupport, Search, Sent, Visit
from .replies import Reply, data_url

_NEAREST_SHOWN = 3
_VERSIONS = 6  # of one visitor's classes: each change makes one, and each tab may be on another


@dataclass(frozen=True)
class Prepared:
    encoder: Encoder
    kind: Kind
    support: Support
    whole: Support
    """With the example that is on the pad, if one is."""

    def weight(self) -> int:
        return sum(support.nbytes for support in {self.support, self.whole})


@dataclass(frozen=True)
class Query:
    key: str
    embedding: Tensor
    seen: str


def answer(prototypes: Prototypes, query: Query) -> Reply:
    point = prototypes.place(query.embedding)
    verdicts = prototypes.verdicts(point[None])
    return {
        "verdicts": {
            metric: {
                "winner": int(verdict.winners),
                "distances": verdict.distances[0].tolist(),
                "probabilities": verdict.probabilities[0].tolist(),
                "temperature": verdict.temperature,
            }
            for metric, verdict in verdicts.items()
        },
        "unfamiliar": bool(prototypes.unfamiliar(verdicts)),
        "plane": decision_plane(point, prototypes.prototypes, verdicts),
        "seen": query.seen,
    }


class Playground:
    def __init__(self, encoders: Encoders) -> None:
        self.encoders = encoders
        self.embeddings = Memory[Tensor](24 * MB, lambda vector: vector.nbytes)
        self.queries = Memory[Query](2 * MB, lambda query: query.embedding.nbytes + len(query.seen))
        self.supports = Memory[Prepared](32 * MB, Prepared.weight, _VERSIONS)
        self.maps = Memory[Map](32 * MB, lambda fitted: fitted.support.nbytes, _VERSIONS)

    def embed(self, request: Embed) -> Reply:
        encoder = self.encoders.get(request.encoder)
        keys = [key_for(request.token, picture.content()) for picture in request.pictures]
        missing = {
            key: picture.source()
            for key, picture in zip(keys, request.pictures, strict=True)
            if self.embeddings.get(request.token, request.encoder + key) is None
        }
        asked, embedded = list(missing), encoder.embed_readable(list(missing.values()))
        for position, vector in zip(embedded.positions, embedded.embeddings, strict=True):
            self.embeddings.put(request.token, request.encoder + asked[position], vector.clone())
        return {"keys": keys, "errors": {asked[n]: why for n, why in embedded.errors.items()}}

    def describe(self, request: Describe) -> Reply:
        """Builds the support set, or says what that waits for: an encoder, or pictures."""
        token, settings = request.token, request.settings
        kind = overall_kind(request.examples, lambda example: example.kind)
        name = kind if settings.encoder == "auto" else settings.encoder
        if loading := self.encoders.still_loading(name):
            return {"encoder": name, "loading": {"done": loading.done, "total": loading.total}}
        encoder = self.encoders.get(name)
        found = [self._embedding(token, name + (e.key or "")) for e in request.examples]
        if missing := [index for index, vector in enumerate(found) if vector is None]:
            return {"encoder": name, "missing": missing}

        embeddings = torch.stack([vector for vector in found if vector is not None])
        labels = torch.tensor([example.label for example in request.examples])
        rules = encoder.scale(settings.normalise, kind), settings.normalise, settings.unscaled
        support = whole = Support.of(embeddings, labels, *rules)
        if request.held_out is not None:
            kept = torch.arange(len(labels)) != request.held_out
            support = Support.of(embeddings[kept], labels[kept], *rules)
        key = key_for(token, request.model_dump_json().encode())
        self.supports.put(token, key, Prepared(encoder, kind, support, whole))
        scoreboard = {metric: said.tolist() for metric, said in leave_one_out(whole).items()}
        return {"encoder": name, "key": key, "scoreboard": scoreboard}

    def lay(self, request: Lay) -> Reply:
        support = self.prepared(request).support
        if len(request.previous) != len(support.labels):
            raise InputError("the map needs an earlier position, or null, for each example")
        previous = np.array([at or (np.nan, np.nan) for at in request.previous])
        fitted = fit_map(support, request.perplexity, previous)
        key = key_for(request.token, request.model_dump_json().encode())
        self.maps.put(request.token, request.support + key, fitted)
        tiles = lay_tiles(fitted, request.aspect)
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

    def decide(self, request: Decide) -> Reply:
        prepared = self.prepared(request)
        support, fitted = prepared.support, self.fitted(request, request.map)
        query = self.query(request.token, prepared.encoder, request.picture)
        point, reply = support.place(query.embedding), answer(support, query)
        for metric, distance in METRICS.items():
            order = distance(point[None], support.examples)[0].argsort(stable=True)
            reply["verdicts"][metric]["nearest"] = order[:_NEAREST_SHOWN].tolist()
        return reply | {"key": query.key, "point": fitted.place(point).tolist() if fitted else None}

    def prototypes(self, request: OnSupport) -> Reply:
        prepared = self.prepared(request)
        whole = prepared.whole
        return {
            "prototypes": whole.prototypes.tolist(),
            "shots": whole.shots,
            "kind": prepared.kind,
        }

    def search(self, request: Search) -> Reply:
        prepared = self.prepared(request)
        found = unfinished_disagreement(prepared.encoder, prepared.support, request.drawings)
        return {"strokes": found}

    def forget(self, request: Visit) -> Reply:
        forget_everywhere(request.token)
        return {}

    def prepared(self, request: OnSupport) -> Prepared:
        return self.supports.require(request.token, request.support)

    def fitted(self, request: OnSupport, key: str | None) -> Map | None:
        return None if key is None else self.maps.require(request.token, request.support + key)

    def query(self, token: str, encoder: Encoder, picture: Sent) -> Query:
        key = key_for(token, picture.content())
        if known := self.queries.get(token, encoder.name + key):
            return known
        sight = encoder.look(picture.source().open())
        query = Query(key, encoder.embed_sights([sight])[0], data_url(as_image(sight)))
        return self.queries.put(token, encoder.name + key, query)

    def _embedding(self, token: str, key: str) -> Tensor | None:
        """A new example has usually just been the query, and need not be sent again."""
        vector = self.embeddings.get(token, key)
        if vector is None and (query := self.queries.get(token, key)):
            return self.embeddings.put(token, key, query.embedding)
        return vector
