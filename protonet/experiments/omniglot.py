"""The paper's Omniglot table, with the paper's own network and protocol."""

from dataclasses import asdict
from pathlib import Path

from protonet.data.dataset import Dataset
from protonet.data.public import omniglot
from protonet.encoders.transforms import grey_page
from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import accuracy, measure_distances
from protonet.experiments.workspace import TEST_EPISODES, Workspace
from protonet.training.episodic import ImageTensors, Recipe, train

PUBLISHED = {(5, 1): 0.988, (5, 5): 0.997, (20, 1): 0.960, (20, 5): 0.989}
EPISODES = {1: 5000, 5: 2500}  # by shot


def run(workspace: Workspace) -> Path:
    # The paper's 1,200 training characters are these two together.
    classes = omniglot.load_vinyals("train").classes | omniglot.load_vinyals("val").classes
    training = ImageTensors.load(Dataset(classes), grey_page)
    test = ImageTensors.load(omniglot.load_vinyals("test"), grey_page)
    rows = []
    for shot, episodes in EPISODES.items():
        recipe = Recipe("paper", 60, shot, 5, workspace.episodes(episodes), as_paper=True)
        network, _ = train(
            recipe, training, None, workspace.hardware, workspace.checkpoint(f"omniglot-{shot}")
        )
        embedded = test.embedded(network)
        for way in (5, 20):
            distances = measure_distances(
                embedded, EpisodeShape(way, shot, 15), TEST_EPISODES, seed=0
            )
            row = {"way": way, "shot": shot, "paper": PUBLISHED[way, shot]}
            rows.append(row | accuracy(distances["euclidean"]) | {"training": asdict(recipe)})
    test_settings = {
        "data": "omniglot-vinyals:test",
        "episodes": TEST_EPISODES,
        "queries": 15,
        "seed": 0,
    }
    return workspace.write("omniglot", {"test": test_settings, "rows": rows})
