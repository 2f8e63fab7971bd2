"""The choices that change a verdict or a map."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from protonet.encoders.calibration import STRICTNESS
from protonet.encoders.registry import ENCODERS
from protonet.errors import InputError, first_problem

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
    strictness: Strictness = STRICTNESS
    """About this share of a class's true members is called "none of these"; 0 turns that off."""
    perplexity: Perplexity | None = None
    """None chooses it from the number of points."""

    def overridden(self, **values: object) -> Self:
        """With those of the values that are not None."""
        given = {name: value for name, value in values.items() if value is not None}
        try:
            return self.model_validate(self.model_dump() | given)
        except ValidationError as error:
            raise InputError("invalid", problem=first_problem(error)) from None
