"""Fonts for names in any script, and text wrapped to the width that it has in them."""

import textwrap
from functools import cache

from matplotlib import font_manager
from matplotlib.textpath import text_to_path

from protonet.locations import ASSETS


def font_for(text: str, size: float) -> font_manager.FontProperties:
    """Matplotlib's own font, then Chinese, Japanese and Korean, then whatever else is needed."""
    families: list[str] = []
    missing = set(map(ord, "".join(text.split())))
    for name, path in _fonts():
        if families and not missing:
            break
        if covered := missing & _characters(path):
            families.append(name)
            missing -= covered
    return font_manager.FontProperties(family=families or ["DejaVu Sans"], size=size)


def wrapped(text: str, size: float, width: float, most_lines: int | None = None) -> list[str]:
    """Lines no wider than `width` points. If there are too many, the middle gives way to "…"."""
    font = font_for(f"{text}…", size)

    def measure(line: str) -> float:
        return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0]

    text = " ".join(text.split())
    letters = max(2, int(len(text) * width / max(measure(text), 1)))
    while True:
        lines = textwrap.wrap(text, letters)
        if most_lines and len(lines) > most_lines:
            # Long names often differ only at their ends.
            lines[most_lines - 1 :] = [f"…{text[1 - letters :].lstrip()}"]
        if letters == 2 or all(measure(line) <= width for line in lines):
            return lines
        letters -= 1


@cache
def _fonts() -> list[tuple[str, str]]:
    manager = font_manager.fontManager
    manager.addfont(ASSETS / "fonts" / "NotoSansCJKsc-Regular.otf")
    installed = sorted({font.name for font in manager.ttflist if "Last Resort" not in font.name})
    paths = {font.name: font.fname for font in manager.ttflist}
    return [(name, paths[name]) for name in ["DejaVu Sans", "Noto Sans CJK SC", *installed]]


@cache
def _characters(path: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(path).get_charmap())
