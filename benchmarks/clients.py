"""Visitors over HTTP, to this app and to the stock one."""

import secrets
import sys
from pathlib import Path
from statistics import median
from typing import Any

from gradio_client import Client, handle_file

from benchmarks.comparison import timed
from benchmarks.serving import ROOT, Server, session
from protonet.data.dataset import Dataset
from protonet.images.picture import Source

STOCK = "the stock app"
QUERIES = 20


def stock_server(folder: Path) -> Server:
    program = ROOT / "benchmarks" / "stock_app.py"
    return Server(folder / "stock", [sys.executable, program, folder / "support"])


def ask(client: Client, folder: Path, query: Source, *before: Any) -> float:
    """The seconds that an app's /classify takes."""
    query.open().image.save(path := folder / f"{secrets.token_hex()}.png")
    return timed(lambda: client.predict(*before, handle_file(path), api_name="/classify"))[0]


def stock_seconds(folder: Path, queries: list[Source]) -> float:
    with stock_server(folder) as server, server.client() as client:
        return median([ask(client, folder, query) for query in queries[: QUERIES + 1]][1:])


class Visitor:
    """Sends what the page sends."""

    def __init__(self, server: Server, support: Dataset, encoder: str = "drawing") -> None:
        self.server, self.encoder, self.token = server, encoder, secrets.token_hex(16)
        self.examples: list[dict[str, Any]] = []
        self.map: dict[str, Any] = {"key": None, "examples": []}
        for label, sources in enumerate(support.classes.values()):
            self.embed(label, list(map(self.payload, sources)))
        self.fit()

    def call(self, route: str, **message: Any) -> dict[str, Any]:
        reply = self.server.post(route, token=self.token, **message)
        reply.raise_for_status()
        return reply.json()

    def payload(self, source: Source) -> dict[str, Any]:
        """The page uploads a file first, and from then on sends the copy that it gets back."""
        if not source.read:
            return {"strokes": source.strokes}
        reply = session().post(f"{self.server.url}/playground/picture", source.read(), timeout=300)
        return {"data": reply.json()["data"]}

    def embed(self, label: int, pictures: list[dict[str, Any]]) -> None:
        keys = self.call("embed", encoder=self.encoder, pictures=pictures)["keys"]
        self.examples += [{"label": label, "kind": "drawing", "key": key} for key in keys]

    def fit(self) -> None:
        settings = {"encoder": self.encoder}
        self.support = self.call("support", settings=settings, examples=self.examples)["key"]
        self.map["key"] = None

    def fit_map(self) -> None:
        previous = (self.map["examples"] + [None] * len(self.examples))[: len(self.examples)]
        self.map = self.call("map", support=self.support, aspect=1.5, previous=previous)

    def predict(self, query: Source) -> None:
        picture = self.payload(query)
        self.call("decide", support=self.support, map=self.map["key"], picture=picture)
