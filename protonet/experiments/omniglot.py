"""The paper's Omniglot table, with the paper's own network and protocol."""

from dataclasses import asdict
from pathlib import Path

from protonet.data import omniglot
from protonet.encoders.sights import grey_page
from protonet.episodes import Shape
from protonet.experiments.bench import TEST_EPISODES, Bench
from protonet.files.collection import Collection
from protonet.measuring.evaluation import accuracy, measure_distances
from protonet.training.episodic import Recipe, Sights, train

PUBLISHED = {(5, 1): 0.988, (5, 5): 0.997, (20, 1): 0.960, (20, 5): 0.989}
EPISODES = {1: 5000, 5: 2500}  # by shot


def run(bench: Bench) -> Path:
    # The paper's 1,200 training characters are these two together.
    classes = omniglot.load_vinyals("train").classes | omniglot.load_vinyals("val").classes
    training = Sights.of(Collection(classes), grey_page)
    test = Sights.of(omniglot.load_vinyals("test"), grey_page)
    rows = []
    for shot, episodes in EPISODES.items():
        recipe = Recipe("paper", 60, shot, 5, bench.episodes(episodes), as_paper=True)
        network, _ = train(
            recipe, training, None, bench.hardware, bench.checkpoint(f"omniglot-{shot}")
        )
        embedded = test.embedded(network)
        for way in (5, 20):
            distances = measure_distances(embedded, Shape(way, shot, 15), TEST_EPISODES, seed=0)
            row = {"way": way, "shot": shot, "paper": PUBLISHED[way, shot]}
            rows.append(row | accuracy(distances["euclidean"]) | {"training": asdict(recipe)})
    test_settings = {
        "data": "omniglot-vinyals:test",
        "episodes": TEST_EPISODES,
        "queries": 15,
        "seed": 0,
    }
    return bench.write("omniglot", {"test": test_settings, "rows": rows})
