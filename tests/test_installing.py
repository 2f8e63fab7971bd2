import re
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

from benchmarks.serving import ROOT, Server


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
