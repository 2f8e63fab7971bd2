"""An app in a process of its own, on a free local port, with its own temporary folder."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import psutil
import requests
from gradio_client import Client
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parent.parent
APP = (sys.executable, ROOT / "app.py")
COMMAND = (sys.executable, "-m", "protonet", "app")

_threads = threading.local()


def session() -> requests.Session:
    """One kept-alive connection for each thread, as a browser has."""
    if not hasattr(_threads, "session"):
        _threads.session = requests.Session()
        _threads.session.trust_env = False  # looking for a proxy is half of a request's cost
    return _threads.session


@contextlib.contextmanager
def chromium_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser.new_page(viewport={"width": 1366, "height": 768})


class Server:
    def __init__(
        self,
        folder: Path,
        command: Sequence[str | Path] = APP,
        inside: Path | None = None,
        **environment: str,
    ) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.folder, self.command = f"http://127.0.0.1:{self.port}", folder, command
        self.scratch, self.inside = folder / "scratch", inside or folder
        self.scratch.mkdir(parents=True)
        own = {"GRADIO_SERVER_PORT": str(self.port), "TMPDIR": str(self.scratch)}
        self.environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment | own

    def start(self) -> Self:
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.inside, env=self.environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(requests.RequestException):
                requests.get(self.url, timeout=5)
                return self
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(self.log())

    def stop(self, *_exception: object) -> None:
        self.process.kill()
        self.process.wait()

    __enter__, __exit__ = start, stop

    def client(self) -> contextlib.closing[Client]:
        return contextlib.closing(Client(self.url, verbose=False, analytics_enabled=False))

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + 60
        while text not in self.log():
            if time.monotonic() > deadline:
                raise TimeoutError(self.log())
            time.sleep(0.05)

    def files_on_disk(self) -> list[Path]:
        return [path for path in self.scratch.rglob("*") if path.is_file()]

    def post(self, route: str, **message: Any) -> requests.Response:
        return session().post(f"{self.url}/playground/{route}", json=message, timeout=60)

    def megabytes(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 1e6
