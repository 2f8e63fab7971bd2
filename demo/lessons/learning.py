"""Learning the embedding. A run moves only while its page keeps asking, so leaving stops it."""

import time
from typing import Annotated, Literal, TypedDict

import numpy as np
from pydantic import BaseModel, Field

from protonet.explain.projection import aligned, principal_components
from protonet.limits import MB
from protonet.training.live import HANDS, LiveRun, unseen_letters

from ..server.cache import Cache
from .sample_sets import Drawings
from .scene import Lesson, Matrix, Scalar, Scene, Seed, Visitor

EPISODES = 300
COMPARED = 100  # episodes after which the prediction compares two runs
MOST_RUNS = 12
SHOWN = 5  # classes on the chart
_EVALUATED_EVERY = 5
_TURN_SECONDS = 0.25


class RecordedRun:
    def __init__(self, run: LiveRun) -> None:
        self.run = run
        self.accuracies: list[tuple[int, float]] = []
        self.projections: list[np.ndarray] = []
        self._evaluate()

    def advance(self, episodes: int) -> None:
        """Trains towards this many episodes, but briefly, so that other visitors get a turn."""
        deadline = time.monotonic() + _TURN_SECONDS
        while len(self.run.losses) < episodes and time.monotonic() < deadline:
            for _ in range(_EVALUATED_EVERY):
                self.run.learn_from_episode()
            self._evaluate()

    def _evaluate(self) -> None:
        accuracy, embeddings = self.run.evaluate()
        self.accuracies.append((len(self.run.losses), accuracy))
        projection = principal_components(embeddings[: SHOWN * HANDS].double().numpy())
        if self.projections:
            projection = aligned(
                projection, np.ones(len(projection), dtype=bool), self.projections[-1]
            )
        self.projections.append(projection)


_runs = Cache[RecordedRun](40 * MB, lambda _: MB // 2)


class Run(BaseModel, frozen=True, extra="forbid"):
    way: Literal[2, 5, 20] = 20
    shot: Literal[1, 5] = 1
    metric: Literal["euclidean", "cosine"] = "euclidean"
    seed: Seed = 0
    episodes: Annotated[int, Field(ge=0, le=EPISODES, multiple_of=_EVALUATED_EVERY)] = 0


class TrainingReply(TypedDict):
    done: int
    accuracies: list[tuple[int, float]]
    loss: Scalar | None
    projection: Matrix


class Training(Scene, Run, frozen=True):
    """The run that is being trained."""

    runs: Annotated[list[Run], Field(max_length=MOST_RUNS + 2)] = []
    """The chart's runs, in order; the prediction may add its two to a full chart. They are here
    for the address. The page asks for each curve by itself, and keeps it."""

    pool = "training"

    def show(self, visitor: Visitor) -> TrainingReply:
        key = f"{self.way} {self.shot} {self.metric} {self.seed}"
        recorded_run = _runs.get(visitor.token, key) or _runs.put(
            visitor.token, key, RecordedRun(LiveRun(self.way, self.shot, self.metric, self.seed))
        )
        recorded_run.advance(self.episodes)
        done = min(self.episodes, len(recorded_run.run.losses))
        evaluated = done // _EVALUATED_EVERY
        return {
            "done": done,
            "accuracies": recorded_run.accuracies[: evaluated + 1],
            "loss": np.mean(recorded_run.run.losses[done - _EVALUATED_EVERY : done])
            if done
            else None,
            "projection": recorded_run.projections[evaluated],
        }


class TrainingSamples(Drawings):
    episodes: int
    stride: int
    compared: int
    mostRuns: int


def samples() -> TrainingSamples:
    drawings = unseen_letters().drawings[: SHOWN * HANDS]
    return {
        "episodes": EPISODES,
        "stride": _EVALUATED_EVERY,
        "compared": COMPARED,
        "mostRuns": MOST_RUNS,
        "names": [chr(ord("A") + label) for label in range(SHOWN)],
        "examples": [{"label": n // HANDS, "strokes": s} for n, s in enumerate(drawings)],
    }


LESSON = Lesson(
    {"training": Training},
    check=[Training(way=way, episodes=COMPARED) for way in (2, 20)],
    code=[LiveRun.learn_from_episode, LiveRun.evaluate],
    samples=samples,
)
