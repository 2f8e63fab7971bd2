"""`protonet deploy`, against a mock of the Hub."""

import ast
import re

import pytest
import yaml
from packaging.requirements import Requirement

from benchmarks.serving import ROOT
from tests.hub import SPACE, TOO_MANY, TOO_YOUNG, Hub


@pytest.fixture(scope="module")
def free():
    hub = Hub()
    done = hub.deploy(space="playground")
    assert done.code == 0 and done.out.endswith(f"/spaces/{SPACE}\n"), done.err
    return hub


def test_a_free_account_gets_zerogpu_and_every_file_with_no_flag(free):
    assert (free.hardware, free.private) == ("zero-a10g", False)
    paths = [ROOT / name for name in ("app.py", "requirements.txt", "README.md", "LICENSE")]
    paths += [
        path
        for folder in ("protonet", "demo", "assets")
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and path.suffix not in (".pyc", ".checkpoint", ".md")
    ]
    wanted = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}
    assert set(free.files) == {".gitattributes", *wanted}
    assert [name for name in wanted if free.files[name] != wanted[name]] == []
    assert free.files["assets/encoders/drawing.safetensors"] in free.large_files.values()


def test_the_upload_fits_the_python_and_torch_of_zerogpu(free):
    assert yaml.safe_load(free.files["README.md"].split(b"---")[1])["python_version"] == "3.12"
    for name in [name for name in free.files if name.endswith(".py")]:
        ast.parse(free.files[name], name, feature_version=(3, 12))
    lines = re.findall(r"(?m)^\w\S*", free.files["requirements.txt"].decode())
    allowed = {each.name: each.specifier for each in map(Requirement, lines)}
    assert "2.11.0" in allowed["torch"] and "0.26.0" in allowed["torchvision"]
    assert not allowed.get("spaces")  # the build pins a version of its own


@pytest.mark.parametrize(
    ("option", "made"), [("--private", ("cpu-basic", True)), ("--zero-gpu", ("zero-a10g", False))]
)
def test_a_paid_account_gets_cpu_hardware_unless_it_asks_for_zerogpu(option, made):
    hub = Hub(pro=True)
    assert hub.deploy(option).code == 0
    assert (hub.hardware, hub.private) == made


@pytest.mark.parametrize("ours", ["protonet/method.py", "assets/starters/doodles.toml"])
def test_an_update_removes_old_code_and_leaves_the_hardware_alone(ours):
    files = {"app.py": b"", ours: b"", "protonet/old.py": b"", "notes.md": b"mine"}
    hub = Hub(files=files, hardware="cpu-upgrade", zero_gpu_spaces=2)
    done = hub.deploy("--zero-gpu")
    assert done.code == 0 and "hardware stays" in done.err, done.err
    assert hub.hardware == "cpu-upgrade" and files[ours]
    assert "protonet/old.py" not in files and files["notes.md"] == b"mine"


@pytest.mark.parametrize(
    ("hub", "options", "reason"),
    [
        (Hub(token=None), [], "not logged in"),
        (Hub(token="revoked"), [], "does not accept your token"),
        (Hub(token="read"), [], "a token that can write"),
        (Hub(token="read", files={"protonet/method.py": b""}), [], "a token that can write"),
        (Hub(days_old=3), [], TOO_YOUNG),
        (Hub(zero_gpu_spaces=2), [], TOO_MANY),
        (Hub(files={"app.py": b"theirs"}), [], "another app"),
        (Hub(files={"index.html": b"theirs"}), [], "another app"),
        (Hub(files={"protonet/method.py": b""}), ["--private"], "is public"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why_and_changes_nothing(hub, options, reason):
    before = hub.files and dict(hub.files)
    done = hub.deploy(*options)
    assert done.code == 1 and reason in done.err
    assert hub.files == before
