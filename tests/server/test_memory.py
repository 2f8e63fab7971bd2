import time
import weakref

import pytest
import torch

from demo import memory
from demo.encoders import Encoders
from demo.messages import Decide, Describe, Embed
from demo.playground import Playground
from tests.making import CROSS, SQUARE, UP

ANN, BOB = "a" * 32, "b" * 32


def test_what_has_expired_is_freed_with_no_request(monkeypatch):
    monkeypatch.setattr(memory, "_SECONDS", 0.01)
    cache = memory.Memory(10**6, lambda _: 0)
    kept = weakref.ref(cache.put(ANN, "key", torch.zeros(1)))
    time.sleep(0.02)
    assert kept() is not None
    memory.expire_everywhere()
    assert kept() is None


def test_a_visitors_new_versions_push_out_only_their_own():
    cache = memory.Memory(10**6, lambda _: 0, most_each=2)
    for token, key in [(BOB, "0"), (ANN, "0"), (ANN, "1"), (ANN, "0"), (ANN, "2")]:
        cache.put(token, key, key)
    assert [cache.get(ANN, key) for key in "012"] == ["0", None, "2"] and cache.get(BOB, "0")


def test_a_query_becomes_the_same_example_without_being_sent_again():
    playground = Playground(Encoders())
    playground.encoders.get("drawing")

    def embedded(token, *drawings):
        pictures = [{"strokes": strokes} for strokes in drawings]
        return playground.embed(Embed(token=token, encoder="drawing", pictures=pictures))["keys"]

    def described(token, keys):
        examples = [{"label": n % 2, "kind": "drawing", "key": key} for n, key in enumerate(keys)]
        return playground.describe(Describe(token=token, settings={}, examples=examples))

    keys = embedded(ANN, UP, CROSS)
    asking = Decide(token=ANN, support=described(ANN, keys)["key"], picture={"strokes": SQUARE})
    keys.append(playground.decide(asking)["key"])
    assert described(BOB, keys)["missing"] == [0, 1, 2]
    reused, sent = (
        playground.supports.require(token, described(token, known)["key"]).support.prototypes
        for token, known in [(ANN, keys), (BOB, embedded(BOB, UP, CROSS, SQUARE))]
    )
    assert reused == pytest.approx(sent, abs=1e-4)
