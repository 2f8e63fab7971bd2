"""The map and the decision plane as matplotlib figures."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon
from PIL import Image, ImageOps

from protonet.classifier.prototypes import Prediction
from protonet.errors import InputError
from protonet.explain.fonts import font_for, wrapped
from protonet.explain.labels import Labels
from protonet.explain.map import Map, Positions
from protonet.explain.placement import place_query
from protonet.explain.plane import Plane
from protonet.explain.styles import STYLES, Style
from protonet.explain.tiles import Tiles, arrange_tiles, move_tiles_off

FORMATS = ("png", "svg", "pdf")
MOST_THUMBNAILS = 400

_ASPECT = 1.6
_INK, _FAINT, _DISPUTED = "#1c2333", "#5b6478", "#ffd966"
_LINES = {"euclidean": "-", "cosine": "--"}
_MOST_LINKED_QUERIES = 6
_MOST_NAMED, _MOST_IN_THE_KEY = 200, 40
_LINES_THAT_FIT = 16  # of classes' names; with more, the map is larger
_MOST_AREA = 9

# These are in points.
_WIDTH, _MARGIN = 620, 14
_NAME_SIZE, _NAME_WIDTH, _SMALL = 10, 110, 8.5


@dataclass(frozen=True)
class Legend:
    """Each class's name, and its number in `STYLES`."""

    names: Sequence[str]
    styles: Sequence[int]

    @classmethod
    def of(cls, names: Sequence[str], styles: Mapping[str, int]) -> Self:
        """`styles` is a project's own. A class without one goes by its place."""
        return cls(names, [styles.get(name, number) for number, name in enumerate(names)])

    def style(self, label: int) -> Style:
        return STYLES[self.styles[label] % len(STYLES)]


def map_figure(
    fitted: Map,
    legend: Legend,
    queries: Sequence[Prediction] = (),
    thumbnails: Sequence[Image.Image] = (),
) -> Figure:
    """Draws the map. Without `thumbnails`, each example is a dot."""
    lines_of_names = sum(len(_short(name)) for name in legend.names[:_MOST_NAMED])
    axes = _blank(
        f"t-SNE map, perplexity {fitted.perplexity:g}",
        "Large markers are prototypes, and a ring is a query. Gaps between clusters mean little; "
        "numbers are true squared distances.",
        np.clip(lines_of_names / _LINES_THAT_FIT, 1, _MOST_AREA),
    )
    rings = place_queries(fitted, queries)
    tiles = arrange_tiles(fitted, _ASPECT, rings) if thumbnails else None
    _show(axes, np.reshape(tiles.view, (2, 2)) if tiles else [*fitted.positions, *rings], not tiles)
    axes.invert_yaxis()
    for label, at in enumerate(fitted.prototypes):
        axes.plot(*at, **_marker(legend.style(label)))
    for at in rings:
        _ring(axes, at)

    links = []
    for query, at in zip(queries, rings, strict=True):
        if len(queries) <= _MOST_LINKED_QUERIES:
            distances = query.verdicts["euclidean"].distances[0]
            for label in distances.argsort(stable=True)[:2].tolist():
                link = np.stack([at, fitted.prototypes[label]])
                links.append((link, f"{distances[label]:.4g}", legend.style(label).light))
    labels = Labels(axes, [*fitted.prototypes, *rings], [link for link, _, _ in links])
    for at in islice(
        compress(rings, (query.unfamiliar for query in queries)), _MOST_LINKED_QUERIES
    ):
        labels.add("none of these", at, _INK, _NAME_SIZE)
    unnamed = [
        label
        for label, at in enumerate(fitted.prototypes)
        if label >= _MOST_NAMED or not _name(labels, at, legend, label)
    ]
    _key(axes, _full_names(legend, unnamed), 1)
    for link, distance, colour in links:
        axes.plot(*link.T, "--", color=colour, lw=1.3, zorder=3)
        labels.add_to_line(distance, link, colour, _SMALL)

    classes = fitted.support.labels.tolist()
    colours = [legend.style(label).light for label in classes]
    centres = fitted.examples
    if tiles:
        tiles = move_tiles_off(tiles, labels.taken())
        centres = tiles.centres
        _draw_tiles(axes, tiles, thumbnails, colours)
    else:
        axes.scatter(centres[:, 0], centres[:, 1], s=10, c=colours, linewidths=0, zorder=2)
    ties = np.stack([centres, fitted.prototypes[classes]], axis=1)
    axes.add_collection(
        LineCollection(list(ties), colors=colours, linewidths=0.8, alpha=0.25, zorder=1)
    )
    return _figure(axes)


