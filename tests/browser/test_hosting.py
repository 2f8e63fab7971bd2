"""A rehearsal of the Space, and replicas. The Hub and ZeroGPU are local mocks."""

import contextlib
import sys

from gradio_client import handle_file
from playwright.sync_api import expect

from benchmarks.serving import Server
from tests.browser.rooms import STARTER, expect_delivered, join, open_room, send
from tests.hosts import mock, nginx
from tests.hub import Hub
from tests.making import CROSS, SAMPLES, SQUARE, UP, UP_FILE


def test_the_uploaded_files_run_on_zerogpu_behind_a_proxy_in_a_cross_site_frame(browser, tmp_path):
    hub, heard, space = Hub(), [], tmp_path / "space"
    assert hub.deploy().code == 0
    for name, content in hub.files.items():
        (space / name).parent.mkdir(parents=True, exist_ok=True)
        (space / name).write_bytes(content)
    with contextlib.ExitStack() as stack:
        zero_gpu = stack.enter_context(mock(lambda path, _: heard.append(path) or {}))
        environment = {
            "SPACES_ZERO_GPU": "1",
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
    left = {path.relative_to(space).as_posix() for path in space.rglob("*") if path.is_file()}
    assert left == set(hub.files)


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
