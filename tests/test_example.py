"""docs/examples/stock_components.py, run as its users would, and called as its page calls it."""

import sys

import pytest
import requests
from gradio_client import handle_file
from gradio_client.exceptions import AppError

from benchmarks.serving import ROOT, Server
from protonet import classify
from tests.making import ARROWS, SAMPLES


def test_the_stock_example_gives_the_librarys_verdicts(tmp_path):
    command = [sys.executable, ROOT / "docs" / "examples" / "stock_components.py"]
    query = SAMPLES / "all-point-up" / "iphone.HEIC"
    with Server(tmp_path, command, PYTHONPATH=str(ROOT)) as server, server.client() as client:
        assert not requests.get(f"{server.url}/config", timeout=30).json()["analytics_enabled"]
        with pytest.raises(AppError, match="two classes"):
            client.predict(handle_file(query), api_name="/ask")
        with pytest.raises(AppError, match=r"^blank\.png: the picture is blank"):
            client.predict([handle_file(SAMPLES / "refused" / "blank.png")], "a", api_name="/add")
        for name in ("up", "left", "down", "right"):
            files = list(map(handle_file, sorted((ARROWS / name).iterdir())))
            gallery, *_ = client.predict(files, name, api_name="/add")
        *verdicts, plot = client.predict(handle_file(query), api_name="/ask")
    assert len(gallery) == 12 and plot["plot"].startswith("data:image/")
    [expected] = classify(ARROWS, query)["results"]
    for metric, verdict in zip(("euclidean", "cosine"), verdicts, strict=True):
        assert verdict["label"] == "up"
        for shown in verdict["confidences"]:
            wanted = expected[metric]["probabilities"][shown["label"]]
            assert shown["confidence"] == pytest.approx(wanted, rel=1e-3)
