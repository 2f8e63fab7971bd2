"""The paper's own network on Omniglot: its table, and the encoders `paper` and `paper-cosine`."""

from dataclasses import asdict, replace
from pathlib import Path

import torch

from protonet.data.dataset import Dataset
from protonet.data.public import omniglot
from protonet.encoders.registry import PAPER_WEIGHTS
from protonet.encoders.trained import ARCHITECTURES, save_encoder
from protonet.encoders.transforms import grey_page
from protonet.episodes import EpisodeShape
from protonet.evaluation.calibration import calibrate
from protonet.evaluation.scoring import accuracy, measure_distances
from protonet.experiments.workspace import TEST_EPISODES, Workspace
from protonet.training.episodic import ImageTensors, Recipe, train

PUBLISHED = {(5, 1): 0.988, (5, 5): 0.997, (20, 1): 0.960, (20, 5): 0.989}
EPISODES = {1: 5000, 5: 2500}  # by shot
ENCODER_RECIPE = Recipe("paper-lines", way=20, shot=5, queries=5, episodes=2000, as_paper=True)


def run(workspace: Workspace) -> Path:
    train_encoders(workspace)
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


def train_encoders(workspace: Workspace) -> None:
    """Trains a network with each metric, from the same first weights and on the same episodes."""
    transform = ARCHITECTURES[ENCODER_RECIPE.network].transform
    # The paper's own split would train on alphabets that Lake's runs test.
    training, validation = (
        _with_rotations(ImageTensors.load(omniglot.load(split), transform))
        for split in ("train", "val")
    )
    episodes = workspace.episodes(ENCODER_RECIPE.episodes)
    for metric, shipped in PAPER_WEIGHTS.items():
        recipe = replace(ENCODER_RECIPE, metric=metric, episodes=episodes)
        checkpoint = workspace.checkpoint(f"omniglot-{metric}")
        network, _ = train(recipe, training, None, workspace.hardware, checkpoint)
        fitted = calibrate([validation.embedded(network)])
        path = workspace.file("encoders", shipped.name)
        save_encoder(path, recipe.network, network, {"drawing": fitted}, asdict(recipe))


def _with_rotations(data: ImageTensors) -> ImageTensors:
    """Adds each quarter turn of a character as a new class, as the paper does."""
    return ImageTensors(
        torch.cat([data.images.rot90(turns, (-2, -1)) for turns in range(4)]),
        torch.cat([4 * data.labels + turns for turns in range(4)]),
    )
