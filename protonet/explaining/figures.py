"""The map and the decision plane as matplotlib figures."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from noto_cjk_sans_jp_regular import FONT_PATH
from PIL import Image, ImageOps
from torch import Tensor

from protonet.errors import InputError
from protonet.explaining.map import Map
from protonet.explaining.plane import Plane
from protonet.explaining.styles import STYLES, Style
from protonet.explaining.tiles import Tiles

FORMATS = ("png", "svg", "pdf")
ASPECT = 1.6

_INK, _FAINT, _DISPUTED = "#1c2333", "#5b6478", "#ffd966"
_LINES = {"euclidean": "-", "cosine": "--"}
_MOST_LINKED_QUERIES = 6


@dataclass(frozen=True)
class Legend:
    """Each class's name, and its number in `STYLES`."""

    names: Sequence[str]
    styles: Sequence[int]

    def style(self, label: int) -> Style:
        return STYLES[self.styles[label] % len(STYLES)]


def map_figure(
    fitted: Map,
    legend: Legend,
    queries: Sequence[Tensor] = (),
    tiles: Tiles | None = None,
    thumbnails: Sequence[Image.Image] = (),
) -> Figure:
    """`queries` are from `Support.place`. Without `tiles`, each example is a dot."""
    axes = _blank(
        f"t-SNE map, perplexity {fitted.perplexity:g}",
        "Large markers are prototypes, and a ring is a query. Gaps between clusters mean little; "
        "numbers are true squared distances.",
    )
    labels = fitted.support.labels.tolist()
    colours = [legend.style(label).light for label in labels]
    centres = tiles.centres if tiles else fitted.examples
    ties = np.stack([centres, fitted.prototypes[labels]], axis=1)
    axes.add_collection(
        LineCollection(list(ties), colors=colours, linewidths=0.8, alpha=0.35, zorder=1)
    )
    if tiles:
        _draw_tiles(axes, tiles, thumbnails, colours)
    else:
        axes.scatter(centres[:, 0], centres[:, 1], s=10, c=colours, linewidths=0, zorder=2)
    for label, at in enumerate(fitted.prototypes):
        _prototype(axes, at, legend.style(label))
        _label(axes, at, legend.names[label], legend.style(label).light, (0, -16))

    for query in queries:
        at = fitted.place(query)
        axes.plot(*at, "o", ms=10, mfc="white", mec=_INK, mew=2, zorder=6)
        if len(queries) <= _MOST_LINKED_QUERIES:
            distances = fitted.support.verdicts(query[None])["euclidean"].distances[0]
            for label in distances.argsort()[:2].tolist():
                link = np.stack([at, fitted.prototypes[label]])
                axes.plot(*link.T, "--", color=_INK, lw=1, zorder=3)
                _label(axes, link.mean(axis=0), f"{distances[label]:.4g}", _INK, (0, 8), 8)
    if tiles:
        left, top, right, bottom = tiles.view
        axes.set(xlim=(left, right), ylim=(top, bottom), aspect="equal")
    else:
        axes.margins(0.08)
        axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()
    return _figure(axes)


def _draw_tiles(
    axes: Axes, tiles: Tiles, thumbnails: Sequence[Image.Image], colours: list[str]
) -> None:
    half = tiles.side / 2
    for (x, y), thumbnail in zip(tiles.centres, thumbnails, strict=True):
        square = np.asarray(ImageOps.fit(thumbnail.convert("RGB"), (96, 96)))
        axes.imshow(square, extent=(x - half, x + half, y + half, y - half), zorder=2)
    frames = tiles.centres[:, None] + half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    axes.add_collection(
        PolyCollection(list(frames), facecolors="none", edgecolors=colours, zorder=2.5)
    )


