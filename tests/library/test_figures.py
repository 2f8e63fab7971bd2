"""What can be read in an exported figure, measured on matplotlib's own artists."""

import sys
import warnings
from itertools import combinations, product

import numpy as np
import pytest
import torch
from matplotlib.transforms import Bbox
from PIL import Image

from protonet import limits
from protonet.explain import figures
from protonet.explain.map import fit_map
from tests.library.test_explain import clusters, plane_of, predicted
from tests.memory import memory_cap

NAMES = {
    "short": "class {}",
    "long": "Golden Delicious apples from the upper orchard, crate {}",
    "Chinese": "一只住在森林深处的小房子里的长颈鹿和它的朋友们第{}号",
}
THUMBNAIL = Image.new("L", (8, 8))


def legend_of(script, way):
    return figures.Legend([NAMES[script].format(n) for n in range(way)], range(way))


def gap(box, point):
    return np.linalg.norm(point - np.clip(point, box.min, box.max))


def check_legible(figure, legend, labels):
    """`labels` are the classes that the figure has a marker for, in the order of drawing."""
    [axes] = figure.axes
    figure.draw_without_rendering()
    texts = [text for text in axes.texts if text.get_bbox_patch()]
    boxes = [text.get_window_extent() for text in texts]
    markers = [line for line in axes.lines if isinstance(line.get_marker(), np.ndarray)]
    rings = [line for line in axes.lines if line.get_gid() == "query"]
    leaders = [line for line in axes.lines if line.get_gid() == "leader"]
    marked = [line.get_window_extent() for line in (*markers, *rings)]
    tiles = [Bbox(np.sort(image.get_window_extent(), axis=0)) for image in axes.images]

    for box in (*boxes, *tiles, *marked):
        assert axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
    for one, other in [*combinations([*boxes, *tiles], 2), *product([*boxes, *tiles], marked)]:
        assert not one.overlaps(other)

    key = axes.get_legend().get_texts() if axes.get_legend() else []
    whole = ["".join(text.get_text().split()) for text in (*texts, *key)]
    points = axes.transData.transform([line.get_xydata()[0] for line in markers])
    ends = [axes.transData.transform(line.get_xydata()) for line in leaders]
    for label, point in zip(labels, points, strict=True):
        name = legend.names[label]
        assert any(text.startswith("".join(name.split())) for text in whole)
        [box] = [
            box
            for text, box in zip(texts, boxes, strict=True)
            if text.get_text().partition("\ndistance")[0].endswith(name[-4:])
        ]
        is_nearest = all(gap(box, point) < gap(box, p) for p in points if (p != point).any())
        assert is_nearest or any(np.allclose(a, point) and gap(box, b) < 2 for a, b in ends)


@pytest.mark.parametrize(
    ("script", "way", "shot", "queries"),
    [("long", 2, 1, 1), ("short", 5, 4, 30), ("short", 20, 3, 6), ("Chinese", 20, 2, 1)],
)
def test_nothing_on_the_map_is_covered_cut_off_or_misnamed(script, way, shot, queries):
    rng = np.random.default_rng(0)
    support, legend = clusters(rng, way, shot), legend_of(script, way)
    asked = support.examples[rng.integers(way * shot, size=queries)]  # each is on a thumbnail
    figure = figures.map_figure(
        fit_map(support), legend, [predicted(support, at) for at in asked], [THUMBNAIL] * way * shot
    )
    assert len(figure.axes[0].images) == way * shot
    check_legible(figure, legend, range(way))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_a_maps_memory_does_not_grow_with_each_label():
    fitted = fit_map(clusters(np.random.default_rng(0), 60, 1))
    with memory_cap(400 * limits.MB):
        assert len(figures.map_figure(fitted, legend_of("short", 60)).axes[0].texts) > 60


@pytest.mark.parametrize("script", NAMES)
@pytest.mark.parametrize("nearness", [0, 0.9, 1])
def test_nothing_on_the_plane_is_covered_cut_off_or_misnamed(script, nearness):
    support, legend = clusters(np.random.default_rng(1), 2, 2), legend_of(script, 2)
    first, second = support.prototypes
    second.lerp_(first, nearness * 0.999)
    for query in (first.clone(), torch.zeros(16).double(), 9 * first):
        plane = plane_of(support, query)[0]
        check_legible(figures.plane_figure(plane, legend), legend, [r.label for r in plane.rivals])


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_figures_take_any_name_with_no_missing_glyph(kind, start):
    support = clusters(np.random.default_rng(0), 3, 3)
    legend = figures.Legend(["$\\frac{$ <b>", "猫和长颈鹿", "고양이 кот"], [0, 1, 2])
    query = support.prototypes[:2].mean(dim=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        for figure in (
            figures.map_figure(fit_map(support), legend, [predicted(support, query)]),
            figures.plane_figure(plane_of(support, query)[0], legend),
        ):
            assert figures.render(figure, kind).startswith(start)
