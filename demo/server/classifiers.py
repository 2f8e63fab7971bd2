"""Each visitor's embeddings and fitted support sets, and the verdicts that they give."""

from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

from protonet.classifier.fitting import fit
from protonet.classifier.leave_one_out import leave_one_out
from protonet.classifier.prototypes import Prediction, Prototypes, Support
from protonet.classifier.selection import Choice
from protonet.classifier.warnings import SupportWarning, support_warnings
from protonet.data.settings import EncoderChoice
from protonet.encoders.encoder import Embedding, Encoder
from protonet.encoders.transforms import as_image
from protonet.errors import Message
from protonet.explain.map import Map
from protonet.explain.plane import Plane, decision_plane
from protonet.explain.tiles import Tiles
from protonet.explain.uneven_shots import uneven_shots
from protonet.images.kind import Kind, overall_kind
from protonet.limits import MB

from .cache import Cache, forget_everywhere, key_for
from .encoders import Encoders, Progress
from .messages import (
    EmbedRequest,
    PicturePayload,
    SupportKeyRequest,
    SupportRequest,
    VisitorRequest,
)
from .replies import EmptyReply, Phrase, data_url, to_phrase
from .routes import Endpoint

VERSIONS = 6  # of one visitor's classes: each change makes one, and each tab may be on another


class Frame(PicturePayload):
    """A live camera's picture, of which the server keeps nothing."""


class EmbedReply(TypedDict):
    keys: list[str]


class WaitingReply(TypedDict):
    """The support set waits for its encoder to load, or for the `missing` examples' pictures."""

    encoder: EncoderChoice
    loading: NotRequired[Progress]
    missing: NotRequired[list[int]]


class SupportReply(TypedDict):
    encoder: EncoderChoice
    choice: Choice | None
    refused: dict[int, Phrase]
    """Why the encoder cannot read an example, by its index."""
    key: str | None
    """None if that leaves fewer than two classes."""
    scoreboard: dict[str, list[int]]
    warnings: list[SupportWarning]


class Explained(TypedDict):
    """What the page shows beside a query's verdicts."""

    unfamiliar: bool
    foreign: Kind | None
    """The query's kind, if no class can have it."""
    plane: Plane
    seen: str
    """The encoder's input, as a data URL."""


@dataclass(frozen=True)
class Fitted:
    encoder: Encoder
    support: Support
    whole: Support
    """The same, with the example that is on the pad, if one is."""


@dataclass(frozen=True)
class Query:
    key: str
    embedding: Embedding
    seen: str


def explained(prototypes: Prototypes, query: Query, prediction: Prediction) -> Explained:
    kind, plane = query.embedding.kind, decision_plane(prediction, prototypes.prototypes)
    return {
        "unfamiliar": prediction.unfamiliar,
        "foreign": kind if set(prototypes.foreign) == {kind} else None,
        "plane": replace(plane, uneven=uneven_shots(prototypes, prediction)),
        "seen": query.seen,
    }


