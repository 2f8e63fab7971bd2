import numpy as np
import pytest
import torch
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge

from protonet import limits
from protonet.data.tables.attributes import read_attributes
from protonet.errors import InputError
from protonet.zero_shot.model import learn, ridge
from tests.making import SAMPLES
from tests.running import command

CLEAN = "class,wings,größe\nöwl,1,0.5\ncat,0,2.25\n"


def table(tmp_path, text, encoding="utf-8"):
    (tmp_path / "table.csv").write_bytes(text.encode(encoding))
    return read_attributes(tmp_path / "table.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN + "Total,1,2.75\n",
        CLEAN + "Total:,,2.75\nMedian,0.5,1.4\n\nBy us\n",
        CLEAN + "Sum of both,1,2.75\nSource: Wikipedia, 2020\n",
        "class,wings,größe\nTotal,1,2.75\nöwl,1,0.5\ncat,0,2.25\n",
        ",class,wings,größe\n0,öwl,1,0.5\n1,cat,0,2.25\n",
        "No.;class;wings;größe\n1.;öwl;ja;0,5\n2.;cat;nein;2,25\nTotal;;1;2,75\n",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "class;wings;größe\nöwl;1;0,5\ncat;0;2,25\n",
        "sep=;\nclass;wings;größe\nöwl;1;0,5\ncat;0;2,25\n",
        'class,wings,größe\nöwl,1,"0,5"\ncat,0,"2,25"\n',
        "class\twings\tgröße\nöwl\t1\t0,5\ncat\t0\t2,25\n",
        "Animals, by size;;\n;;\nclass;wings;größe\nöwl;1;0,5\ncat;0;2,25\n;;\n",
        "Animals,2024\nclass,wings,größe\nöwl,1,0.5\ncat,0,2.25\n",
        "Animals\n,wings,größe\n öwl , TRUE , 50%\ncat,FALSE,225%",
        ",class,wings,größe,\n,öwl,x,5E-1,\n,cat,,2.25,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    read = table(tmp_path, text, encoding)
    assert (read.classes, read.names) == (["öwl", "cat"], ["wings", "größe"])
    assert read.values.tolist() == [[1, 0.5], [0, 2.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class;a;b\nowl;1,5;2.5\n", "one decimal mark"),
        ("class;a\nowl;1,250\ncat;3\n", "thousands separator"),
        ("class,a\nowl,0.5\ncat,\n", "row 3, 'a': a blank"),
        ("class,a\nowl,1\ncat,#N/A\n", "row 3, 'a': '#n/a'"),
        ("class,a\nowl,1\nowl ,0\n", "rows 2 and 3"),
        ("class,a,b\nowl,1,2\ncat,1,2,5\n", "row 3 has a value under no attribute"),
        ("owl,1\ncat,0\n", "must name the attributes"),
        ("class,a\n", "no row has"),
        ("", "no row has"),
        ("class" + ",a" * 5001 + "\nowl,1\n", limits.ATTRIBUTES.message),
    ],
    ids=lambda text: text[:30],
)
def test_a_doubtful_table_gets_a_message_that_names_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        table(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "last", "skipped"),
    [
        ("ticks-utf8.csv", ["owl", "wren"], 0),
        ("ticks-excel-utf8.csv", ["owl", "wren"], 0),
        ("garbled-name-utf-8.csv", ["Lego™", "wren"], 0),
        ("dim-sum.csv", ["cake", "dim sum"], 0),
        ("total-and-average.csv", ["owl", "wren"], 2),
        ("footnote.csv", ["owl", "wren"], 1),
    ],
)
def test_only_totals_and_notes_are_left_out_and_they_are_listed(name, last, skipped):
    read = read_attributes(SAMPLES / "tables" / name)
    assert (read.classes[0], read.classes[-2:], len(read.skipped)) == ("angel", last, skipped)


@pytest.mark.parametrize(
    ("name", "message"),
    [("first-row-note.csv", "row 2 .* 'check this'"), ("thousands-tab.txt", r"1\.250 can be read")],
)
def test_a_doubtful_cell_is_named(name, message):
    with pytest.raises(InputError, match=message):
        read_attributes(SAMPLES / "tables" / name)


@pytest.mark.parametrize("ticks", ["1,0", "是,否", "对,错", "✓,", "✓,x", "x,", "x,-", "y,n"])
@pytest.mark.parametrize("heading", ["class,x,y", "Animals\n,x,y", "name,2023,2024"])
def test_any_ticks_are_read_under_a_heading_that_looks_like_values(tmp_path, heading, ticks):
    yes, no = ticks.split(",")
    read = table(tmp_path, f"{heading}\nowl,{yes},{no}\ncat,{no},{yes}\nworm,{no},{no}\n")
    assert (read.names, read.classes) == (heading.split(",")[1:], ["owl", "cat", "worm"])
    assert read.values.tolist() == [[1, 0], [0, 1], [0, 0]]


