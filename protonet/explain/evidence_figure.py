"""The evidence on a picture, and the examples that pull its verdict, as a matplotlib figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from PIL import Image, ImageOps

from protonet.explain.figures import Legend
from protonet.explain.fonts import font_for, wrapped
from protonet.explain.margin import Margin, Pull
from protonet.explain.marks import Mark, Side

Example = tuple[Image.Image, int, Pull]
"""A thumbnail, its class and its pull."""

_INK, _SIZE = "#1c2333", 9


def evidence_figure(
    image: Image.Image,
    marks: Sequence[Mark],
    margin: Margin,
    examples: Sequence[Example],
    legend: Legend,
) -> Figure:
    figure = Figure((9, 4.4), dpi=160)
    FigureCanvasAgg(figure)
    picture, bars = figure.subplots(1, 2, gridspec_kw={"wspace": 0.22})
    picture.set_anchor("N")
    names = [wrapped(name, _SIZE, 110, 1)[0] for name in legend.names]
    winner, rival = names[margin.winner], names[margin.rival]
    metric = margin.metric.replace("euclidean", "Euclidean")
    title = f"Why {winner}, and not {rival}? The {metric} margin is {margin.value:.3g}"
    figure.text(0.125, 0.96, title, font=font_for(title, 13), color=_INK, parse_math=False)

    picture.imshow(image.convert("RGB"), extent=(0, image.width, image.height, 0))
    picture.set(xticks=[], yticks=[], autoscale_on=False)
    picture.spines[:].set_color("#d5d9e2")
    labels: dict[Side, int] = {"winner": margin.winner, "rival": margin.rival}
    looks: dict[str, dict[str, Any]] = {
        side: {
            "facecolor": to_rgba(legend.style(label).light, 0.25 if side == "winner" else 0.12),
            "edgecolor": legend.style(label).light,
            "hatch": None if side == "winner" else "////",
        }
        for side, label in labels.items()
    }
    for mark in marks:
        path = Path.make_compound_path(*(Path(line, closed=True) for line in mark["outlines"]))
        width = 1.8 if mark["strong"] else 0.4
        picture.add_patch(PathPatch(path, fill=False, edgecolor="white", lw=2 * width))
        picture.add_patch(PathPatch(path, lw=width, **looks[mark["side"]]))
    key = picture.legend(
        [Patch(**look) for look in looks.values()],
        [f"speaks for {winner}", f"speaks for {rival}"],
        loc="upper left",
        bbox_to_anchor=(0, 0),
        frameon=False,
    )
    for text in key.get_texts():
        text.set(fontproperties=font_for(text.get_text(), _SIZE), parse_math=False)
    _draw_pulls(bars, margin, examples, legend, names)
    return figure


def _draw_pulls(
    axes: Axes, margin: Margin, examples: Sequence[Example], legend: Legend, names: list[str]
) -> None:
    for row, (thumbnail, label, pull) in enumerate(examples):
        colour = legend.style(label).light
        axes.barh(row + 0.15, pull["pull"] or 0, 0.3, color=colour)
        tile = OffsetImage(np.asarray(ImageOps.fit(thumbnail.convert("RGB"), (96, 96))), zoom=0.3)
        at, frame = axes.get_yaxis_transform(), {"edgecolor": colour}
        axes.add_artist(AnnotationBbox(tile, (-0.08, row), xycoords=at, pad=0.1, bboxprops=frame))
        note = names[label] + (", its only example" if pull["pull"] is None else "")
        if pull["winner"] != margin.winner:
            note += f": without it, {names[pull['winner']]} wins"
        font = font_for(note, _SIZE)
        axes.text(0.01, row - 0.12, note, transform=at, font=font, color=_INK, parse_math=False)
    axes.axvline(0, color="#d5d9e2", lw=0.8, zorder=0)
    axes.set(yticks=[], ylim=(len(examples) - 0.5, -0.5))
    axes.set_xlabel("pull: the margin that is lost without this example", size=_SIZE)
    axes.tick_params(labelsize=_SIZE)
    axes.locator_params("x", nbins=5)
    axes.spines[["left", "top", "right"]].set_visible(False)
