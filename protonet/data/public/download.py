"""Public data is fetched from its makers on first use, into the user's cache."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import pooch

from protonet.download_errors import TransientError, download_error, response_in
from protonet.errors import InputError

TIMEOUT = 20
WAITS = (0.5, 1, 2, 4)
"""The seconds before each further try."""

pooch.get_logger().setLevel("WARNING")


def local_copy() -> Path | None:
    """The folder that PROTONET_DATA names, used instead of downloading."""
    folder = os.environ.get("PROTONET_DATA")
    return Path(folder) if folder else None


def fetch(
    path: str, url: str, checksum: str | None, downloader: Callable[..., None] | None = None
) -> Path:
    """A file is cached only once it has its checksum, or `downloader` has raised no error."""
    if folder := local_copy():
        if not (folder / path).is_file():
            raise InputError("missing_in_local_copy", path=path)
        return folder / path
    target = pooch.os_cache("protonet") / path
    downloader = downloader or pooch.HTTPDownloader(
        progressbar=path.endswith(".zip"), timeout=TIMEOUT
    )
    waits = list(WAITS)
    while True:
        try:
            pooch.retrieve(url, checksum, target.name, target.parent, downloader=downloader)
            return target
        except InputError:
            raise
        except (OSError, ValueError) as error:  # pooch raises the second for a wrong checksum
            failure = download_error(error, target.name, urlsplit(url).hostname or url)
            asked = _retry_after(error)
            if not (isinstance(failure, TransientError) and waits and asked <= TIMEOUT):
                raise failure from error
        time.sleep(max(waits.pop(0), asked))


def _retry_after(error: Exception) -> int:
    """How many seconds the server asked us to wait."""
    seconds = getattr(response_in(error), "headers", {}).get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0
