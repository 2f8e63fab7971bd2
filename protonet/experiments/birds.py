"""Zero-shot on birds, by the code behind `protonet zero-shot`. No weights are kept."""

from pathlib import Path

from protonet.data import birds
from protonet.described import Described
from protonet.experiments.bench import Bench
from protonet.task import Task


def run(bench: Bench) -> Path:
    photos, table, unseen = birds.load()
    described = Described.of(Task.of(photos, "photo"), table, unseen)
    settings = {"encoder": "photo", "attributes": len(table.names)}
    return bench.write("birds", settings | described.scores)
