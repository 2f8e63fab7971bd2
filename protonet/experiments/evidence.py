"""Whether evidence is faithful: what erasing it does, and whether it follows the weights."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.stats import spearmanr
from torch import nn

from protonet.classifier.fitting import calibrated_support
from protonet.data.dataset import Dataset
from protonet.data.reading import load_data
from protonet.data.settings import DEFAULTS
from protonet.encoders.encoder import Embedding, Encoder
from protonet.encoders.patches import with_patches
from protonet.encoders.registry import load_encoder
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.experiments.workspace import Workspace
from protonet.explain.evidence import (
    Evidence,
    cells_of,
    find_evidence,
    margin_of,
    mask_of,
    split_into_parts,
)
from protonet.explain.margin import Margin
from protonet.images.erasing import Eraser
from protonet.method import METRICS
from protonet.progress import progress_bar

SETS = {
    "quickdraw": "drawing",
    "omniglot": "drawing",
    "objects": "photo",
    "rubbish": "photo",
    "grocery": "photo",
}
WAY, SHOT, QUERIES = 5, 5, 50
_SCRAMBLED = 10  # of each set's queries are also explained with random weights


@dataclass(frozen=True)
class Case:
    """One query of a task of its own."""

    eraser: Eraser
    margins: dict[str, Margin]
    """Against the usual rival, by metric."""


def run(workspace: Workspace, split: str = "test") -> Path:
    count = workspace.episodes(QUERIES)
    rows = [measure(f"{name}:{split}", load_encoder(kind), count) for name, kind in SETS.items()]
    return workspace.write("evidence", {"shot": SHOT, "queries": count, "seed": 0, "rows": rows})


def measure(data: str, encoder: Encoder, count: int) -> dict[str, Any]:
    """Returns the share of the queries' summed margins that each quarter's erasure removes."""
    dataset, rng = load_data(data).sample(20, 10), np.random.default_rng(0)
    sums = {metric: defaultdict[str, float](float) for metric in METRICS}
    for case in progress_bar(cases(dataset, encoder, count), data, total=count):
        for metric, margin in case.margins.items():
            evidence = find_evidence(encoder, case.eraser, margin)
            sums[metric]["margin"] += margin.value
            for name, ranking in [("marked", evidence), ("random", at_random(case, evidence, rng))]:
                sums[metric][name] += removed(encoder, case.eraser, margin, ranking)

    # Five pictures of each class are embedded again, so a few queries of a few classes must do.
    few, scrambled = dataset.sample(WAY, SHOT + 2), with_random_weights(encoder)
    pairs = zip(*(cases(few, e, min(count, _SCRAMBLED)) for e in (encoder, scrambled)), strict=True)
    correlations = [_correlation(encoder, real, scrambled, other) for real, other in pairs]
    shares = {
        metric: {name: found[name] / found["margin"] for name in ("marked", "random")}
        for metric, found in sums.items()
    }
    return {"data": data, "encoder": encoder.name, **shares, "correlation": np.mean(correlations)}


def cases(dataset: Dataset, encoder: Encoder, count: int) -> Iterator[Case]:
    """Yields the same queries and examples for every encoder."""
    sources, way = dataset.sources(), min(WAY, len(dataset.classes))
    sampler = EpisodeSampler(dataset.labels(), EpisodeShape(way, SHOT, 1))
    labels, known = [label for label in range(way) for _ in range(SHOT)], dict[int, Embedding]()

    def embedded(index: int) -> Embedding:
        if index not in known:
            picture = sources[index].open()
            known[index] = Embedding(encoder.vector(picture), picture.kind)
        return known[index]

    for episode in sampler.draw(np.random.default_rng(0), count):
        examples, query = episode[:, :SHOT].flatten().tolist(), int(episode[0, SHOT])
        support = calibrated_support(encoder, DEFAULTS, list(map(embedded, examples)), labels)
        [prediction] = support.predict([embedded(query)])
        margins = {metric: Margin.of(support, prediction, metric) for metric in METRICS}
        yield Case(Eraser(sources[query].open()), margins)


def removed(encoder: Encoder, eraser: Eraser, margin: Margin, ranking: Evidence) -> float:
    """Returns the margin lost with the top quarter: of a drawing's ink, or of a photo's area."""
    weights = _weights(eraser, ranking).ravel()
    order = np.argsort(-ranking.values.ravel(), kind="stable")
    chosen = np.zeros(len(weights), dtype=bool)
    chosen[order[weights[order].cumsum() <= weights.sum() / 4]] = True
    mask = mask_of(chosen.reshape(ranking.values.shape), ranking.box, eraser.picture.image.size)
    return margin.value - margin_of(encoder, eraser.erase(mask), margin)


def at_random(case: Case, evidence: Evidence, rng: np.random.Generator) -> Evidence:
    """Returns a ranking by lot whose top quarter is as scattered as the evidence's.

    Scattered holes alone would cost margin. So a photo's evidence is moved as a whole, wrapping
    round at the edges, and a drawing's parts are shuffled.
    """
    if case.eraser.picture.kind != "drawing":
        shift = rng.integers(evidence.values.shape)
        return Evidence(np.roll(evidence.values, tuple(shift), axis=(0, 1)), evidence.box)
    parts = split_into_parts(cells_of(case.eraser.marks, evidence.box) > 0)
    return Evidence(rng.random(parts.max() + 1)[parts], evidence.box)


def with_random_weights(encoder: Encoder) -> Encoder:
    """Returns the same architecture, with each layer initialised afresh."""
    module = encoder.module()
    with torch.random.fork_rng():
        torch.manual_seed(0)
        for layer in module.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear | nn.BatchNorm2d | nn.LayerNorm):
                layer.reset_parameters()
    module.requires_grad_(False)
    patches = with_patches(*module.children()) if encoder.patch_network else None
    return replace(encoder, network=module, drawing_network=None, patch_network=patches)


def _weights(eraser: Eraser, evidence: Evidence) -> np.ndarray:
    if eraser.picture.kind == "drawing":
        return cells_of(eraser.marks, evidence.box)
    return np.ones(evidence.values.shape)


def _correlation(encoder: Encoder, real: Case, scrambled: Encoder, other: Case) -> float:
    """Compares the two encoders' evidence on the same two classes, leaving out bare ground."""
    margin = real.margins["euclidean"]
    theirs = replace(other.margins["euclidean"], winner=margin.winner, rival=margin.rival)
    one = find_evidence(encoder, real.eraser, margin)
    two = find_evidence(scrambled, other.eraser, theirs)
    marked = cells_of(real.eraser.marks, one.box) > 0
    return float(spearmanr(one.values[marked], two.values[marked]).statistic)
