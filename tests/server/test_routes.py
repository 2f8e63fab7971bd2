import io
import json
import secrets
import select
import socket
import zipfile
from base64 import b64decode, b64encode

import numpy as np
import pytest
import requests
from gradio_client import handle_file
from gradio_client.exceptions import AppError

from protonet import classify, limits
from tests.making import CROSS, SAMPLES, SQUARE, UP, UP_FILE, png, snapshot, zipped

PLAIN_ZIP = SAMPLES / "archives" / "plain.zip"


def prepare(server):
    """A new visitor's requests, each of which succeeds."""
    token = secrets.token_hex(16)
    embed = {
        "token": token,
        "encoder": "drawing",
        "pictures": [{"strokes": s} for s in (UP, CROSS, SQUARE)],
    }
    keys = server.post("embed", **embed).json()["keys"]
    examples = [{"label": min(n, 1), "kind": "drawing", "key": key} for n, key in enumerate(keys)]
    describe = {
        "token": token,
        "settings": {"encoder": "auto"},
        "examples": examples,
        "held_out": None,
    }
    on = {"token": token, "support": server.post("support", **describe).json()["key"]}
    lay = on | {"aspect": 1.5, "perplexity": 2, "previous": [None, [0, 1], [2, 3]]}
    classes = [{"name": name, "style": 0, "pictures": [{"strokes": UP}]} for name in "ab"]
    fitted = {"map": server.post("map", **lay).json()["key"]}
    code = server.post("room-code", secret=token).json()["code"]
    named = {"classes": [{"id": name, "name": name, "style": 0} for name in "ab"]}
    classifier = server.post("prototypes", **on).json() | {"encoder": "drawing", "settings": {}}
    board = {"round": "examples", "locked": False, "blocked": [], "classifier": classifier | named}
    board |= named
    return {
        "embed": embed,
        "support": describe,
        "map": lay,
        "decide": on | fitted | {"picture": {"strokes": UP}},
        "disagreement": on | {"drawings": [UP]},
        "export": on
        | fitted
        | {"what": "results", "classes": classes, "query": {"strokes": UP}, "thumbnails": []},
        "save": {
            "classes": classes,
            "settings": {},
            "query": {"data": b64encode(png(UP)).decode()},
        },
        "lesson": {"lesson": "mean"},
        "scene/quick": on
        | {"lesson": "metrics", "scene": "regions", "state": {"query": [0, 1], "centre": True}},
        "scene/heavy": on
        | {"lesson": "mean", "scene": "shots", "state": {"shot": 2}}
        | {"support": None},
        "prototypes": on,
        "qr": {"link": server.url},
        "link": {"classes": classes, "settings": {}},
        f"room/{code}/host": {"secret": token, "board": board, "stored": ["a"], "wanted": 5},
        f"room/{code}/attend": {"token": token, "waiting": [token]},
        f"room/{code}/decide": {"token": token, "picture": {"strokes": UP}},
        f"room/{code}/send": {"token": token, "picture": {"strokes": UP}}
        | {"id": token, "class_id": "a", "round": "examples"},
        "arrange": {"paths": ["a/1.png", "b/1.png"]},
        "project-folder": {"files": {"a/1.png": b64encode(png(UP)).decode()}},
    }


def test_one_visitor_cannot_reach_anothers_work(server):
    theirs, stranger = prepare(server), {"token": secrets.token_hex(16)}
    for route in ("decide", "map", "export", "disagreement", "scene/quick", "prototypes"):
        assert server.post(route, **theirs[route] | stranger).status_code == 409
    assert server.post("support", **theirs["support"] | stranger).json()["missing"] == [0, 1, 2]
    keys = [server.post("embed", **theirs["embed"] | who).json()["keys"] for who in ({}, stranger)]
    assert not set(keys[0]) & set(keys[1])
    server.post("forget", **stranger)
    assert server.post("decide", **theirs["decide"]).json()["verdicts"]["euclidean"]["winner"] == 0
    server.post("forget", token=theirs["decide"]["token"])
    assert server.post("decide", **theirs["decide"]).status_code == 409


