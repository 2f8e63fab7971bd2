"""The playground's questions: what are the prototypes, where is the map, what is this?"""

from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from protonet.choosing import choose_encoder
from protonet.encoders.encoder import Encoder
from protonet.encoders.sights import as_image
from protonet.errors import InputError
from protonet.explaining.disagreement import unfinished_disagreement
from protonet.explaining.map import Map, fit_map
from protonet.explaining.placing import place_query
from protonet.explaining.plane import decision_plane
from protonet.explaining.scoreboard import leave_one_out
from protonet.explaining.tiles import Tiles, lay_tiles
from protonet.explaining.warnings import support_warnings
from protonet.limits import MB
from protonet.method import METRICS
from protonet.pictures.kind import Kind, overall_kind
from protonet.support import Prototypes, Support
from protonet.task import calibrated_support

from .encoders import Encoders
from .memory import Memory, forget_everywhere, key_for
from .messages import Decide, Describe, Embed, Lay, OnSupport, Search, Sent, Visit
from .replies import Reply, data_url

_NEAREST_SHOWN = 3
_VERSIONS = 6  # of one visitor's classes: each change makes one, and each tab may be on another


@dataclass(frozen=True)
class Prepared:
    encoder: Encoder
    support: Support
    whole: Support
    """With the example that is on the pad, if one is."""
    held_out: int | None
    """That example's index in `whole`."""

    def weight(self) -> int:
        return sum(support.nbytes for support in {self.support, self.whole})


@dataclass(frozen=True)
class Query:
    key: str
    embedding: Tensor
    kind: Kind
    seen: str


class _NotReadyError(Exception):
    """The support set waits for an encoder, or for pictures. The reply tells the page which."""

    def __init__(self, **reply: object) -> None:
        self.reply = reply


def answer(prototypes: Prototypes, query: Query) -> Reply:
    point = prototypes.place(query.embedding)
    verdicts = prototypes.verdicts(point[None])
    foreign = all(query.kind == kind for kind in prototypes.foreign)
    return {
        "verdicts": {
            metric: {
                "winner": int(verdict.winners),
                "tied": verdict.tied(0),
                "distances": verdict.distances[0].tolist(),
                "probabilities": verdict.probabilities[0].tolist(),
                "temperature": verdict.temperature,
            }
            for metric, verdict in verdicts.items()
        },
        "unfamiliar": bool(prototypes.unfamiliar(verdicts, [query.kind])),
        "foreign": query.kind if foreign else None,
        "plane": decision_plane(point, prototypes.prototypes, verdicts),
        "seen": query.seen,
    }


