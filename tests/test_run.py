"""`./run`, on a copy of the scripts, with a tiny project and tiny wheels from a local index."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import run
from benchmarks.serving import ROOT
from tests.hosts import mock

SERIES = "{}.{}".format(*sys.version_info)
PROGRAM = """import json, sys, torch
def main():
    print(json.dumps([torch.version, *sys.argv[1:]]))
    return 3
"""
BACKEND = """import shutil
def build_editable(folder, *_, **__):
    shutil.copy("tiny-1-py3-none-any.whl", folder)
    return "tiny-1-py3-none-any.whl"
"""


def wheel(name, version, code="", needs=(), scripts=""):
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(f"{name}.py", f"version = {version!r}\n{code}")
        archive.writestr(
            f"{info}/METADATA", metadata + "".join(f"Requires-Dist: {each}\n" for each in needs)
        )
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/entry_points.txt", f"[console_scripts]\n{scripts}")
        archive.writestr(f"{info}/RECORD", "")
    return file.getvalue()


class Checkout:
    """The index at /usual has a newer torch, which brings CUDA, than the one at /cpu."""

    def __init__(self, folder):
        self.folder, self.asked, self.open = folder, [], {"usual", "cpu"}
        self.wheels = {
            "usual": {"torch": ("9", ["cuda"]), "torchvision": ("9", []), "cuda": ("1", [])},
            "cpu": {"torch": ("8+cpu", []), "torchvision": ("8+cpu", [])},
        }
        folder.mkdir()
        for name in ("run", "run.py", "requirements.txt"):
            shutil.copy(ROOT / name, folder)
        self.allow(SERIES, SERIES)
        (folder / "backend.py").write_text(BACKEND)
        project = wheel("tiny", "1", PROGRAM, ["torch", "torchvision"], "protonet = tiny:main")
        (folder / "tiny-1-py3-none-any.whl").write_bytes(project)

    def allow(self, oldest, newest):
        (self.folder / ".python-version").write_text(f"{newest}\n")
        (self.folder / "pyproject.toml").write_text(
            '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
            f'[project]\nname = "tiny"\nrequires-python = ">={oldest}"\n'
        )

    def answer(self, path, _):
        self.asked.append(path)
        _, index, name, file = path.split("/")
        if index not in self.open or name not in self.wheels[index]:
            return None
        version, needs = self.wheels[index][name]
        link = f'<!DOCTYPE html><a href="{name}-{version}-py3-none-any.whl">wheel</a>'
        return wheel(name, version, needs=needs) if file else link

    def run(self, *arguments, **settings):
        with mock(self.answer) as address:
            environment = {k: v for k, v in os.environ.items() if not k.startswith(("PIP", "PYTH"))}
            environment |= {
                "PYTHON": sys.executable,
                "PIP_CONFIG_FILE": os.devnull,
                "PIP_DISABLE_PIP_VERSION_CHECK": "1",
                "PIP_NO_CACHE_DIR": "1",
                "PIP_INDEX_URL": f"{address}/usual",
                "PROTONET_TORCH_INDEX": f"{address}/cpu",
            }
            self.asked.clear()
            return subprocess.run(
                [self.folder / "run", *arguments],
                cwd=self.folder.parent,
                env=environment | settings,
                capture_output=True,
                text=True,
            )

    def printed(self, *arguments):
        """Returns torch's version, and then the arguments that reached `protonet`."""
        done = self.run(*arguments)
        assert done.returncode == 3, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "my checkout")


def test_a_half_made_venv_is_finished_with_cpu_wheels_and_made_again_when_moved(checkout, tmp_path):
    making = [sys.executable, "-m", "venv", "--without-pip", checkout.folder / ".venv"]
    subprocess.run(making, check=True)
    assert checkout.printed("--encoder", "a b") == ["8+cpu", "app", "--encoder", "a b"]
    assert checkout.asked and all(path.startswith("/cpu/torch") for path in checkout.asked)
    assert checkout.printed() == ["8+cpu", "app"] and checkout.asked == []

    checkout.folder, checkout.open = checkout.folder.rename(tmp_path / "moved"), set()
    offline = checkout.run()
    assert offline.returncode == 1 and "has been moved" in offline.stderr
    assert list(checkout.folder.glob(".venv/lib/*/site-packages/torch.py"))  # it was put back

    checkout.open = {"usual"}
    assert checkout.printed() == ["9", "app"]
    assert [path.name for path in checkout.folder.glob(".venv*")] == [".venv"]


@pytest.mark.parametrize(("allowed", "fault"), [("3.99", "too old"), ("3.9", "too new")])
def test_the_wrong_python_gets_a_remedy(checkout, allowed, fault):
    checkout.allow(allowed, allowed)
    done = checkout.run()
    assert done.returncode == 1 and fault in done.stderr
    assert f"Install Python {allowed}" in done.stderr and not (checkout.folder / ".venv").exists()


def test_a_python_without_venv_gets_a_remedy(checkout):
    debian = checkout.folder / "python"
    hide = "import sys; sys.modules['ensurepip'] = None"
    debian.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{hide}; $4"\n')
    debian.chmod(0o755)
    done = checkout.run(PYTHON=str(debian))
    assert done.returncode == 1 and f"apt install python{SERIES}-venv" in done.stderr


def test_a_linked_venv_is_never_replaced(checkout, tmp_path):
    (tmp_path / "shared").mkdir()
    (checkout.folder / ".venv").symlink_to(tmp_path / "shared")
    done = checkout.run()
    assert done.returncode == 1 and "is a link" in done.stderr
    assert (checkout.folder / ".venv").is_symlink() and not list((tmp_path / "shared").iterdir())


def test_a_venv_whose_python_changed_is_stale(monkeypatch):
    monkeypatch.delenv("PYTHON", raising=False)
    python = run.own_description() | {"in_venv": True}
    assert run.why_stale(python, {}) == ""
    assert "does not start" in run.why_stale(None, {})
    assert "replaced" in run.why_stale(python, {"python": "3.1"})
    assert "cannot run" in run.why_stale(python | {"problem": "too new"}, {})


@pytest.mark.parametrize(
    ("system", "card", "index"),
    [("linux", None, run.CPU_INDEX), ("linux", "/bin/nvidia-smi", ""), ("darwin", None, "")],
)
def test_only_linux_without_an_nvidia_card_takes_cpu_wheels(monkeypatch, system, card, index):
    with monkeypatch.context() as patch:
        patch.delenv("PROTONET_TORCH_INDEX", raising=False)
        patch.setattr(sys, "platform", system)
        patch.setattr(shutil, "which", lambda _: card)
        assert run.torch_index() == index


def test_machines_without_wheels_are_named():
    for machine in [
        ("linux", "x86_64", "glibc 2.28"),
        ("linux", "aarch64", "glibc 2.41"),
        ("darwin", "arm64", "14.0"),
        ("win32", "win-amd64", ""),
    ]:
        assert run.machine_problem(*machine) == ""
    for *machine, named in [
        ("darwin", "x86_64", "15.1", "Intel Macs"),
        ("darwin", "arm64", "13.7", "macOS 14"),
        ("win32", "win-arm64", "", "Windows on ARM"),
        ("linux", "32-bit", "glibc 2.36", "32-bit"),
        ("linux", "x86_64", "glibc 2.17", "glibc 2.28"),
        ("linux", "x86_64", "", "Alpine"),
        ("freebsd14", "arm64", "", "freebsd"),
    ]:
        assert named in run.machine_problem(*machine)