def place_queries(fitted: Map, queries: Sequence[Prediction]) -> list[Positions]:
    """Returns where `map_figure` draws the queries."""
    tiled = any(query.unfamiliar for query in queries) and len(fitted.examples) <= MOST_THUMBNAILS
    tiles = arrange_tiles(fitted, _ASPECT) if tiled else None
    return [place_query(fitted, tiles, query) for query in queries]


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
    _show(axes, np.reshape(plane.view, (2, 2)), roomy=True)
    for region in plane.regions:
        agreed = region.euclidean == region.cosine
        colour = legend.style(region.euclidean).light if agreed else _DISPUTED
        axes.add_patch(Polygon(region.corners, color=colour, alpha=0.1 if agreed else 0.8, lw=0))
    for metric, line in plane.boundaries.items():
        axes.plot(*np.reshape(line, (-1, 2)).T, _LINES[metric], color=_INK, lw=1.2)
    rays = [[(0, 0), rival.at] for rival in plane.rivals]
    for rival, ray in zip(plane.rivals, rays, strict=True):
        axes.plot(*np.transpose(ray), color=legend.style(rival.label).light, lw=1.6)
        axes.plot(*rival.at, **_marker(legend.style(rival.label)))
    axes.plot(0, 0, "o", color=_INK, ms=4)
    _ring(axes, plane.query)

    markers = [(0, 0), plane.query, *(rival.at for rival in plane.rivals)]
    labels = Labels(axes, markers, [*rays, *filter(None, plane.boundaries.values())])
    labels.add("query, projected", plane.query, _INK, _NAME_SIZE)
    unnamed = []
    for rival in plane.rivals:
        facts = (
            f"distance² {rival.distance:.4g}",
            f"angle {rival.angle:.1f}°, length {rival.length:.4g}",
        )
        if not _name(labels, rival.at, legend, rival.label, facts):
            unnamed.append(rival.label)
    if axes.viewLim.contains(0, 0):
        labels.add("origin", (0, 0), _FAINT, _SMALL)
    lines = [Line2D([], [], ls=line, color=_INK) for line in _LINES.values()]
    meanings = ["Euclidean boundary", "Cosine boundary", "They disagree here"]
    entries = [*zip([*lines, Patch(color=_DISPUTED)], meanings, strict=True)]
    _key(axes, [*entries, *_full_names(legend, unnamed)], 1 if unnamed else len(entries))
    return _figure(axes)


def check_format(suffix: str) -> str:
    file_format = suffix.lower().removeprefix(".")
    if file_format not in FORMATS:
        raise InputError("bad_figure_format", suffix=repr(suffix))
    return file_format


def render(figure: Figure, file_format: str) -> bytes:
    file = io.BytesIO()
    # The heading and the key lie outside the figure, so the file is cut to hold them too.
    figure.savefig(
        file, format=file_format, bbox_inches=figure.get_tightbbox().padded(_MARGIN / 72)
    )
    return file.getvalue()


def _blank(title: str, note: str, area: float = 1) -> Axes:
    width = _WIDTH * np.sqrt(area)
    figure = Figure((width / 72, width / _ASPECT / 72), dpi=160)
    FigureCanvasAgg(figure)  # without one, measuring each label would allocate a whole picture
    axes = figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[], aspect="equal")
    axes.spines[:].set_color("#d5d9e2")
    axes.set_title(title, loc="left", pad=24, size=13, weight="bold", color=_INK)
    axes.annotate(note, (0, 1), (0, 8), "axes fraction", "offset points", size=9, color=_FAINT)
    return axes


def _figure(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


def standalone(figure: Figure) -> Figure:
    """Enlarges a figure to hold its heading and key, for those who show it without `render`."""
    [axes], box = figure.axes, figure.get_tightbbox().padded(_MARGIN / 72)
    corner, size = -box.p0 / box.size, figure.get_size_inches() / box.size
    figure.set_size_inches(*box.size)
    axes.set_position((*corner, *size))
    # A notebook would show no picture until pyplot is used, and Gradio refuses a subclass.
    figure._repr_png_ = partial(render, figure, "png")  # type: ignore[attr-defined]
    return figure


def _show(axes: Axes, points: Any, roomy: bool) -> None:
    """Fixes the view around the points, as the labels are placed for it."""
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    frame = np.array([_ASPECT, 1])
    reach = frame * (((high - low) / frame).max() or 1) * (0.62 if roomy else 0.5)
    xlim, ylim = zip((low + high) / 2 - reach, (low + high) / 2 + reach, strict=True)
    axes.set(xlim=xlim, ylim=ylim)


def _marker(style: Style) -> dict[str, Any]:
    outline = np.array([*style.marker, style.marker[0]]) * [1, -1]
    return {"marker": outline, "ms": 15, "ls": "", "color": style.light, "mec": "w", "zorder": 4}


def _ring(axes: Axes, at: Any) -> None:
    """Draws a query's ring. Its filling is below the prototypes, as it may lie on one."""
    axes.plot(*at, "o", ms=11, color="white", zorder=3.8)
    axes.plot(*at, "o", ms=11, mfc="none", mec=_INK, mew=2, zorder=6, gid="query")


def _short(name: str) -> list[str]:
    return wrapped(name, _NAME_SIZE, _NAME_WIDTH, most_lines=2)


def _name(labels: Labels, at: Any, legend: Legend, label: int, facts: Sequence[str] = ()) -> bool:
    """Labels a prototype, and returns whether its whole name is shown."""
    name = legend.names[label]
    lines = _short(name)
    placed = labels.add("\n".join([*lines, *facts]), at, legend.style(label).light, _NAME_SIZE)
    return placed and "".join("".join(lines).split()) == "".join(name.split())


def _full_names(legend: Legend, labels: list[int]) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = [
        (Line2D([], [], **_marker(legend.style(label))), legend.names[label])
        for label in labels[:_MOST_IN_THE_KEY]
    ]
    if more := len(labels) - len(entries):
        entries.append((Patch(visible=False), f"There is no room to name {more:,} more classes."))
    return entries


def _key(axes: Axes, entries: Sequence[tuple[Artist, str]], columns: int) -> None:
    """Draws the legend below the axes, where it covers nothing."""
    if not entries:
        return
    key = axes.legend(
        [handle for handle, _ in entries],
        ["\n".join(wrapped(text, _SMALL, 0.9 * _WIDTH)) for _, text in entries],
        loc="upper left",
        bbox_to_anchor=(0, 0),
        ncols=columns,
        frameon=False,
        fontsize=_SMALL,
        markerscale=0.75,
    )
    for text in key.get_texts():
        text.set(fontproperties=font_for(text.get_text(), _SMALL), parse_math=False)
