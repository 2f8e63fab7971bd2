"""One verdict, explained: the evidence on its picture, and the examples that pull it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from protonet.classifier.task import EncoderLike, Task
from protonet.data.given import SupportLike, read_support
from protonet.encoders.encoder import Embedding
from protonet.errors import InputError
from protonet.explain.evidence import Evidence, find_evidence
from protonet.explain.margin import Margin, Pull, pulls, strongest
from protonet.explain.marks import Erasure, Mark, erase_strongest, find_marks
from protonet.images.erasing import Eraser
from protonet.images.inputs import PictureLike, as_source
from protonet.images.picture import Picture
from protonet.method import check_metric

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Explanation:
    task: Task
    picture: Picture
    unfamiliar: bool
    margin: Margin
    evidence: Evidence
    marks: list[Mark]
    erasure: Erasure | None
    pulls: list[Pull]

    @classmethod
    def of(cls, task: Task, picture: Picture, metric: str, rival: str | None = None) -> Self:
        encoder, support = task.encoder, task.support
        [prediction] = support.predict([Embedding(encoder.vector(picture), picture.kind)])
        others = list(task.classes)
        del others[int(prediction.verdicts[metric].winners)]
        if rival is not None and rival not in others:
            raise InputError("unknown_rival", known=others, name=repr(rival))
        label = None if rival is None else task.classes.index(rival)
        margin, eraser = Margin.of(support, prediction, metric, label), Eraser(picture)
        evidence = find_evidence(encoder, eraser, margin)
        marks = find_marks(evidence)
        erasure = erase_strongest(encoder, eraser, margin, marks)
        found = pulls(margin, support)
        return cls(task, picture, prediction.unfamiliar, margin, evidence, marks, erasure, found)

    def report(self) -> dict[str, Any]:
        """Returns what `protonet explain --json` prints."""
        task, margin, erasure = self.task, self.margin, self.erasure
        examples = zip(task.sources, task.support.labels.tolist(), self.pulls, strict=True)
        grid = self.evidence.over_original(self.picture.image)
        return {
            "encoder": task.encoder.name,
            "query": str(self.picture.name),
            "metric": margin.metric,
            "unfamiliar": self.unfamiliar,
            "winner": task.classes[margin.winner],
            "rival": task.classes[margin.rival],
            "margin": margin.value,
            "evidence": grid.astype(float).round(4).tolist(),
            "erased": erasure and {**erasure, "winner": task.classes[erasure["winner"]]},
            "examples": [
                {
                    "example": str(source.name),
                    "label": task.classes[label],
                    "pull": pull["pull"],
                    "winner": task.classes[pull["winner"]],
                    "flips": pull["winner"] != margin.winner,
                }
                for source, label, pull in examples
            ],
        }

    def strongest_examples(self, most: int) -> list[int]:
        """Returns the indices of those that would flip the verdict, then of the hardest pulls."""
        return strongest(self.pulls, self.margin.winner)[:most]

    def figure(self, styles: dict[str, int] | None = None) -> "Figure":
        """Draws the marked picture beside the examples. `styles` is a project's own colours."""
        from protonet.explain.evidence_figure import evidence_figure  # matplotlib is slow to import
        from protonet.explain.figures import Legend

        legend, labels = Legend.of(self.task.classes, styles or {}), self.task.support.labels
        examples = [
            (self.task.sources[n].open().thumbnail(), int(labels[n]), self.pulls[n])
            for n in self.strongest_examples(6)
        ]
        return evidence_figure(self.picture.image, self.marks, self.margin, examples, legend)


def explain_verdict(
    support: SupportLike,
    query: PictureLike,
    encoder: EncoderLike | None = None,
    metric: str = "euclidean",
    rival: str | None = None,
    normalise: bool | None = None,
) -> Explanation:
    """Says why one query's winner beats a rival: the other metric's, or else the runner-up.

    `support` and `query` are as for `classify`. The result has `report()` and `figure()`.
    """
    check_metric(metric)
    dataset, picture = read_support(support), as_source(query).open()
    task = Task.fit(dataset, encoder, normalise=normalise)
    return Explanation.of(task, picture, metric, rival)
