"""Numbers as the lessons print them, so that a sum on the page can be checked by hand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import SupportsFloat

from torch import Tensor

_MOST_EXTRA_DIGITS = 9
_NEGLIGIBLE = 1e-6
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Numeral:
    """A number, and how finely it is printed."""

    value: Decimal
    unit: Decimal
    """What its last digit is worth."""

    @property
    def rounded(self) -> Decimal:
        return self.value.quantize(self.unit, ROUND_HALF_UP) + 0  # adding 0 turns -0 into 0

    def finer(self) -> "Numeral":
        """The same number with one more digit, unless it is exact already."""
        exact = abs(self.value - self.rounded) / self.unit < _NEGLIGIBLE
        return self if exact else replace(self, unit=self.unit.scaleb(-1))

    def __str__(self) -> str:
        rounded, power = self.rounded, self.rounded.adjusted()
        if rounded and power < -4:
            text = f"{rounded.scaleb(-power):f}\N{MULTIPLICATION SIGN}10"
            return (text + str(power).translate(_RAISED)).replace("-", "−")
        return f"{rounded:f}".replace("-", "−")


def decimals(value: SupportsFloat, count: int) -> Numeral:
    return Numeral(_decimal(value), Decimal(1).scaleb(-count))


def figures(value: SupportsFloat, count: int = 3) -> Numeral:
    """The number to so many significant figures, or to a whole number if that is finer."""
    exact = _decimal(value)
    return Numeral(exact, Decimal(1).scaleb(min(0, exact.adjusted() + 1 - count) if exact else 0))


def exponential(power: SupportsFloat) -> Numeral:
    """e to the power, to three figures, even where a float would underflow to 0."""
    return figures(_decimal(power).exp())


def operands(
    formula: Callable[..., Decimal | list[Decimal]], given: Sequence[Numeral], *results: Numeral
) -> list[Numeral]:
    """`given`, with digits added until the formula, as printed, gives the results, as printed.

    The results come from the method's own code, and never bend to fit their operands.
    """
    for _ in range(_MOST_EXTRA_DIGITS):
        by_hand = formula(*(numeral.rounded for numeral in given))
        answers = zip(by_hand if isinstance(by_hand, list) else [by_hand], results, strict=True)
        if all(replace(true, value=answer).rounded == true.rounded for answer, true in answers):
            break
        given = [numeral.finer() for numeral in given]
    return list(given)


def nearest(distances: Tensor) -> list[int]:
    """The class that is nearest, or all of those that tie.  (K,)"""
    return (distances - distances.min() < _NEGLIGIBLE).nonzero()[:, 0].tolist()


def distinguishable(distances: Tensor, count: int) -> list[Numeral]:
    """The distances to so many decimals, or more if a loser would look as near as the winner."""
    winners, numerals = nearest(distances), [decimals(d, count) for d in distances]
    for _ in range(_MOST_EXTRA_DIGITS):
        least = min(numeral.rounded for numeral in numerals)
        if [n for n, numeral in enumerate(numerals) if numeral.rounded == least] == winners:
            break
        numerals = [numeral.finer() for numeral in numerals]
    return numerals


def added(terms: Sequence[Numeral]) -> str:
    return " + ".join(map(str, terms)).replace("+ −", "− ")


def bracketed(numeral: Numeral) -> str:
    """An operand that follows an operator, in brackets if it is negative."""
    return f"({numeral})" if numeral.rounded < 0 else str(numeral)


def signed(numeral: Numeral) -> str:
    return f"+{numeral}" if numeral.rounded > 0 else str(numeral)


def printed(**values: Numeral | str | int | Sequence[Numeral]) -> dict[str, str | list[str]]:
    """A reply's "printed" field. Each text fills the @name@ of that name in the lesson's words."""
    return {
        name: str(value) if isinstance(value, Numeral | str | int) else list(map(str, value))
        for name, value in values.items()
    }


def _decimal(value: SupportsFloat) -> Decimal:
    # Twelve figures leave out a float's own error, so that 0.1 + 0.2 is exactly 0.3.
    return value if isinstance(value, Decimal) else Decimal(f"{float(value):.12g}")
