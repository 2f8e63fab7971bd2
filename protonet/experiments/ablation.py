"""The paper's ablation of metric, way, shot and method, on Quick, Draw! for miniImageNet."""

from dataclasses import asdict
from itertools import product
from pathlib import Path

from protonet.data.public import quickdraw
from protonet.encoders.transforms import grey_page
from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import accuracy, measure_distances
from protonet.experiments.workspace import TEST_EPISODES, Workspace
from protonet.training.episodic import METHODS, ImageTensors, Recipe, train

EPISODES = 800
QUERIES = 15

# On miniImageNet, by (method, shot, training way): cosine, then Euclidean.
PUBLISHED = {
    ("prototypical", 1, 5): (0.3882, 0.4661),
    ("prototypical", 1, 20): (0.4363, 0.4917),
    ("prototypical", 5, 5): (0.5123, 0.6577),
    ("prototypical", 5, 20): (0.5148, 0.6820),
    ("matching", 5, 5): (0.5460, 0.6097),
    ("matching", 5, 20): (0.5577, 0.6366),
}


def arms(episodes: int) -> list[tuple[Recipe, float | None]]:
    """Each arm with the paper's figure. At one shot the methods are the same, so one runs."""
    listed = []
    for ((method, shot, way), figures), metric in product(
        PUBLISHED.items(), ("cosine", "euclidean")
    ):
        for learned in (
            (False, True) if (method, metric) == ("prototypical", "cosine") else (False,)
        ):
            recipe = Recipe("paper", way, shot, QUERIES, episodes, metric, method, learned, True)
            listed.append((recipe, None if learned else figures[metric == "euclidean"]))
    return listed


def run(workspace: Workspace) -> Path:
    training, test = (
        ImageTensors.load(quickdraw.load(split), grey_page) for split in ("train", "test")
    )
    rows = []
    for number, (recipe, published) in enumerate(arms(workspace.episodes(EPISODES))):
        network, _ = train(
            recipe, training, None, workspace.hardware, workspace.checkpoint(f"ablation-{number}")
        )
        _, head = METHODS[recipe.method]
        shape = EpisodeShape(5, recipe.shot, QUERIES)
        distances = measure_distances(test.embedded(network), shape, TEST_EPISODES, 0, head)
        rows.append(
            asdict(recipe)
            | accuracy(distances[recipe.metric])
            | {"paper_on_miniimagenet": published}
        )
    test_settings = {
        "data": "quickdraw:test",
        "way": 5,
        "episodes": TEST_EPISODES,
        "queries": QUERIES,
        "seed": 0,
    }
    return workspace.write("ablation", {"test": test_settings, "rows": rows})