class Playground:
    def __init__(self, encoders: Encoders) -> None:
        self.encoders = encoders
        self.embeddings = Memory[Tensor](24 * MB, lambda vector: vector.nbytes)
        self.refusals = Memory[str](1 * MB, len)
        self.kinds = Memory[Kind](8 * MB, len)
        self.queries = Memory[Query](2 * MB, lambda query: query.embedding.nbytes + len(query.seen))
        self.supports = Memory[Prepared](32 * MB, Prepared.weight, _VERSIONS)
        self.maps = Memory[tuple[Map, Tiles]](32 * MB, lambda m: m[0].support.nbytes, _VERSIONS)

    def embed(self, request: Embed) -> Reply:
        encoder = self.encoders.get(request.encoder)
        keys = [key_for(request.token, picture.content()) for picture in request.pictures]
        missing = {
            key: picture.source()
            for key, picture in zip(keys, request.pictures, strict=True)
            if self.embeddings.get(request.token, request.encoder + key) is None
        }
        asked, embedded = list(missing), encoder.embed_readable(list(missing.values()))
        for place, vector, kind in zip(
            embedded.positions, embedded.embeddings, embedded.kinds, strict=True
        ):
            self.embeddings.put(request.token, request.encoder + asked[place], vector.clone())
            self.kinds.put(request.token, asked[place], kind)
        for place, why in embedded.errors.items():
            self.refusals.put(request.token, request.encoder + asked[place], why)
        return {"keys": keys}

    def describe(self, request: Describe) -> Reply:
        """Builds the support set, or says what that waits for: an encoder, or pictures."""
        try:
            return self._describe(request)
        except _NotReadyError as waiting:
            return waiting.reply

    def _describe(self, request: Describe) -> Reply:
        token, examples, name = request.token, request.examples, request.settings.encoder
        # A stored picture's kind may be an earlier release's guess, so one judged here comes first.
        kinds = [self.kinds.get(token, example.key) or example.kind for example in examples]
        reply: Reply = {}
        if name == "auto":
            choice = choose_encoder(
                overall_kind(kinds, lambda kind: kind),
                [example.label for example in examples],
                sum(example.drawn for example in examples),
                partial(self._on_trial, request),
            )
            name, reply = choice.encoder, {"choice": asdict(choice)}
        found = self._embeddings(request, name, list(range(len(examples))))
        usable = {index: vector for index, vector in enumerate(found) if vector is not None}
        refused = {
            index: self.refusals.get(token, name + (example.key or ""))
            for index, example in enumerate(examples)
            if index not in usable
        }
        reply |= {"encoder": name, "refused": refused}
        classes = sorted({examples[index].label for index in usable})
        if len(classes) < 2:
            return reply

        encoder = self.encoders.get(name)
        labels = [classes.index(examples[index].label) for index in usable]
        embeddings, kinds = torch.stack([*usable.values()]), [kinds[index] for index in usable]
        whole = calibrated_support(encoder, request.settings, embeddings, labels, kinds)
        held_out = [*usable].index(request.held_out) if request.held_out in usable else None
        if held_out is None or whole.shots[labels[held_out]] == 1:
            prepared = Prepared(encoder, whole, whole, None)
        else:
            prepared = Prepared(encoder, whole.without(held_out), whole, held_out)
        key = key_for(token, request.model_dump_json().encode(), name.encode())
        self.supports.put(token, key, prepared)
        keys = [examples[index].key for index in usable]
        return reply | {
            "key": key,
            "scoreboard": {metric: said.tolist() for metric, said in leave_one_out(whole).items()},
            "warnings": list(map(asdict, support_warnings(whole, keys.__getitem__))),
        }

    def _on_trial(self, request: Describe, name: str, indices: list[int]) -> list[Tensor | None]:
        self.encoders.check_not_failed(name)
        return self._embeddings(request, name, indices)

    def _embeddings(self, request: Describe, name: str, indices: list[int]) -> list[Tensor | None]:
        """Those examples' embeddings, with None for a picture that the encoder refuses."""
        if loading := self.encoders.still_loading(name):
            progress = {"done": loading.done, "total": loading.total}
            raise _NotReadyError(encoder=name, loading=progress)
        self.encoders.get(name)  # for its error, if it failed to load
        keys = [name + (request.examples[index].key or "") for index in indices]
        found = [self._embedding(request.token, key) for key in keys]
        missing = [
            index
            for index, key, vector in zip(indices, keys, found, strict=True)
            if vector is None and self.refusals.get(request.token, key) is None
        ]
        if missing:
            raise _NotReadyError(encoder=name, missing=missing)
        return found

    def lay(self, request: Lay) -> Reply:
        support = self.prepared(request).support
        if len(request.previous) != len(support.labels):
            raise InputError("the map needs an earlier position, or null, for each example")
        previous = np.array([at or (np.nan, np.nan) for at in request.previous])
        fitted = fit_map(support, request.perplexity, previous)
        key = key_for(request.token, request.model_dump_json().encode())
        tiles = lay_tiles(fitted, request.aspect)
        self.maps.put(request.token, request.support + key, (fitted, tiles))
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
        support, laid = prepared.support, self.laid(request, request.map)
        query = self.query(request.token, prepared.encoder, request.picture)
        point, reply = support.place(query.embedding), answer(support, query)
        for metric, distance in METRICS.items():
            order = distance(point[None], support.examples)[0].argsort(stable=True)
            reply["verdicts"][metric]["nearest"] = order[:_NEAREST_SHOWN].tolist()
        spot = place_query(*laid, point, reply["unfamiliar"]).tolist() if laid else None
        return reply | {"key": query.key, "point": spot}

    def prototypes(self, request: OnSupport) -> Reply:
        whole = self.prepared(request).whole
        return {
            "prototypes": whole.prototypes.tolist(),
            "shots": whole.shots,
            "spreads": whole.spreads,
            "foreign": whole.foreign,
            "kind": overall_kind(whole.kinds, lambda kind: kind),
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

    def laid(self, request: OnSupport, key: str | None) -> tuple[Map, Tiles] | None:
        return None if key is None else self.maps.require(request.token, request.support + key)

    def query(self, token: str, encoder: Encoder, picture: Sent) -> Query:
        key = key_for(token, picture.content())
        if known := self.queries.get(token, encoder.name + key):
            return known
        opened = picture.source().open()
        sight = encoder.look(opened)
        query = Query(key, encoder.embed_sights([sight])[0], opened.kind, data_url(as_image(sight)))
        return self.queries.put(token, encoder.name + key, query)

    def _embedding(self, token: str, key: str) -> Tensor | None:
        """A new example has usually just been the query, and need not be sent again."""
        vector = self.embeddings.get(token, key)
        if vector is None and (query := self.queries.get(token, key)):
            return self.embeddings.put(token, key, query.embedding)
        return vector
