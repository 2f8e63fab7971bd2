"""Every encoder on every test set, under both metrics."""

from dataclasses import dataclass
from pathlib import Path

from protonet.classifier.task import Task
from protonet.data.reading import load_data
from protonet.encoders.registry import ENCODERS, load_encoder
from protonet.episodes import EpisodeShape
from protonet.evaluation.lake import evaluate_lake_runs
from protonet.evaluation.scoring import evaluate, length_spread
from protonet.experiments.workspace import TEST_EPISODES, Workspace


@dataclass(frozen=True)
class Trial:
    data: str
    ways: tuple[int, ...]
    queries: int
    sample: tuple[int, int] | None = None
    """Classes and examples for the large pretrained networks, which take 30 to 100 ms a picture."""


TRIALS = [
    Trial("quickdraw:test", (5,), 15, (40, 20)),
    Trial("omniglot-vinyals:test", (5, 20), 5, (81, 10)),
    Trial("grocery:test", (5,), 5),
]


def run(workspace: Workspace) -> Path:
    rows = []
    for trial in TRIALS:
        whole = load_data(trial.data)
        for encoder in ENCODERS:
            data = (
                whole.sample(*trial.sample) if trial.sample and ENCODERS[encoder].large else whole
            )
            pool = Task.fit(data, encoder).support
            about = {
                "encoder": encoder,
                "data": trial.data,
                "classes": len(pool.shots),
                "pictures": len(pool.labels),
                "length_spread": length_spread(pool.examples),
            }
            shapes = [
                EpisodeShape(way, shot, trial.queries) for way in trial.ways for shot in (1, 5)
            ]
            rows += [about | evaluate(pool, shape, TEST_EPISODES, seed=0) for shape in shapes]
    rows += [
        {"encoder": name, "data": "lake"} | evaluate_lake_runs(load_encoder(name))
        for name in ENCODERS
    ]
    return workspace.write("comparison", {"seed": 0, "rows": rows})
