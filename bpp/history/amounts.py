"""Amounts as logs write them, and as the whole chips that the engine counts."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from bpp.base.errors import NotationError
from bpp.game.showdown import Chips

ONE = Decimal(1)
CENT = Decimal("0.01")
MAX_AMOUNT = 10**15

_SHARE_PLACES = 6  # of a chip, as the ACPC dealer prints a split pot
_LARGEST_SHARE_DENOMINATOR = 500  # six places tell all such fractions apart

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₮₽₩￥\ufffd]|Rs\.?|USD|EUR|GBP|INR|CNY|CAD)?"
_AMOUNT = re.compile(rf"([-+−]?)\s?{_CURRENCY}\s?([-−]?)([0-9.,][0-9.,'\u2019\s]{{0,30}}?)\s?{_CURRENCY}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,'\u2019\s])(?:[0-9]{2,3}\1)*[0-9]{3}")  # India groups by two
_DIGITS = re.compile(r"[0-9]*")


def parse_amount(text: str, decimal_mark: str | None = None) -> Decimal:
    """Read `$1,480.50`, `1 480` or `368,55`. Unless it is the `decimal_mark`, the mark in `1,480` groups digits."""
    if match := _AMOUNT.fullmatch(text.strip()):
        sign, whole, places = match[1] + match[2], match[3], ""
        at = max(whole.rfind("."), whole.rfind(","))
        if at >= 0 and (whole[at] == decimal_mark or not _GROUPED.fullmatch(whole)):
            whole, places = whole[:at].replace(whole[at], "!"), whole[at + 1 :]
        if _GROUPED.fullmatch(whole):
            whole = re.sub("[^0-9]", "", whole)
        if whole + places and _DIGITS.fullmatch(whole + places) and len(whole) < 16:
            return Decimal(f"{'-' if sign.strip('+') else ''}{whole or 0}.{places}")
    raise NotationError(f"cannot read the amount {text[:40]!r}")


def unit_for(amounts: list[Decimal | int]) -> Decimal:
    """What a chip must be worth for these amounts to be whole: 1, a cent, or less."""
    fractional = [amount for amount in amounts if amount % 1]
    if not fractional:
        return ONE
    for places in (2, 4, 6, 8):
        if not any(amount * 10**places % 1 for amount in fractional):
            return ONE.scaleb(-places)
    raise NotationError("an amount has more than eight decimal places")


def whole_chips(amount: Decimal | int, unit: Decimal) -> int:
    chips = amount / unit
    if chips != (whole := int(chips)):
        raise NotationError(f"{amount} is not a whole number of chips of {unit}")
    return whole


def share_of_chips(amount: Decimal | int, unit: Decimal) -> Chips:
    """A result in chips. A split pot can leave a fraction, which a log rounds."""
    chips = amount / unit
    if chips == (whole := int(chips)):
        return whole
    return Fraction(chips).limit_denominator(_LARGEST_SHARE_DENOMINATOR)


@lru_cache(maxsize=4096)
def format_amount(chips: Chips, unit: Decimal = ONE) -> str:
    """`chips` in the log's own units, never with the three decimal places that could pass for thousands."""
    if chips.denominator == 1:
        amount = int(chips) * unit
    else:
        amount = (round(Decimal(chips.numerator) / chips.denominator, _SHARE_PLACES) * unit).normalize()
    text = f"{amount:f}"
    return text + "0" if text[-4:-3] == "." else text