class Classifiers:
    def __init__(self, encoders: Encoders) -> None:
        self.encoders = encoders
        self.embeddings = Cache[Embedding | Message](48 * MB, _bytes_of)
        self.kinds = Cache[Kind](8 * MB, len)
        self.queries = Cache[Query](
            2 * MB, lambda query: _bytes_of(query.embedding) + len(query.seen)
        )
        self.supports = Cache[Fitted](
            32 * MB, lambda fitted: sum(s.nbytes for s in {fitted.support, fitted.whole}), VERSIONS
        )
        self.maps = Cache[tuple[Map, Tiles]](32 * MB, lambda m: m[0].support.nbytes, VERSIONS)

    def endpoints(self) -> dict[str, Endpoint]:
        return {
            "embed": Endpoint(self.embed),
            "support": Endpoint(self.fit, pool="quick"),
            "forget": Endpoint(self.forget, pool="quick"),
        }

    def embed(self, request: EmbedRequest) -> EmbedReply:
        token, encoder = request.token, self.encoders.get(request.encoder)
        keys = [key_for(token, picture.content()) for picture in request.pictures]
        missing = {
            key: picture.source()
            for key, picture in zip(keys, request.pictures, strict=True)
            if self.embeddings.get(token, encoder.name + key) is None
        }
        for key, found in zip(missing, encoder.try_embed(list(missing.values())), strict=True):
            self.embeddings.put(token, encoder.name + key, found)
            if isinstance(found, Embedding):
                self.kinds.put(token, key, found.kind)
        return {"keys": keys}

    def fit(self, request: SupportRequest) -> SupportReply | WaitingReply:
        try:
            fitted = fit(CachedExamples(self, request), request.settings.encoder, request.settings)
        except NotReadyError as waiting:
            return waiting.reply
        reply: SupportReply = {
            "encoder": fitted.encoder.name,
            "choice": fitted.choice,
            "refused": {index: to_phrase(why) for index, why in fitted.refused.items()},
            "key": None,
            "scoreboard": {},
            "warnings": [],
        }
        if whole := fitted.support:
            held_out = (
                fitted.used.index(request.held_out) if request.held_out in fitted.used else None
            )
            key = key_for(
                request.token, request.model_dump_json().encode(), fitted.encoder.name.encode()
            )
            self.supports.put(
                request.token, key, Fitted(fitted.encoder, whole.without(held_out), whole)
            )
            reply["key"] = key
            reply["scoreboard"] = {
                metric: said.tolist() for metric, said in leave_one_out(whole).items()
            }
            reply["warnings"] = support_warnings(
                whole, lambda n: request.examples[fitted.used[n]].key
            )
        return reply

    def forget(self, request: VisitorRequest) -> EmptyReply:
        forget_everywhere(request.token)
        return {}

    def fitted(self, request: SupportKeyRequest) -> Fitted:
        return self.supports.require(request.token, request.support)

    def query(self, token: str, encoder: Encoder, picture: PicturePayload) -> Query:
        key = key_for(token, picture.content())
        if known := self.queries.get(token, encoder.name + key):
            return known
        opened = picture.source().open()
        image = encoder.to_tensor(opened)
        embedding = Embedding(encoder.vector(opened, image), opened.kind)
        query = Query(key, embedding, data_url(as_image(image)))
        if not isinstance(picture, Frame):
            self.queries.put(token, encoder.name + key, query)
        return query


class NotReadyError(Exception):
    def __init__(self, reply: WaitingReply) -> None:
        self.reply = reply


class CachedExamples:
    """A request's examples, for `fit`. Whatever the caches lack, the page is asked to send."""

    def __init__(self, server: Classifiers, request: SupportRequest) -> None:
        self._server, self._request, self.encoder = server, request, server.encoders.get
        self.labels = [example.label for example in request.examples]
        self.drawn = sum(example.drawn for example in request.examples)

    def kind(self) -> Kind:
        # A stored picture's kind may be an earlier release's guess, so one judged here comes first.
        token, examples = self._request.token, self._request.examples
        return overall_kind([self._server.kinds.get(token, e.key) or e.kind for e in examples])

    def embed(self, name: str, indices: list[int]) -> list[Embedding | Message]:
        encoders = self._server.encoders
        if self._request.settings.encoder == "auto":
            encoders.check_not_failed(name)
        if progress := encoders.still_loading(name):
            raise NotReadyError({"encoder": name, "loading": progress})
        encoders.get(name)  # raises if it failed to load
        found = {n: self._cached(name + (self._request.examples[n].key or "")) for n in indices}
        if missing := [index for index, outcome in found.items() if outcome is None]:
            raise NotReadyError({"encoder": name, "missing": missing})
        return list(filter(None, found.values()))

    def _cached(self, key: str) -> Embedding | Message | None:
        """Looks among the queries too, as a new example has usually just been the query."""
        server, token = self._server, self._request.token
        found = server.embeddings.get(token, key)
        if found is None and (query := server.queries.get(token, key)):
            return server.embeddings.put(token, key, query.embedding)
        return found


def _bytes_of(outcome: Embedding | Message) -> int:
    return outcome.vector.nbytes if isinstance(outcome, Embedding) else len(outcome)
