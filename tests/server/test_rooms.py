import json
import secrets
import weakref
from base64 import b64decode, b64encode
from types import SimpleNamespace

import pytest

from demo.classroom.messages import (
    AttendRequest,
    HostRequest,
    RoomPredictRequest,
    SendRequest,
    TeacherRequest,
)
from demo.classroom.rooms import QUIET_SECONDS, Rooms, code_for
from demo.playground.handlers import Playground
from demo.playground.messages import PredictRequest
from demo.server.cache import CacheMiss
from demo.server.classifiers import Classifiers
from demo.server.encoders import Encoders
from demo.server.messages import EmbedRequest, SupportKeyRequest, SupportRequest
from demo.server.routes import json_response
from protonet import limits
from protonet.errors import InputError, LimitError
from tests.making import CROSS, SQUARE, UP, snapshot

SECRET = "5e" * 16
CODE = code_for(SECRET)
CLASSES = [{"id": name, "name": name, "style": 0} for name in "ab"]
BOARD = {
    "classes": CLASSES,
    "round": "examples",
    "locked": False,
    "blocked": [],
    "classifier": None,
}
ANN, BOB = "a" * 32, "b" * 32


class Relay:
    def __init__(self):
        self.now = 0
        self.rooms = Rooms(Classifiers(Encoders()), lambda: self.now)

    def host(self, stored=(), secret=SECRET, code=CODE, address="school", **board):
        request = HostRequest(secret=secret, board=BOARD | board, stored=stored, wanted=100)
        return self.rooms.host(request, code, address)["arrivals"]

    def send(self, token, number=0, code=CODE, **picture):
        fields = {"id": f"{number:032x}", "class_id": "a", "round": "examples"}
        request = SendRequest(token=token, picture=picture or {"strokes": UP}, **fields)
        return self.rooms.send(request, code)["queued"]

    def attend(self, token):
        reply = self.rooms.attend(AttendRequest(token=token, waiting=["0" * 32]), CODE)
        return SimpleNamespace(**json.loads(json_response(reply).body))


@pytest.fixture
def relay():
    opened = Relay()
    opened.host()
    return opened


def test_a_secret_gives_the_same_code_in_every_release():
    assert CODE == "EY80MFQA2M"


def test_a_picture_is_offered_until_it_is_stored_and_then_never_again(relay):
    assert relay.send(ANN) and relay.send(ANN)
    [arrival] = relay.host()
    assert relay.host() == [arrival] and relay.attend(ANN).stored == []
    assert relay.host(stored=[arrival["id"]]) == [] and relay.attend(ANN).stored == ["0" * 32]
    relay.send(ANN)
    assert relay.host() == []


def test_students_learn_nothing_of_each_other(relay):
    relay.send(ANN)
    assert vars(relay.attend(BOB)) == {
        "state": "open",
        "stored": [],
        "queued": [],
        "classes": CLASSES,
        "round": "examples",
        "revision": 0,
        "ready": False,
    }
    relay.send(BOB, strokes=CROSS)
    first, second = relay.host()
    assert first["id"] != second["id"] and ANN not in str(first)


def test_only_the_secret_reads_runs_closes_or_reopens_a_room(relay):
    for server in (relay, Relay()):
        with pytest.raises(InputError, match="only the browser"):
            server.host(secret="0" * 32)
        with pytest.raises(InputError, match="only the browser"):
            server.rooms.close(TeacherRequest(secret="0" * 32), CODE)
    assert relay.attend(ANN).state == "open"
    relay.rooms.close(TeacherRequest(secret=SECRET), CODE)
    assert vars(relay.attend(ANN)) == {"state": "absent"}


def test_a_photo_loses_its_exif_on_the_way(relay):
    original = snapshot((90, 160, 60))
    relay.send(ANN, data=b64encode(original))
    assert b"Exif" in original and b"Exif" not in b64decode(relay.host()[0]["picture"]["data"])


def test_a_locked_room_and_a_blocked_sender_take_nothing(relay):
    relay.send(ANN)
    [arrival] = relay.host(locked=True)
    assert not relay.send(ANN, 1) and not relay.send(BOB)
    assert not hasattr(relay.attend(BOB), "classes")
    assert relay.attend(ANN).classes == CLASSES
    assert relay.host(blocked=[arrival["sender"]]) == []
    assert not relay.send(ANN, 1) and relay.send(BOB)
    assert vars(relay.attend(ANN)) == {"state": "blocked", "stored": [], "queued": []}


