"""What each form of a drawing costs in accuracy, and how often `auto` tells drawings from photos.

python -m benchmarks.pictures [SPLIT]     # test, or val to tune on
"""

import sys
from collections.abc import Sequence

import numpy as np
import torch

from benchmarks.forms import FORMS
from protonet import load_encoder
from protonet.classifier.selection import CANDIDATES
from protonet.data.dataset import Dataset
from protonet.data.public import omniglot, photos, quickdraw
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.evaluation.scoring import accuracy
from protonet.images.kind import Kind, overall_kind
from protonet.images.picture import Picture
from protonet.method import episode_distances, squared_euclidean

QUERIES, EPISODES, SETS = 200, 4000, 1000
SHAPE = EpisodeShape(way=5, shot=5, queries=0)


def auto_is_right(kinds: Sequence[Kind], labels: torch.Tensor, truth: Kind) -> float:
    """Over the hardest support sets there are: two classes of one, and five of one."""
    rng = np.random.default_rng(0)
    sets = [
        s.flatten().tolist()
        for way in (2, min(5, len(labels.unique())))
        for s in EpisodeSampler(labels, EpisodeShape(way, 1, 0)).draw(rng, SETS)
    ]
    chosen = [CANDIDATES[overall_kind([kinds[n] for n in members])][0] for members in sets]
    return chosen.count(truth) / len(chosen)


def main(split: str = "test") -> None:
    encoder, everything = load_encoder("drawing"), quickdraw.load(split).classes
    each = QUERIES // len(everything)
    asked = Dataset({name: sources[:each] for name, sources in everything.items()})
    clean = Dataset({name: sources[each:40] for name, sources in everything.items()})
    episodes = EpisodeSampler(clean.labels(), SHAPE).draw(np.random.default_rng(0), EPISODES)
    support, classes = encoder.embed(clean.sources())[episodes], clean.labels()[episodes[..., 0]]

    def score(pictures: list[Picture]) -> float:
        queries = encoder.embed(pictures).unflatten(0, (-1, each))[classes]
        return 100 * accuracy(episode_distances(support, queries, squared_euclidean))["accuracy"]

    baseline = score([source.open() for source in asked.sources()])
    print(f"Clean: {baseline:.1f}%\n\n| form | points lost | `auto` right |\n| --- | --- | --- |")
    for name, form in FORMS.items():
        rng = np.random.default_rng(0)
        pictures = [Picture.from_bytes(form(s.strokes or [], rng), name) for s in asked.sources()]
        right = auto_is_right([picture.kind for picture in pictures], asked.labels(), "drawing")
        print(f"| {name} | {baseline - score(pictures):.1f} | {right:.1%} |", flush=True)
    others: dict[str, tuple[Dataset, Kind]] = {
        "Omniglot": (omniglot.load(split).sample(40, 5), "drawing"),
        "grocery photos": (photos.load_grocery(split), "photo"),
        "flower photos": (photos.load_flowers(split), "photo"),
        "object photos": (photos.load_objects(split), "photo"),
        "rubbish on a plain board": (photos.load_rubbish(split), "photo"),
    }
    for name, (data, truth) in others.items():
        right = auto_is_right(
            [source.open().kind for source in data.sources()], data.labels(), truth
        )
        print(f"| {name} | | {right:.1%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
