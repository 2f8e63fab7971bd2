"""The encoders on offer. Each loads in the background, so the page can show its download."""

import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import TTLCache

from protonet.encoders.catalogue import ENCODERS, load_encoder
from protonet.encoders.encoder import Encoder
from protonet.errors import DownloadError, InputError

_RETRY_SECONDS = 300


@dataclass
class Loading:
    outcome: Future[Encoder] = field(default_factory=Future)
    done: int = 0
    total: int = 0

    def run(self, source: str) -> None:
        def report(done: int, total: int) -> None:
            self.done, self.total = done, total

        try:
            self.outcome.set_result(load_encoder(source, report))
        except Exception as error:
            self.outcome.set_exception(error)


class Encoders:
    def __init__(self, trained: Path | None = None) -> None:
        self.sources = {name: name for name in ENCODERS}
        self._loadings: dict[str, Loading] = {}
        self._failures: TTLCache[str, str] = TTLCache(len(ENCODERS), _RETRY_SECONDS)
        self._lock = threading.Lock()
        if trained:
            self.sources["trained"] = str(trained.absolute())
            self.get("trained")  # a bad file should stop the command, not the first visitor

    def get(self, name: str) -> Encoder:
        loading = self._start(name)
        try:
            return loading.outcome.result()
        except Exception as error:
            with self._lock:
                self._loadings.pop(name, None)  # so that asking again tries again
                if isinstance(error, DownloadError):
                    self._failures[name] = str(error)
            raise

    def check_not_failed(self, name: str) -> None:
        """For a caller that can do without: each new try would keep a verdict waiting."""
        with self._lock:
            if name not in self._loadings and (why := self._failures.get(name)):
                raise DownloadError(why)

    def still_loading(self, name: str) -> Loading | None:
        loading = self._start(name)
        return loading if wait([loading.outcome], timeout=0.1).not_done else None

    def _start(self, name: str) -> Loading:
        if name not in self.sources:
            raise InputError(
                f"the {name} encoder is not on this server; choose another, "
                "or start it with `protonet app --encoder FILE`"
            )
        with self._lock:
            if name not in self._loadings:
                loading = self._loadings[name] = Loading()
                threading.Thread(target=loading.run, args=[self.sources[name]], daemon=True).start()
            return self._loadings[name]
