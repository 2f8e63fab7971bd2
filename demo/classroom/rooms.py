"""Relays pictures to the teacher. Nothing here is the only copy, so a restart loses nothing.

A student's browser keeps a picture, and offers it again, until it hears that the teacher's has
stored it. The teacher's browser knows each picture by its id, so a repeat counts once.
"""

import hashlib
import hmac
import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from cachetools import LRUCache, TTLCache

from protonet import limits
from protonet.classifier.prototypes import Prototypes
from protonet.encoders.encoder import Encoder
from protonet.errors import InputError, Message
from protonet.images.kind import overall_kind

from ..server.cache import CacheMiss, key_for
from ..server.classifiers import Classifiers, Query, explained
from ..server.evidence import EvidenceRequest, evidence_reply, margin_for
from ..server.fairness import Claim, choose_eviction
from ..server.messages import SupportKeyRequest
from ..server.replies import EmptyReply, stored_picture
from .messages import (
    Admission,
    AttendReply,
    AttendRequest,
    Board,
    CodeReply,
    HostReply,
    HostRequest,
    PrototypesReply,
    RoomClass,
    RoomEvidenceReply,
    RoomFrameRequest,
    RoomPredictReply,
    RoomPredictRequest,
    SendReply,
    SendRequest,
    SentPicture,
    TeacherRequest,
)

QUIET_SECONDS = 15 * 60
"""After this long without its teacher a room is dropped, and a silent sender is forgotten."""
_PRESENT_SECONDS = 10
_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with nothing to misread
_CODE_LENGTH = 10
_REPLY_BYTES = 4 * limits.MB


def code_for(secret: str) -> str:
    """Returns a room's code. The hash is slow, as any secret with that code could reopen it."""
    digest = hashlib.pbkdf2_hmac("sha256", secret.encode(), b"protonet room", 20_000)
    return "".join(_LETTERS[byte % 32] for byte in digest[:_CODE_LENGTH])


def room_code(request: TeacherRequest) -> CodeReply:
    return {"code": code_for(request.secret)}


@dataclass(frozen=True)
class Queued:
    arrival: SentPicture
    size: int
    since: float


@dataclass
class Room:
    secret: str
    board: Board
    senders: TTLCache[str, float]
    """When each sender was last heard from."""
    address: str
    """The teacher's network address."""
    hosted_at: float = 0
    revision: int = 0
    queue: dict[str, Queued] = field(default_factory=dict)
    stored: LRUCache[str, None] = field(default_factory=lambda: LRUCache(limits.ROOM_PICTURES.most))

    def queued_bytes(self) -> int:
        return sum(queued.size for queued in self.queue.values())

    def waiting_since(self) -> float:
        return min(queued.since for queued in self.queue.values())


