"""The shipped zero-shot model for doodles, and the attributes that it was learned from."""

from functools import cache

from safetensors.torch import load_file

from protonet.data.tables.attributes import Attributes, read_attributes
from protonet.locations import ASSETS
from protonet.zero_shot.model import ZeroShot

WEIGHTS = ASSETS / "encoders" / "zero-shot.safetensors"


@cache
def sketch_attributes() -> Attributes:
    """Model-labelled, from the names of the Quick, Draw! categories."""
    return read_attributes(ASSETS / "data" / "quickdraw-attributes.csv")


@cache
def sketch_model() -> ZeroShot:
    """It takes the `drawing` encoder's embeddings."""
    weights = load_file(WEIGHTS)
    model = ZeroShot(weights["head.weight"].shape[1], weights["g.weight"].shape[1])
    model.load_state_dict(weights)
    return model
