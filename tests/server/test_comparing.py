"""The routes of the table that compares the encoders."""

import secrets

from demo.server.classifiers import VERSIONS
from tests.making import CROSS, SQUARE, UP, ZIGZAG

PICTURES = [{"strokes": strokes} for strokes in (UP, CROSS, SQUARE, ZIGZAG)]


def support(server, token, labels=(0, 0, 1, 1)):
    keys = server.post("embed", token=token, encoder="pixels", pictures=PICTURES).json()["keys"]
    examples = [{"label": k, "kind": "drawing", "key": keys[n % 4]} for n, k in enumerate(labels)]
    return {"token": token, "settings": {"encoder": "pixels"}, "examples": examples}


def test_rows_do_not_push_out_the_support_set_that_gives_the_verdicts(server):
    token = secrets.token_hex(16)
    key = server.post("support", **support(server, token)).json()["key"]
    for more in range(1, VERSIONS + 2):
        row = server.post("compare/row", **support(server, token, [0, 0, 1] + [1] * more)).json()
        assert row["cells"]["linear"]["total"] == 3 + more
    assert server.post("decide", token=token, support=key, picture=PICTURES[0]).ok


def test_only_a_visitors_own_rows_for_one_set_are_ranked(server):
    token = secrets.token_hex(16)
    sets = [support(server, token, labels) for labels in ([0, 0, 1], [0, 0, 1, 1])]
    three, four = (server.post("compare/row", **request).json()["key"] for request in sets)

    def rank(token, **rows):
        return server.post("compare/rank", token=token, rows=rows)

    assert rank(token, pixels=four).json() == {"behind": {"pixels": []}}
    assert rank(secrets.token_hex(16), pixels=four).status_code == 409
    assert "different examples" in rank(token, pixels=four, drawing=three).json()["error"]
