import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import requests
import yaml
from packaging.requirements import Requirement

from benchmarks.serving import ROOT, Server
from tests.making import ARROWS, UP_FILE


def run(*arguments, **options):
    return subprocess.run(
        list(map(str, arguments)), check=True, capture_output=True, text=True, **options
    ).stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_works_installed_outside_the_checkout(tmp_path, route):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "tests", "build", "*.egg-info", "*.checkpoint"),
    )
    pip = [sys.executable, "-m", "pip"]
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source)
        [package] = tmp_path.glob("*.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "all"],
        ):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--target", site, package)
    shutil.rmtree(source)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        "bin",
        "protonet",
        "protonet_demo",
    }

    program, environment = site / "bin" / "protonet", {"PYTHONPATH": str(site)}
    printed = run(
        program, "classify", ARROWS, UP_FILE, "--json", cwd=tmp_path, env=os.environ | environment
    )
    assert json.loads(printed)["results"][0]["euclidean"]["label"] == "up"
    with Server(tmp_path, [program, "app"], **environment) as server:
        for path in ("page/main.js", "page/playground/playground.css", "page/setup.json"):
            assert requests.get(f"{server.url}/{path}", timeout=30).ok


def test_the_space_front_matter_fits_the_project():
    matter = yaml.safe_load(
        re.match(r"---\n(.*?)\n---", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    )
    [gradio] = [
        r
        for r in map(
            Requirement, re.findall(r"(?m)^\w\S*", (ROOT / "requirements.txt").read_text())
        )
        if r.name == "gradio"
    ]
    assert matter["sdk"] == "gradio" and (ROOT / matter["app_file"]).is_file()
    assert matter["sdk_version"] in gradio.specifier and version("gradio") in gradio.specifier
    assert isinstance(matter["python_version"], str) and len(matter["short_description"]) <= 60


def test_the_command_of_an_editable_install_serves_the_page_from_anywhere(tmp_path):
    if not (program := Path(sys.executable).with_name("protonet")).exists():
        pytest.skip("needs the project installed, as ./run test does")
    with Server(tmp_path, [program, "app"], PYTHONPATH="") as server:
        assert server.post("lessons").json()["lessons"]