def test_mangled_requests_get_an_answer_or_a_message(server):
    odd = [
        None,
        True,
        -1,
        0,
        1,
        2,
        1e308,
        10**30,
        "",
        "x" * 3000,
        "\ud800",
        "=",
        [],
        [[]],
        [[[0, 0]]],
        {},
        float("nan"),
    ]
    rng = np.random.default_rng(0)

    def mangled(value):
        if not (value and isinstance(value, dict | list)) or rng.random() < 0.15:
            return odd[rng.integers(len(odd))]
        changed = value.copy()
        place = (
            list(value)[rng.integers(len(value))]
            if isinstance(value, dict)
            else rng.integers(len(value))
        )
        changed[place] = mangled(value[place])
        if rng.random() < 0.15:
            del changed[place]
        return changed

    for route, message in prepare(server).items():
        assert server.post(route, **message).ok
        for body in (json.dumps(mangled(message)) for _ in range(80)):
            reply = requests.post(f"{server.url}/playground/{route}", body, timeout=30)
            assert reply.status_code in (200, 409) or reply.json()["error"], (route, body[:500])
            if route.endswith("/host"):  # a student then meets whatever was published
                asking = {"token": "0" * 32, "picture": {"strokes": UP}}
                assert server.post(route.replace("host", "decide"), **asking).status_code < 500
        assert server.post(route, **message).ok
    assert "Traceback" not in server.log()


def test_pictures_leave_no_location_and_no_file(server):
    original = snapshot((90, 160, 60), size=(1500, 1100))
    kept = requests.post(f"{server.url}/playground/picture?name=a.jpg", original, timeout=30).json()
    classes = [{"name": "a", "style": 0, "pictures": [{"data": b64encode(original).decode()}]}]
    saved = zipfile.ZipFile(io.BytesIO(server.post("save", classes=classes, settings={}).content))
    for data in (b64decode(kept["data"]), saved.read("a/001.jpg")):
        assert data.startswith(b"\xff\xd8") and b"Exif" not in data
    assert server.files_on_disk() == []


@pytest.mark.parametrize(
    ("route", "message", "limit"),
    [
        ("decide", {"picture": {"strokes": [[[0, 0]]] * 1001}}, limits.STROKES),
        ("decide", {"picture": {"strokes": [[[0, 0]] * 20_001]}}, limits.POINTS),
        ("decide", {"extra": [0] * 3_000_001}, limits.JSON_VALUES),
        ("arrange", {"paths": [f"{n}/1.png" for n in range(21)]}, limits.PAGE_CLASSES),
        ("arrange", {"paths": [f"a/{n}.png" for n in range(1001)]}, limits.PAGE_EXAMPLES),
    ],
)
def test_input_past_a_limit_is_refused_by_name(server, route, message, limit):
    assert limit.message in server.post(route, **prepare(server)[route] | message).json()["error"]


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("playground/decide", limits.REQUEST_BYTES),
        ("gradio_api/upload", limits.UPLOAD_BYTES),
        ("gradio_api/queue/join", limits.REQUEST_BYTES),
    ],
)
def test_a_large_request_is_refused_before_it_is_sent(server, path, limit):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(
            f"POST /{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
            f"Content-Length: {limit.most + 1}\r\n\r\n".encode()
        )
        assert limit.message.encode() in connection.makefile("rb").read()


def test_a_request_that_hides_its_size_is_refused_too(server):
    reply = requests.post(
        f"{server.url}/playground/decide", (bytes(limits.MB) for _ in range(17)), timeout=30
    )
    assert (reply.status_code, reply.json()["error"]) == (
        413,
        str(limits.REQUEST_BYTES.error("the request")),
    )