class Rooms:
    def __init__(
        self, classifiers: Classifiers, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.classifiers, self.clock = classifiers, clock
        self._rooms = TTLCache[str, Room](limits.ROOMS.most, QUIET_SECONDS, clock)
        self._lock = threading.Lock()

    def host(self, request: HostRequest, code: str, address: str = "") -> HostReply:
        """Opens the room if it is not open, hears what is stored, and hands over what is not."""
        self._check_teacher(request.secret, code)
        with self._lock:
            room = self._rooms[code] = self._rooms.get(code) or self._open(request, address)
            room.hosted_at = self.clock()
            if request.board and request.board != room.board:
                room.board, room.revision = request.board, room.revision + 1
            for key in request.stored:
                room.queue.pop(key, None)
                room.stored[key] = None
            # A blocked student's device keeps its pictures, and offers them once unblocked.
            room.queue = {
                key: queued
                for key, queued in room.queue.items()
                if queued.arrival["sender"] not in room.board.blocked
            }
            arrivals, size = list[SentPicture](), 0
            for queued in room.queue.values():
                if len(arrivals) == request.wanted or size > _REPLY_BYTES:
                    break
                arrivals.append(queued.arrival)
                size += queued.size
            return {"arrivals": arrivals, "present": len(self._present(room))}

    def close(self, request: TeacherRequest, code: str) -> EmptyReply:
        self._check_teacher(request.secret, code)
        with self._lock:
            self._rooms.pop(code, None)
        return {}

    def attend(self, request: AttendRequest, code: str) -> AttendReply:
        with self._lock:
            room, sender, state = self._admit(request.token, code)
            if room is None:
                return {"state": state}
            keys = {picture: _key(sender, picture) for picture in request.waiting}
            reply: AttendReply = {
                "state": state,
                "stored": [picture for picture, key in keys.items() if key in room.stored],
                "queued": [picture for picture, key in keys.items() if key in room.queue],
            }
            if state == "blocked" or sender not in room.senders:
                return reply
            board, ready = room.board, room.board.classifier is not None
            return {
                **reply,
                "classes": board.classes,
                "round": board.round,
                "revision": room.revision,
                "ready": ready,
            }

    def send(self, request: SendRequest, code: str) -> SendReply:
        with self._lock:
            room, sender, state = self._admit(request.token, code)
        if room is None or state != "open":
            return {"queued": False}
        key = _key(sender, request.id)
        arrival: SentPicture = {
            "id": key,
            "sender": sender,
            "classId": request.class_id,
            "round": request.round,
            "picture": stored_picture(request.picture.source()),
        }
        size = len(json.dumps(arrival))
        with self._lock:
            theirs = sum(queued.arrival["sender"] == sender for queued in room.queue.values())
            fits = (
                theirs < limits.SENDER_QUEUE.most
                and room.queued_bytes() + size <= limits.ROOM_QUEUE_BYTES.most
                and self._free_queue_bytes(room, size)
            )
            if fits and key not in room.stored:
                room.queue[key] = Queued(arrival, size, self.clock())
        return {"queued": fits}

    def predict(self, request: RoomPredictRequest, code: str) -> RoomPredictReply | EmptyReply:
        """Returns both verdicts by the room's prototypes, if it has any."""
        if not (found := self._classifying(request, code)):
            return {}
        classes, encoder, prototypes, query = found
        [prediction] = prototypes.predict([query.embedding])
        verdicts = {metric: verdict.result() for metric, verdict in prediction.verdicts.items()}
        return {
            **explained(prototypes, query, prediction),
            "encoder": encoder.name,
            "verdicts": verdicts,
            "classes": classes,
        }

    def follow(self, request: RoomFrameRequest, code: str) -> RoomPredictReply | EmptyReply:
        """Does the same for a live camera's frame, which its type keeps out of the caches."""
        return self.predict(request, code)

    def explain(self, request: EvidenceRequest, code: str) -> RoomEvidenceReply | EmptyReply:
        if not (found := self._classifying(request, code)):
            return {}
        classes, encoder, prototypes, query = found
        margin = margin_for(request, prototypes, query.embedding)
        return {"evidence": evidence_reply(encoder, request.picture, margin), "classes": classes}

    def _classifying(
        self, request: RoomPredictRequest | EvidenceRequest, code: str
    ) -> tuple[list[RoomClass], Encoder, Prototypes, Query] | None:
        """Returns what a student's verdict is made from, if the room is open and has prototypes."""
        with self._lock:
            room, _, state = self._admit(request.token, code)
        if room is None or state != "open" or not (classifier := room.board.classifier):
            return None
        if self.classifiers.encoders.still_loading(classifier.encoder):
            raise InputError("room_encoder_loading")
        encoder, settings = self.classifiers.encoders.get(classifier.encoder), classifier.settings
        query = self.classifiers.query(request.token, encoder, request.picture)
        if len(classifier.prototypes[0]) != len(query.embedding.vector):
            raise InputError("room_encoder_differs")
        prototypes = Prototypes(
            torch.tensor(classifier.prototypes, dtype=torch.float64),
            classifier.shots,
            classifier.spreads,
            classifier.foreign,
            encoder.calibration_for(settings.normalise, classifier.kind),
            settings,
        )
        return classifier.classes, encoder, prototypes, query

    def prototypes(self, request: SupportKeyRequest) -> PrototypesReply:
        whole = self.classifiers.fitted(request).whole
        return {
            "prototypes": whole.prototypes.tolist(),
            "shots": whole.shots,
            "spreads": whole.spreads,
            "foreign": whole.foreign,
            "kind": overall_kind(whole.kinds),
        }

    def expire(self) -> None:
        with self._lock:
            self._rooms.expire()

    def _check_teacher(self, secret: str, code: str) -> None:
        with self._lock:
            room = self._rooms.get(code)
        if not (hmac.compare_digest(secret, room.secret) if room else code_for(secret) == code):
            raise InputError("not_the_teacher")

    def _open(self, request: HostRequest, address: str) -> Room:
        if request.board is None:
            raise CacheMiss
        if len(self._rooms) >= limits.ROOMS.most:
            # A room that gives way loses nothing: its teacher's browser opens it again.
            claims = (
                Claim(code, room.address, None if self._present(room) else room.hosted_at)
                for code, room in self._rooms.items()
            )
            if (leaving := choose_eviction(claims, address)) is None:
                raise limits.ROOMS.error(Message("another_room"))
            del self._rooms[leaving]
        senders = TTLCache[str, float](limits.SENDERS.most, QUIET_SECONDS, self.clock)
        return Room(request.secret, request.board, senders, address)

    def _present(self, room: Room) -> set[str]:
        recently = self.clock() - _PRESENT_SECONDS
        return {sender for sender, heard in room.senders.items() if heard > recently}

    def _free_queue_bytes(self, room: Room, size: int) -> bool:
        """Returns whether `room` can queue this much, if need be by emptying another's queue."""
        while True:
            claims = [
                Claim(other, other.address, other.waiting_since(), other.queued_bytes())
                for other in self._rooms.values()
                if other.queue
            ]
            if sum(claim.size for claim in claims) + size <= limits.QUEUE_BYTES.most:
                return True
            leaving = choose_eviction(claims, room.address, size)
            if leaving is None or leaving is room:
                return False
            leaving.queue.clear()  # the students' devices still have them

    def _admit(self, token: str, code: str) -> tuple[Room | None, str, Admission]:
        """Returns the room, the sender's name in it, and whether it is open to them."""
        room, sender = self._rooms.get(code), key_for(token, code.encode())[:16]
        if room is None:
            return None, sender, "absent"
        if sender in room.board.blocked:
            return room, sender, "blocked"
        if sender not in room.senders and room.board.locked:
            return room, sender, "locked"
        if sender not in room.senders and len(room.senders) >= limits.SENDERS.most:
            silent = room.senders.keys() - self._present(room)
            if not silent:
                return room, sender, "full"
            del room.senders[min(silent, key=room.senders.__getitem__)]
        room.senders[sender] = self.clock()
        return room, sender, "locked" if room.board.locked else "open"


def _key(sender: str, picture: str) -> str:
    """Returns a picture's key, which names its sender so that no one can pass for another."""
    return f"{sender}-{picture}"
