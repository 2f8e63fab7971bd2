"""The library's messages that can reach the page, as "{0}: …" templates, read from the source."""

import ast
import re
from itertools import count

from benchmarks.serving import ROOT
from protonet import limits

# These are for the commands and the API alone.
_ELSEWHERE = re.compile(
    r"protonet/(cli|training|experiments|measuring|classifier|described|task|data/(catalogue|birds)"
    r"|pictures/inputs|encoders/(trained|encoder|catalogue)|files/(attributes|cells|writing))|demo/(api|uploads|shell)"
)
_TELLERS = re.compile(
    r"((Input|Limit|Download|Passing|Value)Error|skipped\.append|layout\.skip|\.check|\.error|check_json)$"
)


def _template(node):
    numbers = count()
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(
        p.value if isinstance(p, ast.Constant) else f"{{{next(numbers)}}}" for p in parts
    )


def _strings(node):
    if isinstance(node, ast.JoinedStr | ast.Constant):
        if isinstance(getattr(node, "value", ""), str):
            yield _template(node)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def page_messages():
    found = set()
    for path in [*ROOT.glob("protonet/**/*.py"), *ROOT.glob("demo/**/*.py")]:
        if _ELSEWHERE.match(path.relative_to(ROOT).as_posix()):
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and _TELLERS.search(ast.unparse(node.func)):
                found.update(text for argument in node.args for text in _strings(argument))
    return (
        {text for text in found if re.search("[a-z]{2} [a-z]", text)}
        | {str(limit) for limit in vars(limits).values() if isinstance(limit, limits.Limit)}
        | {"the picture", "{0} (at {1})"}  # these are put together away from where they are raised
    )