def test_stalled_requests_give_way_even_to_their_own_address(server):
    held = [
        socket.create_connection(("127.0.0.1", server.port))
        for _ in range(limits.REQUESTS_AT_ONCE.most + 1)
    ]
    try:
        for connection in held:
            connection.sendall(
                b"POST /playground/decide HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n\r\n"
            )
        [ended, *_] = select.select(held, [], [], 30)[0]  # one has given way, so the rest are in
        assert limits.REQUESTS_AT_ONCE.message.encode() in ended.makefile("rb").read()
        assert server.post("arrange", paths=["a/1.png"]).ok
    finally:
        for connection in held:
            connection.close()


def test_gradios_other_routes_are_closed(server):
    own_file = f"{server.url}/page/setup.json"
    for path in (f"file={own_file}", f"proxy={own_file}", f"file={server.folder}/log", "deep_link"):
        assert requests.get(f"{server.url}/gradio_api/{path}", timeout=30).status_code == 404
    for path in ("process_recording", "component_server", "run/classify"):
        assert requests.post(f"{server.url}/gradio_api/{path}", timeout=30).status_code == 404


@pytest.fixture(scope="module")
def client(server):
    with server.client() as connected:
        yield connected


def test_the_api_gives_what_the_command_gives_and_keeps_nothing(server, client):
    answer = client.predict(handle_file(PLAIN_ZIP), handle_file(UP_FILE), api_name="/classify")
    expected = classify(PLAIN_ZIP, UP_FILE)
    assert (answer["encoder"], answer["classes"]) == ("drawing", expected["classes"])
    assert answer["results"][0]["query"] == UP_FILE.name
    assert answer["results"][0]["cosine"]["distances"] == pytest.approx(
        expected["results"][0]["cosine"]["distances"], abs=1e-4
    )
    assert server.files_on_disk() == []


def test_the_api_explains_bad_input_and_keeps_nothing(server, client, tmp_path):
    (tmp_path / "one.zip").write_bytes(zipped({"a/1.png": png(UP)}))
    for support, encoder, message in [
        (tmp_path / "one.zip", "", "two classes"),
        (PLAIN_ZIP, str(UP_FILE), "not on this server"),
    ]:
        with pytest.raises(AppError, match=message):
            client.predict(
                handle_file(support), handle_file(UP_FILE), encoder, api_name="/classify"
            )
    blank = client.predict(
        handle_file(PLAIN_ZIP), handle_file(SAMPLES / "refused" / "blank.png"), api_name="/classify"
    )
    assert blank["results"][0]["error"] == "blank.png: the picture is blank"
    assert server.files_on_disk() == []


def test_the_api_takes_no_path_or_url(server):
    for path in (str(PLAIN_ZIP), f"{server.url}/page/setup.json"):
        file = {"path": path, "meta": {"_type": "gradio.FileData"}}
        for route in ("call/classify", "queue/join"):
            reply = requests.post(
                f"{server.url}/gradio_api/{route}",
                json={"data": [file, file], "fn_index": 0, "session_hash": "a"},
                timeout=30,
            )
            assert "not accepted" in reply.json()["error"]


@pytest.mark.parametrize("route", ["call/classify", "queue/join"])
def test_a_malformed_call_gets_a_message_and_its_uploads_are_dropped(server, route):
    def post(path, **body):
        return requests.post(f"{server.url}/gradio_api/{path}", timeout=30, **body)

    for mangle in [
        lambda call: call["data"],
        lambda call: call | {"data": call["data"][:1], "event_data": call["data"][1]},
        lambda call: call | {"data": call["data"] * 2},
        lambda call: call | {"data": [*call["data"], 5]},
        lambda call: call | {"fn_index": 99},
        lambda call: call | {"session_hash": "\ud800"},
    ]:
        paths = post("upload", files=[("files", png(UP))] * 2).json()
        call = {"data": [{"path": path} for path in paths], "fn_index": 0, "session_hash": "a"}
        assert "/classify takes" in post(route, json=mangle(call)).json()["error"]
        assert "not accepted" in post(route, json=call).json()["error"]
    for kind in ("multipart/form-data", "multipart/form-data; boundary=x"):
        assert post("upload", data=b"cut", headers={"content-type": kind}).status_code == 422
    assert server.files_on_disk() == [] and "Traceback" not in server.log()
