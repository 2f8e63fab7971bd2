"""Where experiments keep their checkpoints and write their results."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from protonet.training.hardware import Hardware
from protonet.writing import write_atomically

TEST_EPISODES = 1000


@dataclass(frozen=True)
class Workspace:
    assets: Path
    hardware: Hardware
    budget: float = 1.0
    """The share of each training run to do: less than 1 is a rehearsal."""

    def episodes(self, full: int) -> int:
        return max(1, round(full * self.budget))

    def checkpoint(self, name: str) -> Path:
        """`name` starts with the experiment's."""
        return self.file("results", f"{name}.checkpoint")

    def discard_checkpoints(self, experiment: str) -> None:
        for path in self.assets.glob(f"results/{experiment}*.checkpoint"):
            path.unlink()

    def file(self, folder: str, name: str) -> Path:
        (self.assets / folder).mkdir(parents=True, exist_ok=True)
        return self.assets / folder / name

    def write(self, name: str, record: dict[str, Any]) -> Path:
        path = self.file("results", f"{name}.json")
        rounded = json.loads(json.dumps(record), parse_float=lambda text: round(float(text), 5))
        write_atomically(path, json.dumps(rounded, indent=1).encode() + b"\n")
        return path
