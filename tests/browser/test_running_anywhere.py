"""The installed package: launched, mounted, behind a password, shared, and in a notebook."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
import requests
from gradio.tunneling import BINARY_FILENAME
from gradio_client import Client, handle_file
from nbclient import NotebookClient
from playwright.sync_api import expect

from benchmarks.serving import ROOT, Server
from demo.backend import endpoints
from demo.classroom.rooms import Rooms
from demo.server.classifiers import Classifiers
from demo.server.encoders import Encoders
from tests.browser.driving import open_lesson
from tests.browser.proxy import proxy
from tests.browser.rooms import KITE, STARTER, expect_delivered, join, open_room, send
from tests.making import ARROWS, SAMPLES, UP, UP_FILE

LOGIN = ("class", "secret")
OFFLINE_PIP = {"PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1"}  # 0 is off


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    source = tmp_path_factory.mktemp("repository") / "source"
    left_out = shutil.ignore_patterns(".*", "tests", "build", "*.egg-info", "*.checkpoint")
    shutil.copytree(ROOT, source, ignore=left_out)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "all"]):
        subprocess.run(["git", *step], cwd=source, check=True, capture_output=True)
    return source


@pytest.fixture(scope="module")
def installed(repository):
    """The folder in which a wheel is installed."""
    folder, pip = repository.parent, [sys.executable, "-m", "pip", "--quiet"]
    options = {"check": True, "env": os.environ | OFFLINE_PIP}
    subprocess.run([*pip, "wheel", "-w", folder, repository], **options)
    subprocess.run([*pip, "install", "--target", folder / "site", *folder.glob("*.whl")], **options)
    return folder / "site"


def tunnel_settings(folder, port):
    """Returns settings that replace the tunnel's program, which would call Gradio's servers."""
    program = folder / "gradio" / "frpc" / BINARY_FILENAME
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\necho 'start proxy success: http://shared.test:{port}'\n")
    program.chmod(0o755)
    return {"HF_HOME": str(folder), "GRADIO_SHARE_SERVER_ADDRESS": "127.0.0.1:1"}


@pytest.fixture(scope="module")
def site(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [
        sys.executable,
        Path(shutil.copy(Path(__file__).with_name("course_site.py"), folder)),
    ]
    # On Kaggle, Gradio opens a tunnel unless it is told not to.
    settings = tunnel_settings(folder, 1) | {"KAGGLE_KERNEL_RUN_TYPE": "Interactive"}
    server = Server(folder, command, PYTHONPATH=str(installed), **settings)
    server.environment["SITE_PORT"] = server.environment.pop("GRADIO_SERVER_PORT")
    with server:
        server.launched = requests.get(f"{server.url}/launched", timeout=30).json()
        assert server.launched["package"].startswith(str(installed))
        yield server


def use_every_tab(visit, url, **options):
    """Draws, reads a lesson and runs a room. Returns the teacher and a student."""
    teacher = visit(url, **options)
    teacher.draw(KITE)
    teacher.expect_winner("kite")
    expect(open_lesson(teacher, "mean").locator("math").first).to_be_visible()
    student = join(visit, url, open_room(teacher, approve=False), **options)
    send(student, UP)
    expect_delivered(student, 1)
    teacher.expect_classes(STARTER | {"ghost": 5})
    return teacher, student


def invitation(teacher):
    return teacher.page.locator(".invitation a").get_attribute("href").partition("#")[0]


def test_the_wheel_holds_only_our_own_names_and_its_command_works(installed, tmp_path):
    names = {path.name for path in installed.iterdir() if path.suffix != ".dist-info"}
    assert names == {"bin", "protonet", "protonet_demo"}
    command = [installed / "bin" / "protonet", "classify", ARROWS, UP_FILE, "--json"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment)
    assert json.loads(printed)["results"][0]["euclidean"]["label"] == "up"


def test_it_is_not_shared_on_a_host_where_gradio_would_share_it(site):
    assert site.launched["public"] is None and "public URL" not in site.log()


def test_it_works_mounted_and_leaves_its_host_alone(visit, site):
    url = f"{site.url}/course/protonet"
    teacher, _ = use_every_tab(visit, url)
    assert invitation(teacher) == f"{url}/"
    relay = requests.get(f"{url}/gradio_api/file={site.url}/launched", timeout=30)
    assert relay.json()["phrase"]["key"] == "error.no_such_route"
    large = b"0" * 20_000_000
    assert requests.post(f"{url}/playground/decide", large, timeout=30).status_code == 413
    assert requests.post(f"{site.url}/course/homework", large, timeout=30).json() == len(large)


def test_it_works_behind_a_proxy_that_takes_off_a_prefix_which_its_routes_share(visit, site):
    with proxy(lambda: urlsplit(site.launched["local"]).port, "/playground") as port:
        use_every_tab(visit, f"http://127.0.0.1:{port}/playground")


def test_it_works_behind_a_password(visit, site):
    teacher, student = use_every_tab(visit, f"{site.url}/private", login=LOGIN)
    teacher.context.clear_cookies()
    expect(teacher.notice("no longer logged in")).to_be_visible()
    send(student, KITE, "kite")
    teacher.button("Reload").click()
    teacher.log_in(*LOGIN)
    teacher.expect_classes(STARTER | {"ghost": 5, "kite": 5})


def test_every_route_needs_the_password(site):
    url, classifiers = f"{site.url}/private", Classifiers(Encoders())
    names = [name.format(code="0" * 10) for name in endpoints(classifiers, Rooms(classifiers))]
    main = re.search(r"page/\w+/main\.js", requests.get(f"{site.url}/course/protonet/").text)[0]
    posts = [f"playground/{name}" for name in names]
    posts += [f"gradio_api/{name}" for name in ("upload", "queue/join", "call/classify")]
    gets = [main, "page/setup.json", "config"]
    gets += [f"gradio_api/{name}" for name in ("info", "queue/data", "call/classify/a")]
    for method, paths in (("POST", posts), ("GET", gets)):
        for path in paths:
            assert requests.request(method, f"{url}/{path}", timeout=30).status_code == 401, path
    wrong = {"username": "class", "password": "guess"}
    assert requests.post(f"{url}/login", wrong, timeout=30).status_code == 400

    files = map(handle_file, [SAMPLES / "archives" / "plain.zip", UP_FILE])
    with contextlib.closing(Client(url, auth=LOGIN, analytics_enabled=False)) as client:
        [answer] = client.predict(*files, api_name="/classify")["results"]
    assert answer["cosine"]["label"] == "up"


def test_a_course_page_frames_one_lesson_and_the_playground(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site.url}/course/week-1")
        lesson, playground = (page.locator("iframe").nth(n).content_frame for n in range(2))
        expect(playground.get_by_test_id("winner").first).to_have_text("ghost")
        handle = lesson.get_by_role("button", name="Example 1 of A")
        expect(handle).to_be_visible()
        assert page.evaluate("scrollY") == 0
        for frame in (lesson, playground):
            expect(frame.get_by_role("tab")).to_have_count(0)
            expect(frame.get_by_role("link")).to_have_text(["Open in a new tab ↗"])
        handle.press("ArrowRight")
        page.frames[1].wait_for_function("location.hash.includes('?')")
        with context.expect_page() as opened:
            lesson.get_by_role("link").click()
        expect(opened.value).to_have_url(page.frames[1].url.replace("?embed", ""))


def test_a_shared_app_invites_by_its_public_address_where_the_camera_works(
    visit, installed, tmp_path
):
    with proxy(lambda: server.port, tls_folder=tmp_path) as port:
        public = f"https://shared.test:{port}"
        command = [installed / "bin" / "protonet", "app", "--share"]
        settings = tunnel_settings(tmp_path, port)
        with Server(tmp_path, command, PYTHONPATH=str(installed), **settings) as server:
            server.wait_for("Anyone on the internet who has this address can")
            assert f"Students: {public}/" in server.log()
            teacher = visit(server.url)
            teacher.choose("More", "Share as a link")
            expect(teacher.page.locator("dialog input")).to_have_value(re.compile(f"^{public}/#"))
            teacher.page.keyboard.press("Escape")
            code = open_room(teacher, approve=False)
            expect(teacher.page.locator(".invitation")).to_contain_text("Anyone on the internet")
            assert invitation(teacher) == f"{public}/"

            student = join(visit, public, code, ignore_https_errors=True)
            send(student, UP)
            expect_delivered(student, 1)
            student.button("Camera").click()
            student.page.wait_for_function("document.querySelector('video')?.videoWidth > 0")


def test_the_colab_notebook_installs_from_git_and_opens_the_app_inline(
    visit, repository, tmp_path, monkeypatch
):
    target = tmp_path / "site"
    target.mkdir()
    for name, value in (OFFLINE_PIP | {"PIP_TARGET": target, "PYTHONPATH": target}).items():
        monkeypatch.setenv(name, str(value))
    notebook = nbformat.read(ROOT / "docs" / "colab.ipynb", as_version=4)
    install = notebook.cells[1]
    install.source = re.sub(r'"https://\S+"', json.dumps(repository.as_uri()), install.source)
    notebook.cells.append(nbformat.v4.new_code_cell("print(protonet.__file__)"))
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        printed = "".join(output.get("text", "") for output in outputs)
        assert "euclidean kite\ncosine kite\ntall" in printed and str(target) in printed
        [frame] = filter(None, (output.get("data", {}).get("text/html") for output in outputs))
        url = re.search(r'src="(http://127\.0\.0\.1:\d+)/"', frame)[1]
        teacher, _ = use_every_tab(visit, url)
        page = teacher.context.new_page()
        page.goto(f"{url}/robots.txt")  # only a local page may frame a local address
        page.set_content(frame)
        inline = page.locator("iframe").content_frame
        expect(inline.get_by_test_id("winner").first).not_to_be_empty()
