"""Accuracy against shots on Quick, Draw!, beside nearest neighbour and Matching Networks."""

from pathlib import Path

from protonet.classifier.task import Task
from protonet.data.public import quickdraw
from protonet.episodes import EpisodeShape
from protonet.evaluation.baselines import compare, methods
from protonet.evaluation.scoring import LabelledEmbeddings
from protonet.experiments.workspace import TEST_EPISODES, Workspace

SHOTS = (1, 2, 3, 5, 10, 20)
WAY, QUERIES = 5, 15


def run(workspace: Workspace) -> Path:
    pools = [Task.fit(quickdraw.load(split), "drawing").support for split in ("val", "test")]
    validation, test = (LabelledEmbeddings(pool.examples, pool.labels) for pool in pools)
    usual = pools[0].calibration.temperature("euclidean", 1)
    rows, episodes = [], workspace.episodes(TEST_EPISODES)
    for shot in SHOTS:
        shape = EpisodeShape(WAY, shot, QUERIES)
        # To be fair to Matching Networks, their temperature is the best on validation classes.
        heads = {str(t): methods(t)["matching"] for t in (usual * 2**n for n in range(-2, 4))}
        tried = compare(validation, shape, workspace.episodes(300), heads)
        best = float(max(tried, key=lambda temperature: tried[temperature]["accuracy"]))
        scores = compare(test, shape, episodes, methods(best))
        rows.append({"shot": shot, "matching_temperature": best} | scores)
    settings = {"data": "quickdraw:test", "encoder": "drawing", "way": WAY, "queries": QUERIES}
    return workspace.write("shots", settings | {"episodes": episodes, "seed": 0, "rows": rows})
