"""Progress bars, on stderr, for work that takes more than a moment."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(items: Iterable[Any] | None, label: str, **options: Any) -> tqdm:
    return tqdm(items, desc=label, delay=0.7, dynamic_ncols=True, mininterval=0.5, **options)
