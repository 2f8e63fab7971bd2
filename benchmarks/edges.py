"""What a photo's subject loses by being at the edge, and what seeing the whole photo costs.

python -m benchmarks.edges [SPLIT]     # test, or val to tune on
"""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image, ImageOps
from torch import Tensor
from torchvision.transforms.functional import to_tensor

from protonet import load_encoder
from protonet.data.dataset import Dataset
from protonet.data.public import photos
from protonet.encoders.encoder import Encoder
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.evaluation.scoring import accuracy
from protonet.experiments.simulated.effects import colour, photographed
from protonet.experiments.simulated.sets import redrawn
from protonet.images.picture import Picture, Source
from protonet.method import episode_distances, squared_euclidean

WIDE, SUBJECT = (640, 360), (220, 300)


def on_table(source: Source, rng: np.random.Generator, at_edge: bool) -> Image.Image:
    """The photo lies on a table in a 16:9 one."""
    subject = ImageOps.contain(source.open().image, SUBJECT)
    table = Image.new("RGB", WIDE, colour(rng, 110, 220, 25))
    room, side = np.subtract(WIDE, subject.size), rng.integers(2)
    table.paste(subject, (int(room[0] * (side if at_edge else 0.5)), int(room[1] // 2)))
    return photographed(table, rng)


def middle_alone(picture: Picture) -> Tensor:
    square = ImageOps.fit(picture.image.convert("RGB"), (224, 224), Image.Resampling.BICUBIC)
    return to_tensor(square)


def scores(encoder: Encoder, examples: Dataset, others: Dataset) -> str:
    """`others` has the same subjects as `examples`, in the same order."""
    support, labels, results = encoder.embed(examples.sources()), examples.labels(), []
    queries = support if others is examples else encoder.embed(others.sources())
    for shot in (1, 5):
        shape = EpisodeShape(min(5, len(labels.unique())), shot, 3)
        episodes = EpisodeSampler(labels, shape).draw(np.random.default_rng(0), 1000)
        shown, asked = support[episodes[..., :shot]], queries[episodes[..., shot:]]
        results.append(accuracy(episode_distances(shown, asked, squared_euclidean))["accuracy"])
    return " / ".join(f"{100 * result:.1f}" for result in results)


def main(split: str = "test") -> None:
    whole = load_encoder("photo")
    middle = replace(whole, to_tensor=middle_alone)
    objects = photos.load_objects(split)
    centred, edge = (redrawn(objects, partial(on_table, at_edge=at)) for at in (False, True))
    trials = {
        "objects in the middle of a wide photo": (centred, centred),
        "the same, with queries at the edge": (centred, edge),
        "objects, as they are": (objects, objects),
        "rubbish, as it is": (rubbish := photos.load_rubbish(split), rubbish),
    }
    print("| 1 / 5 shots | whole photo | middle square |\n| --- | --- | --- |")
    for name, (support, queries) in trials.items():
        cells = [scores(encoder, support, queries) for encoder in (whole, middle)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
