"""How often uneven shots split the metrics, on people's whole drawings."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.public import quickdraw
from protonet.encoders.encoder import Embedding
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.explain.disagreement import whole_disagreement
from protonet.explain.uneven_shots import uneven_shots

WAY, MANY, QUERIES = 5, 8, 5
FEW = (1, 2, 4, MANY)
DESIGNED_ON = 14
"""So many of each category's first drawings were used to design the garden, and are left out."""
_MEASURED_ON = 26  # drawings a category, which every category has beyond those
_FIRST_EXAMPLES = 5


def small_class(pool: Support, episodes: int) -> list[dict[str, Any]]:
    """Scores one class of few examples beside four of many, on the same episodes for each size."""
    sampler = EpisodeSampler(pool.labels, EpisodeShape(WAY, MANY, QUERIES))
    support, queries = sampler.split(
        pool.embeddings[sampler.draw(np.random.default_rng(0), episodes)]
    )
    labels, truth = (torch.arange(WAY).repeat_interleave(count) for count in (MANY, QUERIES))

    def outcomes(few: int) -> Iterator[dict[str, Any]]:
        for examples, asked in zip(support.flatten(1, 2), queries.flatten(1, 2), strict=True):
            fitted = Support.fit(examples[MANY - few :], labels[MANY - few :], pool.calibration)
            yield from _outcomes(fitted, asked, truth.tolist())

    rows, by_size = [], {few: list(outcomes(few)) for few in FEW}
    for few, found in by_size.items():
        # The page's explanation is tested by giving the small class all of its examples.
        blamed = [even for one, even in zip(found, by_size[MANY], strict=True) if one["uneven"]]
        rows.append(
            {
                "shot": few,
                "small": _shares([one for one in found if one["label"] == 0]),
                "large": _shares([one for one in found if one["label"] != 0]),
                "mended": 1 - _shares(blamed)["split"] if blamed else None,
            }
        )
    return rows


def own_class(pool: Task) -> dict[str, Any]:
    """Adds one drawing of a category to the opening doodles, then asks about its other drawings."""
    doodles = Task.fit(starters.load("doodles"), pool.encoder)
    opening, label = doodles.support, len(doodles.classes)
    labels = torch.cat([opening.labels, torch.tensor([label])])
    # The page searches the smallest class first, and then the first example of each other class.
    others = [doodles.sources[n].strokes or [] for n in np.cumsum([0, *opening.shots[:-1]])]
    found, searches = list[dict[str, Any]](), []
    for category in range(len(pool.classes)):
        members = (pool.support.labels == category).nonzero()[:, 0]
        asked = pool.support.embeddings[members[_FIRST_EXAMPLES:][:_MEASURED_ON]]
        for example in members[:_FIRST_EXAMPLES].tolist():
            embeddings = torch.cat([opening.embeddings, pool.support.embeddings[[example]]])
            fitted = Support.fit(embeddings, labels, opening.calibration)
            found += _outcomes(fitted, asked, [label] * len(asked))
            drawings = [pool.sources[example].strokes or [], *others]
            searches.append(whole_disagreement(pool.encoder, fitted, drawings) is not None)
    return _shares(found) | {"searches": len(searches), "found_whole": np.mean(searches)}


def garden() -> dict[str, Any]:
    """Scores the built-in garden on people's drawings of its four things."""
    task = Task.fit(starters.load("garden"), "drawing")
    found = {}
    for label, name in enumerate(task.classes):
        sources = quickdraw.drawings(name)[1][DESIGNED_ON:][:_MEASURED_ON]
        asked = task.encoder.embed([source.open() for source in sources])
        found[name] = list(_outcomes(task.support, asked, [label] * len(asked)))
    everything = [one for listed in found.values() for one in listed]
    return {name: _shares(listed) for name, listed in (found | {"all": everything}).items()}


def _outcomes(support: Support, queries: Tensor, labels: Sequence[int]) -> Iterator[dict[str, Any]]:
    predictions = support.predict([Embedding(query.numpy(), "drawing") for query in queries])
    for prediction, label in zip(predictions, labels, strict=True):
        right = {metric: int(v.winners) == label for metric, v in prediction.verdicts.items()}
        yield {
            "label": label,
            **right,
            "split": prediction.disputed,
            "only_euclidean": right["euclidean"] and not right["cosine"],
            "only_cosine": right["cosine"] and not right["euclidean"],
            "uneven": uneven_shots(support, prediction) is not None,
        }


def _shares(outcomes: Sequence[dict[str, Any]]) -> dict[str, float]:
    """Returns the number of queries, and the share of them for which each outcome held."""
    names = [name for name in outcomes[0] if name != "label"]
    shares = {name: float(np.mean([one[name] for one in outcomes])) for name in names}
    return {"queries": len(outcomes)} | shares
