import re
import textwrap

import nbformat
import pytest
import torch
from nbclient import NotebookClient

from benchmarks.serving import ROOT
from protonet.method import class_means, cosine, squared_euclidean


def test_the_notebook_fails_blank_and_passes_with_its_solutions(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    cells = []
    for cell, after in zip(notebook.cells, notebook.cells[1:], strict=False):
        cells.append(cell)
        if "exercise" in cell.metadata.get("tags", []):
            solution = textwrap.indent(
                re.search(r"python\n(.*)\n```", after.source, re.S)[1], "    "
            )
            cells.append(
                nbformat.v4.new_code_cell(cell.source.replace("    return None", solution))
            )
    notebook.cells = cells
    NotebookClient(notebook, allow_errors=True, timeout=300).execute()
    outputs = [cell.outputs[-1] for cell in cells if cell.cell_type == "code"][1:]
    assert [out.get("text", out.output_type) for out in outputs] == ["error", "That matches.\n"] * 4


def test_the_worksheets_answers_are_right():
    page = (ROOT / "docs" / "worksheet.html").read_text("utf-8")

    def numbers(text):
        return [float(number) for number in re.findall(r"\d+", text)]

    cats, dogs, query, stray = (
        torch.tensor(numbers(re.search(f'id="{name}">(.*?)<', page)[1])).reshape(-1, 2)
        for name in ("cats", "dogs", "query", "stray")
    )
    prototypes = class_means(torch.cat([cats, dogs]), torch.arange(6) // 3)
    expected = [
        prototypes,
        squared_euclidean(query, prototypes),
        (1 - cosine(query, prototypes)).acos().rad2deg().round(),
        squared_euclidean(2 * query, prototypes),
        torch.cat([cats, stray]).mean(dim=0),
    ]
    given = numbers(" ".join(re.findall("<b>(.*?)</b>", page.partition('id="answers"')[2])))
    assert given == pytest.approx(torch.cat([values.flatten() for values in expected]).tolist())
