import re
import shlex

import pytest

from benchmarks.serving import ROOT
from protonet.cli.arguments import parse

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "assets" / "encoders" / "README.md"]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_every_command_shown_has_options_that_exist():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    lines = re.findall(r"^(?:\.venv/bin/)?protonet (.*)", text, re.M)
    assert len(lines) > 8
    for words in (shlex.split(line, comments=True) for line in lines):
        assert parse(words).command == words[0]
