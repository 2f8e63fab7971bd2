"""Public data is fetched from its makers on first use, into the user's cache."""

import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from protonet.errors import DownloadError, InputError

TIMEOUT = 20

pooch.get_logger().setLevel("WARNING")


def local_copy() -> Path | None:
    """The folder that PROTONET_DATA names, used instead of downloading."""
    folder = os.environ.get("PROTONET_DATA")
    return Path(folder) if folder else None


def fetch(
    path: str, url: str, checksum: str | None, downloader: Callable[..., None] | None = None
) -> Path:
    if folder := local_copy():
        if not (folder / path).is_file():
            raise InputError(f"PROTONET_DATA is set, but its folder has no {path}")
        return folder / path
    target = pooch.os_cache("protonet") / path
    downloader = downloader or pooch.HTTPDownloader(
        progressbar=path.endswith(".zip"), timeout=TIMEOUT
    )
    try:
        return Path(
            pooch.retrieve(url, checksum, target.name, target.parent, downloader=downloader)
        )
    except InputError:
        raise
    except requests.RequestException as error:
        raise DownloadError(
            f"could not download {target.name} from {urlsplit(url).hostname}. "
            "Connect to the internet and try again; the starter sets work offline"
        ) from error
    except ValueError as error:
        raise DownloadError(f"{target.name} arrived with the wrong checksum; try again") from error
