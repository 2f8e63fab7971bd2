"""Accuracy against shots on Quick, Draw!, beside nearest neighbour and Matching Networks."""

from pathlib import Path

from protonet.data import quickdraw
from protonet.episodes import Shape
from protonet.experiments.bench import TEST_EPISODES, Bench
from protonet.measuring.evaluation import Labelled
from protonet.measuring.shots import compare, methods
from protonet.task import Task

SHOTS = (1, 2, 3, 5, 10, 20)
WAY, QUERIES = 5, 15


def run(bench: Bench) -> Path:
    pools = [Task.of(quickdraw.load(split), "drawing").support for split in ("val", "test")]
    validation, test = (Labelled(pool.examples, pool.labels) for pool in pools)
    usual = pools[0].scale.temperature("euclidean", 1)
    rows, episodes = [], bench.episodes(TEST_EPISODES)
    for shot in SHOTS:
        shape = Shape(WAY, shot, QUERIES)
        # To be fair to Matching Networks, their temperature is the best on validation classes.
        heads = {str(t): methods(t)["matching"] for t in (usual * 2**n for n in range(-2, 4))}
        tried = compare(validation, shape, bench.episodes(300), heads)
        best = float(max(tried, key=lambda temperature: tried[temperature]["accuracy"]))
        scores = compare(test, shape, episodes, methods(best))
        rows.append({"shot": shot, "matching_temperature": best} | scores)
    settings = {"data": "quickdraw:test", "encoder": "drawing", "way": WAY, "queries": QUERIES}
    return bench.write("shots", settings | {"episodes": episodes, "seed": 0, "rows": rows})
