"""Imports point one way, as docs/architecture.md draws them."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from benchmarks.serving import ROOT

# A part may import from its own row and the rows above it.
ROWS = [
    "errors limits locations progress writing download_errors",
    "method episodes matching bregman",
    "images",
    "encoders",
    "data",
    "classifier",
    "evaluation explain training zero_shot",
    "experiments model",
    "cli __main__",
]
ROW_OF = {part: number for number, row in enumerate(ROWS) for part in row.split()}
TABS = ["playground", "lessons", "classroom"]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for package in ("protonet", "demo")
    for path in (ROOT / package).rglob("*.py")
    if path.stem != "__init__"
}


def imported_by(module):
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


IMPORTS = {module: set(imported_by(module)) & set(FILES) for module in FILES}
EDGES = [(user.split("."), used.split(".")) for user in IMPORTS for used in IMPORTS[user]]


def test_the_library_imports_only_from_its_own_row_and_above():
    edges = [(user, used) for user, used in EDGES if user[0] == "protonet"]
    assert len(edges) > 300
    assert [(a, b) for a, b in edges if b[0] == "demo" or ROW_OF[b[1]] > ROW_OF[a[1]]] == []


def test_no_module_imports_itself_through_others():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(FILES)


def test_a_tabs_handlers_import_only_their_own_and_the_servers():
    edges = [(a, b) for a, b in EDGES if a[0] == b[0] == "demo" and len(a) > 2]
    assert len(edges) > 50
    assert [(a, b) for a, b in edges if b[1] not in (a[1], "server")] == []


def test_a_tabs_scripts_import_only_their_own_and_the_core():
    static = ROOT / "demo" / "static"
    edges = [
        (script, (script.parent / target).resolve(), folder)
        for folder in ["core", *TABS]
        for script in (static / folder).rglob("*.js")
        for target in re.findall(r'(?:from |import\()["`](\.[^"`]+)', script.read_text("utf-8"))
    ]
    assert len(edges) > 200
    assert [
        (a, b) for a, b, own in edges if b.relative_to(static).parts[0] not in (own, "core")
    ] == []
