"""From the playground's menu to the exported web page, as a person who unzips it finds it."""

import re
import shutil
import subprocess
import tarfile
import zipfile

import pytest
from playwright.sync_api import expect

from protonet.classifier.export_zip import FOLDER
from tests.making import UP_FILE

RUNTIME, PACKAGE = re.findall(
    r'src="(https://cdn.jsdelivr.net/npm/(onnxruntime-web@[\d.]+)/dist/)',
    (FOLDER / "index.html").read_text("utf-8"),
)[0]


@pytest.fixture
def runtime(cache):
    """A folder with npm's copy of the files that the page would fetch."""
    folder = cache.mkdir(PACKAGE)
    if not (folder / "package").is_dir():
        if not (npm := shutil.which("npm")):
            pytest.skip("needs npm, to fetch onnxruntime-web")
        name = subprocess.check_output([npm, "pack", "--silent", PACKAGE], cwd=folder, text=True)
        with tarfile.open(folder / name.strip()) as archive:
            wanted = (m for m in archive if re.search(r"wasm\.min\.js$|threaded\.\w+$", m.name))
            archive.extractall(folder, wanted, filter="data")
    return folder / "package" / "dist"


def test_the_exported_page_gives_the_playgrounds_verdict(app, browser, runtime, tmp_path):
    name = "<b>箭头</b>"
    app.card(1).get_by_test_id("class-name").fill(name)
    app.card(1).get_by_test_id("upload-examples").set_input_files(UP_FILE)
    app.card(1).get_by_test_id("example").nth(4).wait_for()
    zipfile.ZipFile(app.download(lambda: app.choose("Export", "the classifier"))).extractall(
        tmp_path
    )
    expect(app.notice("index.html")).to_contain_text("photographed paper")
    query = sorted(UP_FILE.parent.iterdir())[1]
    app.page.locator("#upload-query").set_input_files(query)
    app.expect_winner(name)
    shown = app.by("verdict-euclidean").locator(".score", has_text=name).inner_text()

    page, faults = browser.new_page(), []

    def serve(route):
        url = route.request.url
        if url.startswith(RUNTIME):
            headers = {"access-control-allow-origin": "*"}
            route.fulfill(path=runtime / url.removeprefix(RUNTIME), headers=headers)
        elif url.startswith("https://site.test/"):
            route.fulfill(path=tmp_path / "index.html", status=200 if "index" in url else 404)
        else:
            faults.append(url)
            route.abort()

    page.route(re.compile("^http"), serve)
    page.on("pageerror", faults.append)
    page.goto((tmp_path / "index.html").as_uri())
    for button, file, then in [
        ("model.onnx", UP_FILE, "could not be loaded"),
        ("model.onnx", tmp_path / "model.onnx", "Draw below"),
        ("a picture", tmp_path / "README.txt", "cannot read"),
        ("a picture", query, name),
    ]:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name=button).click()
        chooser.value.set_files(file)
        expect(page.get_by_role("status")).to_contain_text(then, timeout=120_000)
    share = page.get_by_role("row", name=name).get_by_role("cell").nth(1).inner_text()
    assert share in shown

    page.locator("canvas").drag_to(page.locator("canvas"), target_position={"x": 20, "y": 20})
    expect(page.get_by_role("status")).to_contain_text("None of these")

    with page.expect_response("**/model.onnx"):  # on a web site, it looks for the model by itself
        page.goto("https://site.test/index.html")
    page.close()
    assert faults == []
