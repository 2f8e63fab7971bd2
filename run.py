"""Sets up .venv if it needs it, then runs `protonet app`, or the tests after the word `test`.

`run` and `run.cmd` start this with whichever Python they find. So it uses only the standard
library, and only what Python 3.6 has.
"""

import hashlib
import importlib.util
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
EARLIER = ROOT / ".venv-earlier"
STAMP = VENV / "installed.json"
WINDOWS = os.name == "nt"
BIN = VENV / ("Scripts" if WINDOWS else "bin")
VENV_PYTHON = BIN / ("python.exe" if WINDOWS else "python")
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def numbers(version: str) -> "tuple[int, ...]":
    return tuple(map(int, re.findall(r"\d+", version)))


OLDEST = re.findall(r'requires-python = ">=([\d.]+)', read("pyproject.toml"))[0]
NEWEST = read(".python-version").strip()  # the newest for which onnxruntime has a release
GET_PYTHON = (
    f"Install Python {NEWEST}, beside any that you have, and run this again: from python.org, "
    f"or with `uv python install {NEWEST}`, `pyenv install {NEWEST}` or your package manager."
)


def main(arguments: "list[str]") -> None:
    if arguments[:1] != ["test"]:
        set_up(dev=False)
        become(BIN / "protonet", "app", *arguments)
    else:
        set_up(dev=True)
        os.chdir(ROOT)
        if not shutil.which("chromium"):
            call(VENV_PYTHON, "-m", "playwright", "install", "chromium")
        # Two test processes with one thread each. More threads would only wait for each other.
        os.environ["OMP_NUM_THREADS"] = "1"
        become(VENV_PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:])


