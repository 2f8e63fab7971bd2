"""A lesson's words and code, as HTML. The words are the project's own, never a visitor's."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .messages import Listing

_LIVE = re.compile(r"@(\w+)@")
_PROSE = ("text", "formula", "deeper", "ask", "feedback")


def _mathml(latex: str, options: dict[str, bool]) -> str:
    marked = _LIVE.sub(r"\\text{live:\1}", latex)
    if options["display_mode"]:
        # MathML never wraps, so a formula is cut before each "=" and at each \allowbreak.
        parts = re.split(r" (?== )|\\allowbreak", marked)
        mathml = "".join(convert(part, display="block") for part in parts)
    else:
        mathml = convert(marked)
    # The converter spaces a bar like a relation, and leaves no space after a function's name.
    mathml = mathml.replace('"false">&#x0007C;', '"false" lspace="0" rspace="0">&#x0007C;')
    mathml = mathml.replace("<mi>log</mi>", '<mo lspace="0.1em" rspace="0.17em">log</mo>')
    return re.sub(r"<mtext>live:(\w+)</mtext>", r'<mn data-live="\1"></mn>', mathml)


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_mathml)


def rendered(words: Any, key: str = "") -> Any:
    """Returns the words with their prose as HTML. In prose, @name@ stands for a live value."""
    if isinstance(words, dict):
        return words if key == "words" else {k: rendered(v, k) for k, v in words.items()}
    if isinstance(words, list):
        return [rendered(item, key) for item in words]
    if key not in _PROSE:
        return words
    return _LIVE.sub(r'<span data-live="\1"></span>', _MARKDOWN.render(words))


def listing(function: Callable[..., Any]) -> Listing:
    source = textwrap.dedent(inspect.getsource(function))
    return {
        "file": f"{function.__module__.replace('.', '/')}.py",
        "html": highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)),
    }
