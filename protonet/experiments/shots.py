"""Accuracy against shots on Quick, Draw!, beside nearest neighbour and Matching Networks.

It also measures what uneven shots do to the two metrics, and writes that to uneven.json.
"""

from pathlib import Path

from protonet.classifier.task import Task
from protonet.data.public import quickdraw
from protonet.episodes import EpisodeShape
from protonet.evaluation.baselines import compare, methods
from protonet.evaluation.scoring import LabelledEmbeddings
from protonet.experiments.drawing import uneven
from protonet.experiments.workspace import TEST_EPISODES, Workspace

SHOTS = (1, 2, 3, 5, 10, 20)
WAY, QUERIES = 5, 15


def run(workspace: Workspace) -> Path:
    tasks = [Task.fit(quickdraw.load(split), "drawing") for split in ("val", "test")]
    write_uneven(workspace, tasks[1])
    pools = [task.support for task in tasks]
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


def write_uneven(workspace: Workspace, test: Task) -> None:
    episodes = workspace.episodes(TEST_EPISODES)
    settings = {"data": "quickdraw:test", "encoder": "drawing", "episodes": episodes, "seed": 0}
    measured = {
        "rows": uneven.small_class(test.support, episodes),
        "own_class": uneven.own_class(test),
        "garden": uneven.garden(),
    }
    workspace.write("uneven", settings | measured)
