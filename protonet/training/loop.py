"""The training loop: steps, validation, and a checkpoint that survives a kill."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from protonet.errors import InputError
from protonet.progress import progress_bar
from protonet.writing import write_atomically

CHECKPOINT_SECONDS = 10


@dataclass(frozen=True)
class Schedule:
    episodes: int
    learning_rate: Callable[[int], float]
    weight_decay: float
    seed: int
    identity: dict[str, Any]
    """Everything that must be the same for a checkpoint to be resumed."""


def halving(step: int) -> float:
    """Returns the paper's learning rate."""
    return 1e-3 * 0.5 ** (step // 2000)


def one_cycle(peak: float, steps: int) -> Callable[[int], float]:
    """Returns a rate that rises for a twentieth of the steps, then falls along a cosine."""
    return lambda step: (
        peak * min((step + 1) * 20 / steps, (1 + math.cos(math.pi * step / steps)) / 2)
    )


@dataclass
class History:
    losses: list[float] = field(default_factory=list)
    accuracies: list[tuple[int, float]] = field(default_factory=list)
    """After so many episodes, on validation classes."""


def fit(
    model: nn.Module,
    episode_loss: Callable[[np.random.Generator], Tensor],
    schedule: Schedule,
    validate: Callable[[], float] | None = None,
    checkpoint: Path | None = None,
) -> History:
    """Leaves the model with the weights that validated best, or else with the last."""
    optimiser = torch.optim.AdamW(
        model.parameters(), weight_decay=schedule.weight_decay, fused=True
    )
    history, best = History(), dict[str, Tensor]()
    if checkpoint and checkpoint.exists():
        history, best = _resume(checkpoint, model, optimiser, schedule)
    done, saved = len(history.losses), time.monotonic()
    bar = progress_bar(
        range(done, schedule.episodes),
        "training",
        initial=done,
        total=schedule.episodes,
        unit=" episodes",
    )
    for step in bar:
        # Each step has its own seed, so that a resumed run equals one that was never stopped.
        rng = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(int(rng.integers(2**32)))
        optimiser.param_groups[0]["lr"] = schedule.learning_rate(step)
        model.train()
        loss = episode_loss(rng)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        history.losses.append(round(loss.item(), 4))

        last = step + 1 == schedule.episodes
        if validate and (last or (step + 1) % max(10, schedule.episodes // 20) == 0):
            model.eval()
            score = validate()
            if all(score >= earlier for _, earlier in history.accuracies):
                best = {name: tensor.clone() for name, tensor in model.state_dict().items()}
            history.accuracies.append((step + 1, score))
            bar.set_postfix_str(f"loss {np.mean(history.losses[-50:]):.3f}, validation {score:.1%}")
        if checkpoint and (last or time.monotonic() - saved > CHECKPOINT_SECONDS):
            _save(checkpoint, model, optimiser, schedule, history, best)
            saved = time.monotonic()
    if best:
        model.load_state_dict(best)
    model.eval()
    return history


def _save(
    path: Path,
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    schedule: Schedule,
    history: History,
    best: dict[str, Tensor],
) -> None:
    groups = {"model": model.state_dict(), "best": best, **optimiser.state_dict()["state"]}
    tensors = {
        f"{group}/{name}": tensor.cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    notes = {"identity": json.dumps(schedule.identity), "history": json.dumps(vars(history))}
    write_atomically(path, save(tensors, notes))


def _resume(
    path: Path, model: nn.Module, optimiser: torch.optim.Optimizer, schedule: Schedule
) -> tuple[History, dict[str, Tensor]]:
    groups: dict[str, dict[str, Tensor]] = {"best": {}}
    try:
        with safe_open(path, framework="pt") as file:
            notes = file.metadata() or {}
            for key in file.keys():  # noqa: SIM118
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key)
        earlier, history = json.loads(notes["identity"]), History(**json.loads(notes["history"]))
    except (SafetensorError, KeyError) as error:
        raise InputError("bad_checkpoint", name=path) from error
    if changed := [name for name, value in schedule.identity.items() if earlier.get(name) != value]:
        raise InputError("checkpoint_differs", name=path, settings=", ".join(changed))
    model.load_state_dict(groups.pop("model"))
    best = groups.pop("best")
    # Fused Adam needs each moment laid out in memory like its parameter.
    parameters = list(model.parameters())
    state = {
        int(index): {
            name: torch.empty_like(parameters[int(index)]).copy_(value) if value.ndim else value
            for name, value in moments.items()
        }
        for index, moments in groups.items()
    }
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return history, best