def plane_figure(plane: Plane, legend: Legend) -> Figure:
    axes = _blank(
        "Decision plane",
        "Through the origin and two prototypes. The query's side of each line is exact; "
        "numbers are from the full space.",
    )
    for region in plane.regions:
        agreed = region.euclidean == region.cosine
        colour = legend.style(region.euclidean).light if agreed else _DISPUTED
        axes.add_patch(Polygon(region.corners, color=colour, alpha=0.1 if agreed else 0.8, lw=0))
    for metric, line in plane.boundaries.items():
        axes.plot(*np.reshape(line, (-1, 2)).T, _LINES[metric], color=_INK, lw=1.2)
    for rival in plane.rivals:
        style = legend.style(rival.label)
        axes.plot(*np.transpose([(0, 0), rival.at]), color=style.light, lw=1.6)
        _prototype(axes, rival.at, style)
        facts = (
            f"distance² {rival.distance:.4g}, angle {rival.angle:.1f}°, length {rival.length:.4g}"
        )
        side = "right" if rival.at[0] < 0 else "left"
        _label(axes, rival.at, legend.names[rival.label], style.light, (0, 28), align=side)
        _label(axes, rival.at, facts, _FAINT, (0, 15), 8, side)
    axes.plot(0, 0, "o", color=_INK, ms=4)
    _label(axes, (0, 0), "origin", _FAINT, (0, -11), 9)
    axes.plot(*plane.query, "o", ms=10, mfc="white", mec=_INK, mew=2, zorder=6)
    _label(axes, plane.query, "query, projected", _INK, (0, -15))
    keys = [Line2D([], [], ls=line, color=_INK) for line in _LINES.values()]
    names = ["Euclidean boundary", "Cosine boundary", "They disagree here"]
    axes.legend([*keys, Patch(color=_DISPUTED)], names, loc="lower right", fontsize=9)

    left, bottom, right, top = plane.view
    reach = 0.62 * max(top - bottom, right - left)
    x, y = (left + right) / 2, (bottom + top) / 2
    axes.set(
        xlim=(x - ASPECT * reach, x + ASPECT * reach), ylim=(y - reach, y + reach), aspect="equal"
    )
    return _figure(axes)


def check_format(suffix: str) -> str:
    kind = suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"a figure's file must end in .png, .svg or .pdf, not {suffix!r}")
    return kind


def render(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=160)
    return file.getvalue()


def _blank(title: str, note: str) -> Axes:
    figure = Figure((9, 9 * 0.96 / ASPECT / 0.87))
    figure.text(0.02, 0.955, title, size=13, weight="bold", color=_INK)
    figure.text(0.02, 0.915, note, size=9, color=_FAINT)
    axes = figure.add_axes((0.02, 0.02, 0.96, 0.87), xticks=[], yticks=[])
    axes.spines[:].set_color("#d5d9e2")
    return axes


def _figure(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


def _prototype(axes: Axes, at: Any, style: Style) -> None:
    marker = np.array([*style.marker, style.marker[0]]) * [1, -1]
    axes.plot(*at, marker=marker, ms=15, color=style.light, mec="white", zorder=4)


def _label(
    axes: Axes,
    at: Any,
    text: str,
    colour: str,
    offset: tuple[int, int],
    size: int = 11,
    align: str = "center",
) -> None:
    axes.annotate(
        " ".join(text.split()),
        at,
        offset,
        textcoords="offset points",
        ha=align,
        va="center",
        color=colour,
        size=size,
        family=_families(text),
        parse_math=False,  # a class may be called $5 or $10
        bbox={"boxstyle": "round,pad=0.12", "color": "white", "alpha": 0.75, "lw": 0},
        zorder=7,
    )


def _families(text: str) -> list[str]:
    """Matplotlib's own font, then Chinese, Japanese and Korean, then whatever else is needed."""
    families: list[str] = []
    missing = set(map(ord, "".join(text.split())))
    for name, path in _fonts():
        if families and not missing:
            break
        if covered := missing & _characters(path):
            families.append(name)
            missing -= covered
    return families or ["DejaVu Sans"]


@cache
def _fonts() -> list[tuple[str, str]]:
    manager = font_manager.fontManager
    manager.addfont(str(FONT_PATH))
    installed = sorted({font.name for font in manager.ttflist if "Last Resort" not in font.name})
    paths = {font.name: font.fname for font in manager.ttflist}
    return [(name, paths[name]) for name in ["DejaVu Sans", "Noto Sans CJK JP", *installed]]


@cache
def _characters(path: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(path).get_charmap())
