"""Rebuilds the shipped `drawing` encoder."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from protonet.data.public import omniglot, quickdraw
from protonet.encoders.networks import Ensemble, WithMidFeatures
from protonet.encoders.registry import DRAWING_WEIGHTS
from protonet.encoders.trained import save_encoder
from protonet.encoders.transforms import ink_lines
from protonet.evaluation.calibration import calibrate
from protonet.experiments.drawing.dataset import DrawingDataset, EpisodeMix
from protonet.experiments.drawing.objective import MemberRecipe, train_member
from protonet.experiments.drawing.teacher import teacher_embeddings
from protonet.experiments.workspace import Workspace
from protonet.training.episodic import ImageTensors

MEMBERS = [MemberRecipe(episodes=16_000, seed=0), MemberRecipe(episodes=16_000, seed=1)]
DISTILLED = 100  # sketches a category


def run(workspace: Workspace) -> Path:
    drawings = DrawingDataset.load()
    teacher = teacher_embeddings(workspace.hardware, workspace.episodes(DISTILLED))
    recipes = [replace(recipe, episodes=workspace.episodes(recipe.episodes)) for recipe in MEMBERS]
    members = [
        train_member(
            drawings, teacher, recipe, workspace.hardware, workspace.checkpoint(f"encoder-{number}")
        )
        for number, recipe in enumerate(recipes)
    ]
    rng = np.random.default_rng(0)
    images = torch.cat([drawings.episode(EpisodeMix(), rng).images.flatten(0, 1) for _ in range(8)])
    network = Ensemble(WithMidFeatures(member).fit(images) for member in members)
    validation = [
        ImageTensors.load(data, ink_lines) for data in (quickdraw.load("val"), omniglot.load("val"))
    ]
    fitted = calibrate([seen.embedded(network) for seen in validation])
    path = workspace.file("encoders", DRAWING_WEIGHTS.name)
    save_encoder(
        path, "twin-lines", network, {"drawing": fitted}, {"towers": list(map(asdict, recipes))}
    )
    return path
