"""The choices that change a verdict or a map."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from protonet.encoders.calibration import STRICTNESS
from protonet.encoders.registry import ENCODERS
from protonet.encoders.timm_models import TIMM_NAME
from protonet.errors import InputError, first_problem


def _encoder_name(name: str) -> str:
    known = ["auto", *ENCODERS, "trained"]
    if name not in known and not TIMM_NAME.fullmatch(name):
        raise InputError("not_an_encoder_name", known=known)
    return name


EncoderChoice = Annotated[str, AfterValidator(_encoder_name)]
"""Never a path: a project file or a visitor must not choose what the server reads.

"trained" stands for the file given to `protonet app --encoder`. A timm model is named in full,
but is loaded only where `--encoder` names it too.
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
        """Returns a copy with those of the values that are not None."""
        given = {name: value for name, value in values.items() if value is not None}
        try:
            return self.model_validate(self.model_dump() | given)
        except ValidationError as error:
            raise InputError("invalid", problem=first_problem(error)) from None


DEFAULTS = Settings()
