"""The encoders on offer. Each loads in the background, so the page can show its download."""

import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

from cachetools import TTLCache

from protonet.encoders.encoder import Encoder
from protonet.encoders.registry import ENCODERS, load_encoder
from protonet.errors import DownloadError, InputError, Message

_RETRY_SECONDS = 300


class Progress(TypedDict):
    """The bytes of an encoder's download."""

    done: int
    total: int


@dataclass
class Loading:
    outcome: Future[Encoder] = field(default_factory=Future)
    done: int = 0
    total: int = 0

    def run(self, name: str, source: str) -> None:
        def report(done: int, total: int) -> None:
            self.done, self.total = done, total

        try:
            self.outcome.set_result(replace(load_encoder(source, report), name=name))
        except Exception as error:
            self.outcome.set_exception(error)


class Encoders:
    def __init__(self, trained: Path | None = None) -> None:
        self.sources = {name: name for name in ENCODERS}
        self._loadings: dict[str, Loading] = {}
        self._failures: TTLCache[str, Message] = TTLCache(len(ENCODERS), _RETRY_SECONDS)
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
                    self._failures[name] = error.message
            raise

    def check_not_failed(self, name: str) -> None:
        """For a caller that can do without: each new try would keep a verdict waiting."""
        with self._lock:
            if name not in self._loadings and (why := self._failures.get(name)):
                raise DownloadError(why.code, **why.values)

    def still_loading(self, name: str) -> Progress | None:
        loading = self._start(name)
        waiting = wait([loading.outcome], timeout=0.1).not_done
        return {"done": loading.done, "total": loading.total} if waiting else None

    def _start(self, name: str) -> Loading:
        if name not in self.sources:
            raise InputError("encoder_not_offered", name=name)
        with self._lock:
            if name not in self._loadings:
                loading = self._loadings[name] = Loading()
                threading.Thread(
                    target=loading.run, args=[name, self.sources[name]], daemon=True
                ).start()
            return self._loadings[name]
