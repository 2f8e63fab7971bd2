"""The choices that change a verdict or a map."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, Field

from protonet.encoders.catalogue import ENCODERS

if TYPE_CHECKING:
    EncoderChoice = str
else:
    EncoderChoice = Literal["auto", *ENCODERS, "trained"]
"""Never a path: a project file or a visitor must not choose what the server reads.

"trained" stands for the file given to `protonet app --encoder`.
"""

Perplexity = Annotated[float, Field(ge=1, le=100)]
Strictness = Annotated[float, Field(ge=0, le=0.5)]


class Settings(BaseModel, frozen=True):
    encoder: EncoderChoice = "auto"
    normalise: bool = False
    """Scale each embedding to length 1 before taking means."""
    unscaled: bool = False
    """Use the paper's softmax, at temperature 1."""
    strictness: Strictness = 0.07
    """About this share of a class's true members is called "none of these"; 0 turns that off."""
    perplexity: Perplexity | None = None
    """None chooses it from the number of points."""
