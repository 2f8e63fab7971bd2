"""Visitors over HTTP, to this app and to the stock one."""

import secrets
import sys
from pathlib import Path
from statistics import median
from typing import Any

from gradio_client import Client, handle_file

from benchmarks.race import timed
from benchmarks.serving import ROOT, Server
from protonet.files.collection import Collection
from protonet.pictures.picture import Source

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

    def __init__(self, server: Server, support: Collection, encoder: str = "drawing") -> None:
        self.server, self.encoder, self.token = server, encoder, secrets.token_hex(16)
        self.examples: list[dict[str, Any]] = []
        self.laid: dict[str, Any] = {"key": None, "examples": []}
        for label, sources in enumerate(support.classes.values()):
            self.embed(label, [{"strokes": source.strokes} for source in sources])
        self.describe()

    def call(self, route: str, **message: Any) -> dict[str, Any]:
        reply = self.server.post(route, token=self.token, **message)
        reply.raise_for_status()
        return reply.json()

    def embed(self, label: int, pictures: list[dict[str, Any]]) -> None:
        keys = self.call("embed", encoder=self.encoder, pictures=pictures)["keys"]
        self.examples += [{"label": label, "kind": "drawing", "key": key} for key in keys]

    def describe(self) -> None:
        settings = {"encoder": self.encoder}
        self.support = self.call("support", settings=settings, examples=self.examples)["key"]
        self.laid["key"] = None

    def lay(self) -> None:
        previous = (self.laid["examples"] + [None] * len(self.examples))[: len(self.examples)]
        self.laid = self.call("map", support=self.support, aspect=1.5, previous=previous)

    def decide(self, query: Source) -> None:
        picture = {"strokes": query.strokes}
        self.call("decide", support=self.support, map=self.laid["key"], picture=picture)
