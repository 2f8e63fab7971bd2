"""A server that was started with a timm model."""

import json
import re
import sys
import zipfile

import pytest
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from benchmarks.serving import Server
from protonet.data.link import write_link
from protonet.data.project import write_project
from protonet.data.reading import load_data
from protonet.data.settings import Settings
from tests.browser.rooms import KITE, join, open_room
from tests.making import UP_FILE

OFFERED, OTHER = "timm/test_resnet.r160_in1k", "timm/test_vit.r160_in1k"
WITH_RANDOM_WEIGHTS = """
import timm
from protonet.cli.main import main

def create_model(name, pretrained, create=timm.create_model, **options):
    print("loading", name, flush=True)
    return create(name, **options)

timm.create_model = create_model
main(["app", "--encoder", "timm/test_resnet"])
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    command = [sys.executable, "-c", WITH_RANDOM_WEIGHTS]
    with Server(tmp_path_factory.mktemp("timm"), command) as running:
        yield running


def test_it_is_marked_explained_saved_and_shared_with_a_room(app, visit, server):
    expect(app.page.locator("#encoder-name")).to_have_text("Encoder: timm (not calibrated)")
    app.by("why").click()
    expect(app.by("marks").locator("path").first).to_be_attached()
    saved = zipfile.ZipFile(app.download(app.by("save-project").click))
    assert json.loads(saved.read("project.json"))["settings"]["encoder"] == OFFERED
    student = join(visit, server.url, open_room(app))
    student.draw(KITE)
    expect(student.by("verdict-cosine")).to_contain_text("not calibrated")


def test_a_visitor_cannot_make_it_load_another(visit, server, tmp_path):
    dataset = load_data("starter:doodles")
    dataset.settings = Settings(encoder=OTHER)
    refusal = f"{OTHER} is not on this server"
    app = visit(address=f"#set/{write_link(dataset)}")
    expect(app.page.locator("#explanation")).to_contain_text(refusal)
    asked = {"token": "0" * 32, "encoder": OTHER, "pictures": [{"strokes": KITE}]}
    assert "timm_model_not_offered" in server.post("embed", **asked).text
    (project := tmp_path / "project.zip").write_bytes(write_project(dataset))
    with server.client() as client:
        files = handle_file(project), handle_file(UP_FILE)
        for encoder in ("", OTHER):
            with pytest.raises(AppError, match=refusal):
                client.predict(*files, encoder, api_name="/classify")
        assert not client.predict(*files, OFFERED, api_name="/classify")["calibrated"]
    assert re.findall(r"loading (\S+)", server.log()) == [OFFERED.removeprefix("timm/")]
