"""Trains one tower of the shipped encoder: Algorithm 1, and what helped on validation classes."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy

from protonet.encoders.networks import LINES_DIMENSIONS, lines_network
from protonet.experiments.drawing.dataset import ORIENTATIONS, DrawingDataset, Episode, EpisodeMix
from protonet.method import cosine, episode_loss
from protonet.training.hardware import Hardware
from protonet.training.loop import Schedule, fit, one_cycle


@dataclass(frozen=True)
class MemberRecipe:
    episodes: int
    seed: int
    learning_rate: float = 3e-3
    weight_decay: float = 0.08
    length_penalty: float = 12
    """The weight on the variance of log |z|: some spread is wanted, or the metrics never differ."""
    distillation: float = 3
    """The weight on telling, from z, what DINOv2 makes of the same sketch."""
    mix: EpisodeMix = EpisodeMix()  # noqa: RUF009


class Objective(nn.Module):
    def __init__(self, drawings: DrawingDataset, teacher: Tensor, recipe: MemberRecipe) -> None:
        super().__init__()
        self.recipe, self.teacher = recipe, teacher
        self.network = lines_network()
        # A learned stand-in prototype for every training class, so each step meets every rival.
        self.categories = nn.Parameter(
            0.03 * torch.randn(len(drawings.categories), LINES_DIMENSIONS)
        )
        self.characters = nn.Parameter(
            0.03 * torch.randn(ORIENTATIONS * len(drawings.characters), LINES_DIMENSIONS)
        )
        self.translate = nn.Linear(LINES_DIMENSIONS, teacher.shape[-1])

    def forward(self, embeddings: Tensor, episode: Episode) -> Tensor:
        """`embeddings` is (way, examples, D)."""
        mix = self.recipe.mix
        # Each example takes its turn as the one shot, and as the one query.
        turns = torch.stack([embeddings.roll(turn, dims=1) for turn in range(mix.examples)])
        one, rest = turns[:, :, :1], turns[:, :, 1:]
        episodic = (
            episode_loss(one, rest, temperature=16) + episode_loss(rest, one, temperature=12)
        ) / 2

        sketches, characters, _ = embeddings.split([mix.categories, mix.characters, mix.invented])
        against_all = (
            mix.categories
            * _classification_loss(sketches, self.categories, episode.categories, 0.1)
            + mix.characters
            * _classification_loss(characters, self.characters, episode.characters, 0)
        ) / (mix.categories + mix.characters)
        # The teacher is zero for a sketch that it has not seen, which then teaches nothing.
        taught = self.teacher[
            episode.categories[:, None], episode.sketches.clamp(max=self.teacher.shape[1] - 1)
        ]
        unlike = 1 - cosine_similarity(self.translate(sketches), taught.to(sketches.device), dim=-1)
        spread = embeddings.norm(dim=-1).log().var()
        return (
            episodic
            + against_all
            + self.recipe.distillation * unlike.mean()
            + self.recipe.length_penalty * spread
        )


def _classification_loss(
    embeddings: Tensor, prototypes: Tensor, labels: Tensor, smoothing: float
) -> Tensor:
    logits = -16 * cosine(embeddings.flatten(0, 1), prototypes)
    truth = labels.to(logits.device).repeat_interleave(embeddings.shape[1])
    return cross_entropy(logits, truth, label_smoothing=smoothing)


def train_member(
    drawings: DrawingDataset,
    teacher: Tensor,
    recipe: MemberRecipe,
    hardware: Hardware,
    checkpoint: Path,
) -> nn.Sequential:
    torch.manual_seed(recipe.seed)
    objective = Objective(drawings, teacher, recipe).to(hardware.device)
    embed = hardware.prepare(objective.network)

    def one_episode(rng: np.random.Generator) -> Tensor:
        episode = drawings.episode(recipe.mix, rng)
        return objective(embed(episode.images), episode)

    rate = one_cycle(recipe.learning_rate, recipe.episodes)
    schedule = Schedule(recipe.episodes, rate, recipe.weight_decay, recipe.seed, asdict(recipe))
    fit(objective, one_episode, schedule, checkpoint=checkpoint)
    return objective.network.cpu()