def set_up(dev: bool) -> None:
    """Leaves a whole, current .venv. One that is so already costs no network and no pip."""
    try:
        stamp = json.loads(STAMP.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        stamp = {}
    python = describe(VENV_PYTHON)
    if python is None or why_stale(python, stamp):
        if os.path.lexists(VENV):
            say(f"Making .venv again, as {why_stale(python, stamp)}.")
        rebuild(dev)
    elif stamp.get("recipe") != recipe() or dev > stamp["dev"] or not program_is_there():
        install(dev)


def why_stale(python: "dict[str, str] | None", stamp: "dict[str, object]") -> str:
    """Returns why .venv cannot be mended in place, or nothing if it can."""
    if python is None or not python["in_venv"]:
        return "its Python is missing or does not start"
    if python["problem"]:
        return f"its Python, {python['version']}, cannot run this project"
    if stamp.get("python", python["series"]) != python["series"]:
        return "its Python has been replaced by another version"
    if stamp.get("folder", str(ROOT)) != str(ROOT):
        return "this folder has been moved or copied"
    if not python["has_pip"] and not python["has_venv"]:
        return "it has no pip"
    if os.environ.get("PYTHON") and find_python()["series"] != python["series"]:
        return "PYTHON names another version"
    return ""


def rebuild(dev: bool) -> None:
    """Makes .venv anew. An earlier one is put back if that fails, as it will when offline."""
    if VENV.is_symlink():
        sys.exit("error: .venv is a link, whose target others may use. Remove the link first.")
    python = find_python()
    shutil.rmtree(EARLIER, ignore_errors=True)
    if VENV.exists():
        VENV.rename(EARLIER)
    try:
        say(f"Setting up .venv with Python {python['version']}. This takes some minutes, once.")
        if not call(python["path"], "-m", "venv", VENV):
            sys.exit(f"error: {python['path']} could not make .venv; its reason is above.")
        install(dev)
    except BaseException:
        if EARLIER.exists():
            shutil.rmtree(VENV, ignore_errors=True)
            EARLIER.rename(VENV)
        raise


def install(dev: bool) -> None:
    python = describe(VENV_PYTHON) or {}
    if not python["has_pip"]:
        call(VENV_PYTHON, "-m", "ensurepip")
    pip = [VENV_PYTHON, "-m", "pip", "install"]
    index = torch_index()
    if index:
        # Only these two come from PyTorch's index, and a network that blocks it is soon given up.
        wheels = re.findall(r"(?m)^torch(?:vision)?\b\S*", read("requirements.txt"))
        briefly = ["--retries", "1", "--timeout", "10"]
        if not call(*pip, "--no-deps", "--index-url", index, *briefly, *wheels):
            say(f"{index} gave no torch, so pip takes its usual one: on Linux, 5 GB more.")
    # Without --prefer-binary, a release that lacks a wheel for this machine would be compiled.
    if not call(*pip, "--prefer-binary", "--editable", ".[dev]" if dev else "."):
        sys.exit(
            "error: pip could not install everything; its reason is above. Check the connection "
            "and the free disk space, and run this again. If it fails again, delete .venv."
        )
    stamp = {"folder": str(ROOT), "python": python["series"], "recipe": recipe(), "dev": dev}
    STAMP.write_text(json.dumps(stamp), encoding="utf-8")
    shutil.rmtree(EARLIER, ignore_errors=True)


def torch_index() -> str:
    """Returns where torch comes from, or nothing for pip's usual index.

    Only on Linux does the usual torch bring CUDA, which is no use without an NVIDIA card.
    """
    wasteful = sys.platform == "linux" and not shutil.which("nvidia-smi")
    return os.environ.get("PROTONET_TORCH_INDEX", CPU_INDEX if wasteful else "")


def recipe() -> str:
    return hashlib.sha256((read("requirements.txt") + read("pyproject.toml")).encode()).hexdigest()


def program_is_there() -> bool:
    return bool(shutil.which("protonet", path=str(BIN)))


def find_python() -> "dict[str, str]":
    """Returns the newest Python that can make .venv, or exits with a remedy."""
    problems = []
    for command in candidates():
        python = describe(*command)
        if python is None:
            continue
        if python["problem"]:
            problems.append(python["problem"])
        elif python["has_venv"]:
            return python
        else:  # this is the easiest to put right, so it is the one to report
            remedy = f"On Debian or Ubuntu, run `sudo apt install python{python['series']}-venv`."
            problems.insert(0, f"{python['path']} lacks its venv or ensurepip module. {remedy}")
    sys.exit("error: " + (problems or ["PYTHON names no Python 3.6 or later that starts."])[0])


def candidates() -> "list[list[str]]":
    if os.environ.get("PYTHON"):
        return [[os.environ["PYTHON"]]]
    commands = []
    for minor in range(numbers(NEWEST)[1], numbers(OLDEST)[1] - 1, -1):
        name = f"python3.{minor}"
        by_uv = os.path.expanduser(f"~/.local/bin/{name}")  # noqa: PTH111, as Path's may raise
        commands += [["py", f"-3.{minor}"] if WINDOWS else [name], [by_uv]]
    return [*commands, [sys.executable]]


def describe(*command: object) -> "dict[str, str] | None":
    """Returns another Python's `own_description`, or None if it does not start."""
    code = "import json, run; print(json.dumps(run.own_description()))"
    words = [*map(str, command), "-B", "-E", "-c", code]
    try:
        return json.loads(subprocess.check_output(words, cwd=ROOT, stderr=subprocess.DEVNULL))
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None


def own_description() -> "dict[str, object]":
    version = platform.python_version()
    # This is what the interpreter was built for, which emulation can make another processor.
    processor = sysconfig.get_platform() if WINDOWS else platform.machine()
    processor = processor if sys.maxsize > 2**32 else "32-bit"
    in_venv = sys.prefix != sys.base_prefix
    return {
        # An activated .venv's own Python cannot be the one that replaces it.
        "path": os.path.realpath(sys.executable) if in_venv else sys.executable,
        "version": version,
        "series": ".".join(version.split(".")[:2]),
        "problem": machine_problem(sys.platform, processor, release()) or version_problem(version),
        "in_venv": in_venv,
        "has_pip": bool(importlib.util.find_spec("pip")),
        "has_venv": all(map(importlib.util.find_spec, ["venv", "ensurepip"])),
    }


def release() -> str:
    """Returns the version of macOS or of glibc, or nothing where there is neither."""
    try:
        return platform.mac_ver()[0] or os.confstr("CS_GNU_LIBC_VERSION") or ""
    except (AttributeError, OSError, ValueError):
        return ""


def version_problem(version: str) -> str:
    if numbers(version) < numbers(OLDEST):
        return f"Python {version} is too old, as {OLDEST} to {NEWEST} is needed. {GET_PYTHON}"
    if numbers(version)[:2] > numbers(NEWEST):
        return f"Python {version} is too new, as onnxruntime has no release for it. {GET_PYTHON}"
    if version == "3.14.1":
        return f"torchvision refuses Python 3.14.1, and takes later ones. {GET_PYTHON}"
    return ""


def machine_problem(system: str, processor: str, release: str) -> str:
    """Returns why there are no wheels for a machine, or nothing."""
    if (system, processor) == ("darwin", "x86_64"):
        problem = "torch has no release for Intel Macs. On an Apple chip, install Python for arm64."
    elif (system, processor) == ("win32", "win-arm64"):
        problem = "torch has no release on PyPI for Windows on ARM. Try Python's x64 installer."
    elif processor not in ("x86_64", "aarch64", "arm64", "win-amd64"):
        problem = f"torch has no release for {processor} Python. It needs 64-bit x86 or ARM."
    elif system == "darwin" and numbers(release) < (14,):
        problem = "torch and onnxruntime need macOS 14 or later."
    elif system == "linux" and numbers(release) < (2, 28):
        problem = "torch needs a Linux with glibc 2.28 or later, which Alpine and CentOS 7 lack."
    elif system not in ("linux", "darwin", "win32"):
        problem = f"torch has no release for {system}."
    else:
        return ""
    return f"{problem} The app can also run elsewhere, for this machine's browser: docs/spaces.md"


def call(*command: object) -> bool:
    """Runs a step of the set-up, and returns whether it worked."""
    return subprocess.call(list(map(str, command)), cwd=ROOT) == 0


def become(*command: object) -> None:
    words = list(map(str, command))
    if WINDOWS:  # its exec returns to the prompt at once, and leaves the program running
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"error: {error}")
