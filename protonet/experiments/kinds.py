"""Trains the network that tells drawings, graphics and photos apart."""

import os
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, Dataset

from protonet.data.public import photos, quickdraw
from protonet.experiments.simulated.drawings import drawing
from protonet.experiments.simulated.effects import saved
from protonet.experiments.simulated.graphics import graphic
from protonet.experiments.simulated.photos import photo
from protonet.experiments.workspace import Workspace
from protonet.images.kind import KIND_WEIGHTS, KINDS, KindNetwork, kind_input
from protonet.progress import progress_bar
from protonet.writing import write_atomically

PICTURES, STEPS, BATCH = 60_000, 16_000, 128
_MAKERS = {"drawing": drawing, "graphic": graphic, "photo": photo}


class Simulated(Dataset[tuple[Tensor, int]]):
    """The kinds take turns. Nothing in it comes from a test class."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.doodles = [source.strokes or [] for source in quickdraw.load("train").sources()]
        # Things on a plain board are the photos most like drawings, so they count five times.
        sets = [photos.load_grocery, photos.load_flowers, photos.load_objects]
        sets += 5 * [photos.load_rubbish]
        self.photos = [_small(s.open().image) for load in sets for s in load("val").sources()]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        rng, label = np.random.default_rng(index), index % len(KINDS)
        return kind_input(saved(_MAKERS[KINDS[label]](self.doodles, self.photos, rng), rng)), label


def _small(image: Image.Image) -> Image.Image:
    small = image.convert("RGB")
    small.thumbnail((400, 400))
    return small


def run(workspace: Workspace) -> Path:
    torch.manual_seed(0)
    simulated = Simulated(max(BATCH, workspace.episodes(PICTURES)))
    loader = DataLoader(simulated, BATCH, num_workers=os.cpu_count() or 1)
    batches = [
        # Copied, as what a worker hands over lies in shared memory, which is small.
        [part.to(workspace.hardware.device, copy=True) for part in batch]
        for batch in progress_bar(loader, "simulating", unit=" batches")
    ]
    inputs, labels = map(torch.cat, zip(*batches, strict=True))

    network, steps = KindNetwork(), workspace.episodes(STEPS)
    forward = workspace.hardware.prepare(network)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps)
    for step in progress_bar(range(steps), "training", unit=" steps"):
        chosen = torch.randint(len(labels), (BATCH,), device=labels.device)
        turned = inputs[chosen].rot90(step % 4, (-2, -1)).float()
        # Smoothed, as some of the photos are really clip art.
        loss = cross_entropy(forward(turned), labels[chosen], label_smoothing=0.05)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    path = workspace.file("encoders", KIND_WEIGHTS.name)
    write_atomically(path, save({k: v.cpu().contiguous() for k, v in network.state_dict().items()}))
    return path
