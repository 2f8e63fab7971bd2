"""The table of named data sets, which the commands, their help and the page all read."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DatasetEntry:
    loader: str
    """Names a function in `protonet.data` that takes a split, so that `--help` needs no torch."""
    splits: tuple[str, ...] = ("train", "val", "test")
    """The last is what the bare name means."""
    in_page: Literal["offline", "download"] | None = None
    """The page offers each split of an offline set, and five classes of a download's last split."""
    takes_categories: bool = False
    """Whether a list of categories may stand in a split's place."""


DATA_SETS = {
    "starter": DatasetEntry("starters:load", ("garden", "alphabet", "doodles"), "offline"),
    "quickdraw": DatasetEntry("public.quickdraw:load", in_page="download", takes_categories=True),
    "omniglot": DatasetEntry("public.omniglot:load", in_page="download"),
    "omniglot-vinyals": DatasetEntry("public.omniglot:load_vinyals"),
    "grocery": DatasetEntry("public.photos:load_grocery", ("val", "test"), "download"),
    "flowers": DatasetEntry("public.photos:load_flowers", ("val",)),
    "objects": DatasetEntry("public.photos:load_objects", ("val", "test")),
    "rubbish": DatasetEntry("public.photos:load_rubbish", ("val", "test")),
}
