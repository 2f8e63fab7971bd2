"""The shipped zero-shot model for doodles, and the attributes that it was learned from."""

from functools import cache

from safetensors.torch import load_file

from protonet.data.tables.attributes import Attributes, read_attributes
from protonet.locations import ASSETS
from protonet.zero_shot.model import ZeroShot

WEIGHTS = ASSETS / "encoders" / "zero-shot.safetensors"


@cache
def sketch_attributes() -> Attributes:
    """Returns the attributes, which are model-labelled from the categories' names."""
    return read_attributes(ASSETS / "data" / "quickdraw-attributes.csv")


@cache
def sketch_model() -> ZeroShot:
    """Returns the model, which takes the `drawing` encoder's embeddings."""
    weights = load_file(WEIGHTS)
    model = ZeroShot(weights["head.weight"].shape[1], weights["g.weight"].shape[1])
    model.load_state_dict(weights)
    return model
