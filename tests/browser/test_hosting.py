"""Deploying, a rehearsal of the Space, and replicas. The Hub and ZeroGPU are local mocks."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from gradio_client import handle_file
from playwright.sync_api import expect

from benchmarks.serving import ROOT, Server
from tests.browser.rooms import STARTER, expect_delivered, join, open_room, send
from tests.making import CROSS, SAMPLES, SQUARE, UP, UP_FILE


@contextlib.contextmanager
def mock(answer):
    """`answer` takes a path and a body, and gives JSON or a page."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = answer(self.path, self.rfile.read(int(self.headers["content-length"] or 0)))
            body = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
            self.send_response(404 if reply is None else 200)
            self.send_header("content-length", len(body))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def deploy(files, folder, *options):
    """Changes `files` as the Hub would. Returns the process, and how the Space was made."""
    made = {}

    def hub(path, body):
        if path == "/api/repos/create":
            made.update(json.loads(body))
            return {"url": f"{address}/spaces/someone/playground"}
        if "/tree/" in path:
            return [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
        if "/preupload/" in path:
            plain = {"uploadMode": "regular", "shouldIgnore": False}
            return {"files": [plain | file for file in json.loads(body)["files"]]}
        if "/commit/" in path:
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    files[line["value"]["path"]] = b64decode(line["value"]["content"])
                elif line["key"] == "deletedFile":
                    del files[line["value"]["path"]]
            return {"commitUrl": f"{address}/spaces/someone/playground/commit/0", "commitOid": "0"}
        return {} if path == "/api/validate-yaml" else None

    with mock(hub) as address:
        settings = {"HF_ENDPOINT": address, "HF_TOKEN": "hf_mock", "HF_HOME": str(folder)}
        command = [sys.executable, "-m", "protonet", "deploy", "someone/playground", *options]
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True
        )
    return done, made


@contextlib.contextmanager
def nginx(folder, replicas):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    proxy = Server(folder, [program, "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"])
    site = (ROOT / "docs" / "nginx.conf").read_text().replace(" 7860;", f" 127.0.0.1:{proxy.port};")
    for port, replica in zip((7861, 7862), replicas, strict=True):
        site = site.replace(f":{port};", f":{replica.port};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {proxy.scratch};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{site}}}"
    )
    with proxy:
        yield proxy


def test_deploying_updates_a_space_and_spares_another_app(tmp_path):
    files = {"protonet/method.py": b"", "protonet/old.py": b"", "notes.md": b"mine"}
    done, made = deploy(files, tmp_path, "--zero-gpu")
    assert done.returncode == 0, done.stderr
    assert (made["type"], made["sdk"], made["hardware"]) == ("space", "gradio", "zero-a10g")
    assert "protonet/old.py" not in files and files["protonet/method.py"]
    assert {name.partition("/")[0] for name in files} == {
        *("app.py", "requirements.txt", "README.md", "LICENSE", "protonet", "demo", "assets"),
        "notes.md",
    }
    assert not [name for name in files if name.endswith(".pyc")]

    files = {"app.py": b"theirs"}
    done, _ = deploy(files, tmp_path)
    assert done.returncode == 1 and "another app" in done.stderr and files == {"app.py": b"theirs"}


def test_the_uploaded_files_run_on_zerogpu_behind_a_proxy_in_a_cross_site_frame(browser, tmp_path):
    files, heard, space = {}, [], tmp_path / "space"
    deploy(files, tmp_path)
    for name, content in files.items():
        (space / name).parent.mkdir(parents=True, exist_ok=True)
        (space / name).write_bytes(content)
    with contextlib.ExitStack() as stack:
        zero_gpu = stack.enter_context(mock(lambda path, _: heard.append(path) or {}))
        environment = {
            "SPACES_ZERO_GPU": "true",
            "SPACES_ZERO_DEVICE_API_URL": zero_gpu,
            "ZEROGPU_OFFLOAD_DIR": str(tmp_path / "offloaded"),
            "HF_HOME": str(tmp_path),
            "PYTHONPATH": "",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        app = Server(tmp_path / "app", [sys.executable, "app.py"], inside=space, **environment)
        stack.enter_context(app)
        proxy = stack.enter_context(nginx(tmp_path / "proxy", [app, app]))
        inner = proxy.url.replace("127.0.0.1", "space.test")
        outer = stack.enter_context(
            mock(lambda *_: f'<html><iframe src="{inner}" width="1250" height="700"></iframe>')
        )
        page = stack.enter_context(browser.new_context()).new_page()
        page.goto(outer.replace("127.0.0.1", "hub.test"))
        frame = page.frame_locator("iframe")
        expect(frame.get_by_test_id("winner").first).to_have_text("ghost", timeout=60_000)
        frame.get_by_role("tab", name="Lessons").click()
        frame.get_by_role("link", name="Zero-shot").click()
        expect(frame.locator("mark")).to_be_visible()
    assert heard == ["/startup-report"]
    assert {p.relative_to(space).as_posix() for p in space.rglob("*") if p.is_file()} == set(files)


def test_a_room_behind_nginx_outlives_its_replica(visit, tmp_path):
    with (
        Server(tmp_path / "one") as one,
        Server(tmp_path / "two") as two,
        nginx(tmp_path / "proxy", [one, two]) as proxy,
    ):
        files = map(handle_file, [SAMPLES / "archives" / "plain.zip", UP_FILE])
        with proxy.client() as client:
            [answer] = client.predict(*files, api_name="/classify")["results"]
        assert answer["cosine"]["label"] == "up"

        teacher = visit(proxy.url)
        code = open_room(teacher, approve=False)
        ann, bob = (join(visit, proxy.url, code) for _ in range(2))
        send(ann, UP)
        expect_delivered(ann, 1)
        [home] = [
            replica
            for replica in (one, two)
            if replica.post(f"room/{code}/attend", token="0" * 32, waiting=[]).json()["state"]
            == "open"
        ]
        teacher.context.set_offline(True)
        with bob.page.expect_response("**/send"):
            send(bob, CROSS, "kite")
        home.stop()
        teacher.context.set_offline(False)
        send(ann, SQUARE, "robot")
        expect_delivered(ann, 2)
        expect_delivered(bob, 1)
        teacher.expect_classes(STARTER | {"ghost": 5, "robot": 5, "kite": 5})
        expect(teacher.by("map").locator(".tiles g")).to_have_count(19)
        bob.draw(UP)
        expect(bob.by("winner").first).not_to_be_empty()
        assert proxy.files_on_disk() == []
