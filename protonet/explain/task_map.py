"""A task's map as a figure, for `protonet map` and `Model.plot_map`."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from protonet.classifier.prototypes import Prediction
from protonet.classifier.task import Task
from protonet.explain.figures import MOST_THUMBNAILS, Legend, map_figure
from protonet.explain.map import Map, fit_map


def draw_map(task: Task, legend: Legend, queries: Sequence[Prediction]) -> tuple[Map, Figure]:
    with threadpool_limits(1, "blas"):  # t-SNE's products are too thin to share among threads
        fitted = fit_map(task.support, task.support.settings.perplexity)
    pictured = task.sources if len(task.sources) <= MOST_THUMBNAILS else []
    thumbnails = [source.open().thumbnail() for source in pictured]
    return fitted, map_figure(fitted, legend, queries, thumbnails)