def test_queues_senders_and_rooms_have_limits(relay, monkeypatch):
    most = limits.SENDER_QUEUE.most
    assert [relay.send(ANN, n) for n in range(most + 1)] == [True] * most + [False]
    for name in ("ROOM_QUEUE_BYTES", "QUEUE_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(limits, name, limits.Limit(1000, "limit_held_bytes"))
            assert not relay.send(BOB)
    states = [relay.attend(f"{n:032}").state for n in range(limits.SENDERS.most - 1)]
    assert states[-2:] == ["open", "full"] and relay.send(BOB)
    monkeypatch.setattr(limits, "ROOMS", limits.Limit(1, "limit_rooms"))
    with pytest.raises(LimitError, match="rooms at once"):
        relay.host(secret=ANN, code=code_for(ANN))


def test_empty_rooms_give_way_and_a_room_with_students_does_not(relay, monkeypatch):
    monkeypatch.setattr(limits, "ROOMS", limits.Limit(3, "limit_rooms"))
    relay.attend(ANN)
    for secret in (f"{n:032}" for n in range(5)):
        relay.host(secret=secret, code=code_for(secret))
    assert relay.attend(ANN).state == "open" and len(relay.rooms._rooms) == 3


def test_pictures_that_no_teacher_collects_make_way_for_another_rooms(relay, monkeypatch):
    assert relay.send(ANN)
    monkeypatch.setattr(limits, "QUEUE_BYTES", limits.Limit(300, "limit_held_bytes"))
    relay.host(secret=BOB, code=code_for(BOB))
    assert relay.send(BOB, code=code_for(BOB))
    assert relay.attend(ANN).queued == relay.attend(ANN).stored == []


def test_silent_senders_give_way_and_silent_rooms_expire(relay):
    for n in range(limits.SENDERS.most):
        relay.attend(f"{n:032}")
    assert relay.attend(ANN).state == "full"
    relay.now += 11
    assert relay.attend(ANN).state == "open"
    relay.now += QUIET_SECONDS
    assert relay.attend(ANN).state == "absent"
    with pytest.raises(CacheMiss):
        relay.rooms.host(HostRequest(secret=SECRET, stored=[], wanted=1), CODE)


def test_an_expired_rooms_pictures_are_freed_with_no_request(relay):
    relay.send(ANN)
    room = weakref.ref(relay.rooms._rooms[CODE])
    relay.now += QUIET_SECONDS + 1
    relay.rooms.expire()
    assert room() is None


@pytest.mark.parametrize("settings", [{}, {"normalise": True}, {"unscaled": True}])
def test_a_student_gets_the_teachers_verdicts(relay, settings):
    classifiers, token = relay.rooms.classifiers, secrets.token_hex(16)
    pictures = [{"strokes": strokes} for strokes in (UP, CROSS, SQUARE)]
    keys = classifiers.embed(EmbedRequest(token=token, encoder="drawing", pictures=pictures))[
        "keys"
    ]
    examples = [{"label": min(n, 1), "kind": "drawing", "key": key} for n, key in enumerate(keys)]
    support = classifiers.fit(SupportRequest(token=token, settings=settings, examples=examples))[
        "key"
    ]
    asking = RoomPredictRequest(token=ANN, picture={"strokes": UP[:1] + CROSS})
    assert relay.rooms.predict(asking, CODE) == {}

    published = relay.rooms.prototypes(SupportKeyRequest(token=token, support=support))
    relay.host(
        classifier=published | {"classes": CLASSES, "encoder": "drawing", "settings": settings}
    )
    theirs = relay.rooms.predict(asking, CODE)
    teachers = Playground(classifiers).predict(
        PredictRequest(token=token, support=support, picture=asking.picture)
    )
    for metric, verdict in theirs["verdicts"].items():
        assert verdict == {name: teachers["verdicts"][metric][name] for name in verdict}
    assert theirs["unfamiliar"] == teachers["unfamiliar"]