def test_a_first_class_whose_values_count_up_is_not_the_heading(tmp_path):
    read = table(tmp_path, "name,a,b,c\nant,1,2,3\nbee,3,4,7\nMoyenne,2,3,5\n")
    assert (read.classes, read.names) == (["ant", "bee"], ["a", "b", "c"])


def test_a_class_with_pictures_may_be_called_total(tmp_path):
    (tmp_path / "logos.csv").write_text("brand,red\nShell,1\nBP,0\nTotal,1\n")
    assert read_attributes(tmp_path / "logos.csv", ["total"]).classes == ["Shell", "BP", "Total"]


def test_case_counts_only_where_it_tells_classes_apart(tmp_path):
    read = table(tmp_path, "letter,tall\nA,1\na,0\nB,1\n")
    assert read.rows(["a", "A", "b"]) == [1, 0, 2]
    with pytest.raises(InputError, match="no row for 'b'"):
        read.rows(["b", "B"])


@pytest.mark.parametrize(("name", "encoding"), [("狗", "gbk"), ("кот", "cp1251"), ("ねこ", "sjis")])
def test_names_in_another_code_page_are_not_shown_garbled(tmp_path, name, encoding):
    with pytest.raises(InputError, match="save it as CSV UTF-8"):
        table(tmp_path, f"class,a\nowl,1\n{name},0\n", encoding)


def test_unseen_classes_are_found_from_their_attributes_in_any_unit():
    rng = np.random.default_rng(0)
    attributes = torch.tensor(rng.integers(0, 2, (45, 12)), dtype=torch.float32)
    labels = torch.arange(45).repeat_interleave(10)
    points = attributes[labels] @ torch.tensor(rng.normal(size=(12, 20)), dtype=torch.float32)
    points += torch.tensor(rng.normal(0, 0.3, points.shape), dtype=torch.float32)
    seen = labels < 40
    answers = []
    for zero_shot in (attributes, torch.logspace(-2, 3, 12) * attributes + 1):
        model = learn(points[seen], labels[seen], zero_shot[:40], standardise=True)
        answers.append(model(points[~seen], zero_shot[40:]))
    assert (answers[0].argmin(dim=-1) + 40 == labels[~seen]).double().mean() > 0.9
    assert torch.allclose(*answers, rtol=0.02)

    g = zero_shot[40:].numpy() @ model.g.weight.numpy().T + model.g.bias.numpy()
    unit = g / np.linalg.norm(g, axis=1, keepdims=True)
    expected = cdist(model.head(points[~seen]), unit, "sqeuclidean")
    assert answers[1].numpy() == pytest.approx(expected, rel=1e-3)


def test_ridge_is_scikit_learns():
    rng = np.random.default_rng(0)
    inputs, targets = (rng.standard_normal((12, n), dtype=np.float32) for n in (4, 3))
    expected = Ridge(alpha=9, fit_intercept=False).fit(inputs, targets).coef_.T
    assert ridge(*map(torch.tensor, (inputs, targets))).numpy() == pytest.approx(expected, abs=1e-5)


@pytest.fixture
def colours(tmp_path):
    """A folder for each mix of red, green and blue, but yellow and navy have no pictures."""
    rng = np.random.default_rng(0)
    mixes = {f"mix {n}": rng.uniform(0.1, 0.9, 3) for n in range(12)}
    unseen = {"yellow": np.array([0.9, 0.9, 0.1]), "navy": np.array([0.1, 0.1, 0.5])}

    def swatch(mix, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((255 * mix + rng.uniform(-20, 20, (32, 32, 3))).astype("uint8")).save(path)

    for name, mix in mixes.items():
        for n in range(3):
            swatch(mix, tmp_path / "data" / name / f"{n}.png")
    for name, mix in unseen.items():
        swatch(mix, tmp_path / "queries" / f"{name}.png")
    rows = [
        f"{name};{1000 * r:.0f};{g:.2f};{b:.2f}" for name, (r, g, b) in (mixes | unseen).items()
    ]
    text = "\r\n".join(["Colours", "name;red;green;blue", *rows]).replace(".", ",")
    (tmp_path / "table.csv").write_text(text)
    return tmp_path


def test_the_command_names_classes_that_have_no_pictures(colours):
    given = [colours / "data", colours / "table.csv", colours / "queries", "--encoder", "pixels"]
    answer = command("zero-shot", *given, "--json").json
    assert (answer["seen"], answer["classes"], answer["test"]) == (12, ["yellow", "navy"], None)
    assert [result["label"] for result in answer["results"]] == ["navy", "yellow"]
    assert "navy (" in command("zero-shot", *given).out


def test_the_command_scores_the_classes_that_it_is_told_to_leave_unseen(colours):
    given = [colours / "data", colours / "table.csv", "--encoder", "pixels", "--json"]
    answer = command("zero-shot", *given, "--unseen", "mix 0", "MIX 1").json
    assert (answer["seen"], answer["test"]["way"], answer["test"]["pictures"]) == (10, 2, 6)
    refused = command("zero-shot", *given, "--unseen", "teal", "navy")
    assert refused.code == 1 and "no row for 'teal'" in refused.err
