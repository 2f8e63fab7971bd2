import time
import weakref

import pytest
import torch

from demo.playground.handlers import Playground
from demo.playground.messages import PredictRequest
from demo.server.cache import Cache, expire_everywhere
from demo.server.classifiers import Classifiers
from demo.server.encoders import Encoders
from demo.server.messages import EmbedRequest, SupportRequest
from tests.making import CROSS, SQUARE, UP

ANN, BOB = "a" * 32, "b" * 32


def test_what_has_expired_is_freed_with_no_request():
    cache = Cache(10**6, lambda _: 0, seconds=0.01)
    kept = weakref.ref(cache.put(ANN, "key", torch.zeros(1)))
    time.sleep(0.02)
    assert kept() is not None
    expire_everywhere()
    assert kept() is None


def test_a_visitors_new_versions_push_out_only_their_own():
    cache = Cache(10**6, lambda _: 0, most_each=2)
    for token, key in [(BOB, "0"), (ANN, "0"), (ANN, "1"), (ANN, "0"), (ANN, "2")]:
        cache.put(token, key, key)
    assert [cache.get(ANN, key) for key in "012"] == ["0", None, "2"] and cache.get(BOB, "0")


def test_a_query_becomes_the_same_example_without_being_sent_again():
    classifiers = Classifiers(Encoders())
    classifiers.encoders.get("drawing")

    def embedded(token, *drawings):
        pictures = [{"strokes": strokes} for strokes in drawings]
        return classifiers.embed(EmbedRequest(token=token, encoder="drawing", pictures=pictures))[
            "keys"
        ]

    def described(token, keys):
        examples = [{"label": n % 2, "kind": "drawing", "key": key} for n, key in enumerate(keys)]
        return classifiers.fit(SupportRequest(token=token, settings={}, examples=examples))

    keys = embedded(ANN, UP, CROSS)
    asking = PredictRequest(
        token=ANN, support=described(ANN, keys)["key"], picture={"strokes": SQUARE}
    )
    keys.append(Playground(classifiers).predict(asking)["key"])
    assert described(BOB, keys)["missing"] == [0, 1, 2]
    reused, sent = (
        classifiers.supports.require(token, described(token, known)["key"]).support.prototypes
        for token, known in [(ANN, keys), (BOB, embedded(BOB, UP, CROSS, SQUARE))]
    )
    assert reused == pytest.approx(sent, abs=1e-4)
