"""Rebuilds the shipped `drawing` encoder."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from protonet.data import omniglot, quickdraw
from protonet.encoders.catalogue import DRAWING_WEIGHTS
from protonet.encoders.networks import Tapped, Towers
from protonet.encoders.sights import ink_lines
from protonet.encoders.trained import save_encoder
from protonet.experiments.bench import Bench
from protonet.measuring.calibrating import calibrate
from protonet.training.episodic import Sights
from protonet.training.sketchbook import Mix, Sketchbook
from protonet.training.teacher import teacher_embeddings
from protonet.training.tower import TowerRecipe, train_tower

TOWERS = [TowerRecipe(episodes=16_000, seed=0), TowerRecipe(episodes=16_000, seed=1)]
TAUGHT = 100  # sketches a category


def run(bench: Bench) -> Path:
    book = Sketchbook.load()
    teacher = teacher_embeddings(bench.hardware, bench.episodes(TAUGHT))
    recipes = [replace(recipe, episodes=bench.episodes(recipe.episodes)) for recipe in TOWERS]
    towers = [
        train_tower(book, teacher, recipe, bench.hardware, bench.checkpoint(f"encoder-{number}"))
        for number, recipe in enumerate(recipes)
    ]
    rng = np.random.default_rng(0)
    sights = torch.cat([book.episode(Mix(), rng).sights.flatten(0, 1) for _ in range(8)])
    network = Towers(Tapped(tower).fit(sights) for tower in towers)
    validation = [
        Sights.of(data, ink_lines) for data in (quickdraw.load("val"), omniglot.load("val"))
    ]
    scales = calibrate([seen.embedded(network) for seen in validation])
    path = bench.file("encoders", DRAWING_WEIGHTS.name)
    save_encoder(
        path, "twin-lines", network, {"drawing": scales}, {"towers": list(map(asdict, recipes))}
    )
    return path
