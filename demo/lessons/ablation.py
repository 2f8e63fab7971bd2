"""What matters in training."""

from collections.abc import Sequence
from operator import sub
from typing import Any, Literal, TypedDict

from pydantic import NonNegativeInt

from protonet.evaluation.recorded import recorded
from protonet.matching import matching_distances
from protonet.method import episode_loss

from .numerals import decimals, operands, printed, signed
from .scene import Lesson, Printed, Scene, Visitor

FACTORS: dict[str, tuple[str | int | bool, ...]] = {
    "metric": ("cosine", "euclidean"),
    "way": (5, 20),
    "shot": (1, 5),
    "method": ("matching", "prototypical"),
    "learn_temperature": (False, True),
}


class ArmPair(TypedDict):
    same: dict[str, str | int | bool]
    ours: list[float]
    intervals: list[float]
    paper: list[float] | None
    gain: float
    paperGain: float | None


class ArmsReply(Printed):
    values: Sequence[str | int | bool]
    pairs: list[ArmPair]
    pair: int
    scores: list[float]


class Arms(Scene, frozen=True):
    factor: Literal["metric", "way", "shot", "method", "learn_temperature"] = "metric"
    pair: NonNegativeInt = 0

    def show(self, visitor: Visitor) -> ArmsReply:
        """Every two arms that differ in this factor alone."""
        rows, others = recorded("ablation")["rows"], [f for f in FACTORS if f != self.factor]
        pairs: list[ArmPair] = [
            {
                "same": {factor: before[factor] for factor in others},
                "ours": [before["accuracy"], after["accuracy"]],
                "intervals": [before["ci95"], after["ci95"]],
                "paper": None if None in (published := _published(before, after)) else published,
                "gain": after["accuracy"] - before["accuracy"],
                "paperGain": None if None in published else published[1] - published[0],
            }
            for before in rows
            for after in rows
            if (before[self.factor], after[self.factor]) == FACTORS[self.factor]
            and all(before[factor] == after[factor] for factor in others)
            and (self.factor == "learn_temperature" or not before["learn_temperature"])
        ]
        pair = self.pair % len(pairs)
        chosen = pairs[pair]
        compared = {"ours": chosen["ours"], "paper": chosen["paper"]}
        scores = [row[key] for row in rows for key in ("accuracy", "paper_on_miniimagenet")]
        return {
            "values": FACTORS[self.factor],
            "pairs": pairs,
            "pair": pair,
            # Every factor is drawn at one scale, so that their lines can be compared.
            "scores": [score for score in scores if score is not None],
            "printed": printed(
                episodes=rows[0]["episodes"],
                interval=decimals(100 * max(chosen["intervals"]), 2),
                **{name: _gain(*both) for name, both in compared.items() if both},
            ),
        }


def _gain(before: float, after: float) -> str:
    gain = decimals(100 * (after - before), 2)
    end, start = operands(sub, [decimals(100 * after, 2), decimals(100 * before, 2)], gain)
    return f"{end} − {start} = {signed(gain)}"


def _published(*rows: dict[str, Any]) -> list[float]:
    return [row["paper_on_miniimagenet"] for row in rows]


LESSON = Lesson(
    {"arms": Arms},
    check=[Arms(pair=2), Arms(factor="learn_temperature", pair=2)],
    code=[episode_loss, matching_distances],
)
