"""The encoders on offer. Each loads in the background, so the page can show its download."""

import os
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

from cachetools import TTLCache

from protonet.encoders.encoder import Encoder
from protonet.encoders.registry import ENCODERS, load_encoder
from protonet.encoders.timm_models import TIMM_NAME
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
    def __init__(self, own: str | os.PathLike[str] | None = None) -> None:
        """`own` is the host's `--encoder`. No visitor can add to the `sources`."""
        self.sources = {name: name for name in ENCODERS}
        self._loadings: dict[str, Loading] = {}
        self._failures: TTLCache[str, Message] = TTLCache(len(ENCODERS), _RETRY_SECONDS)
        self._lock = threading.Lock()
        self.first = "auto"
        """The choice that a new visitor starts with."""
        if own:
            if Path(own).is_file():
                self.first, source = "trained", str(Path(own).absolute())
            else:
                self.first = source = load_encoder(own).name
            self.sources[self.first] = source
            self.get(self.first)  # a bad file should stop the command, not the first visitor

    def uncalibrated(self) -> list[str]:
        """Returns the encoders whose temperatures are estimates. Only the host's own can be one."""
        return [] if self.first == "auto" or self.get(self.first).calibrated else [self.first]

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
        """Raises a recent download error again, since each new try would keep a verdict waiting."""
        with self._lock:
            if name not in self._loadings and (why := self._failures.get(name)):
                raise DownloadError(why.code, **why.values)

    def still_loading(self, name: str) -> Progress | None:
        loading = self._start(name)
        waiting = wait([loading.outcome], timeout=0.1).not_done
        return {"done": loading.done, "total": loading.total} if waiting else None

    def _start(self, name: str) -> Loading:
        if name not in self.sources:
            if TIMM_NAME.fullmatch(name):
                raise InputError("timm_model_not_offered", name=name)
            raise InputError("encoder_not_offered", name=name)
        with self._lock:
            if name not in self._loadings:
                loading = self._loadings[name] = Loading()
                threading.Thread(
                    target=loading.run, args=[name, self.sources[name]], daemon=True
                ).start()
            return self._loadings[name]
