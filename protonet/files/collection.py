"""Named classes of pictures, wherever they came from."""

import unicodedata
from dataclasses import dataclass, field

import torch
from torch import Tensor

from protonet.pictures.picture import Source
from protonet.settings import Settings


@dataclass
class Collection:
    classes: dict[str, list[Source]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    """One message for each file that was left out, with the reason."""
    credit: str = ""
    query: Source | None = None
    held_out: Source | None = None
    """The example that the query is, which must not count towards its own prototype."""
    settings: Settings | None = None
    styles: dict[str, int] = field(default_factory=dict)
    """Which colour and marker each class had in the page."""

    def __post_init__(self) -> None:
        self._spellings = {name_key(name): name for name in self.classes}

    def add(self, name: str, sources: list[Source]) -> str:
        """Files the pictures under the class of that name, and returns how that is spelt."""
        name = self._spellings.setdefault(name_key(name), name.strip())
        self.classes.setdefault(name, []).extend(sources)
        return name

    def sources(self) -> list[Source]:
        return [source for sources in self.classes.values() for source in sources]

    def labels(self) -> Tensor:
        """The number of each of `sources`' class."""
        sizes = torch.tensor(list(map(len, self.classes.values())), dtype=torch.long)
        return torch.arange(len(sizes)).repeat_interleave(sizes)

    def sample(self, classes: int, examples: int) -> "Collection":
        """Some classes, evenly spread through the listing, with the first examples of each."""
        names = list(self.classes)
        count = min(classes, len(names))
        chosen = (names[index * len(names) // count] for index in range(count))
        return Collection(
            {name: self.classes[name][:examples] for name in chosen}, credit=self.credit
        )

    def __len__(self) -> int:
        return sum(map(len, self.classes.values()))


def name_key(name: str) -> str:
    """Names that differ only in case or outer spaces are one class."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
