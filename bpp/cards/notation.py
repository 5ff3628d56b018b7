"""Cards as text (`As`), as integers (`4 * rank + suit`) and as bit masks."""

import operator
import re
from collections.abc import Iterable

from bpp.base.errors import CardError

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_BY_NAME = {name: card for card, name in enumerate(CARD_NAMES)}

# Each suit has a 16-bit lane with one bit for each rank, so a set of cards is the OR of its members.
CARD_MASKS = tuple(1 << (16 * (card % 4) + card // 4) for card in range(52))

Cards = tuple[int, ...]
CardsLike = str | Iterable[int] | Iterable[str]

_EMOJI_MARKS = "\ufe0e\ufe0f"
_PLAIN_SUITS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUITS * 2, _EMOJI_MARKS)
_TOKEN = re.compile(r"(?:10|[^\s,/\[\]])[^\s,/\[\]]?")


def plain_suits(text: str) -> str:
    """`text` with letters in place of suit symbols."""
    return text.translate(_PLAIN_SUITS)


def parse_cards(cards: CardsLike) -> Cards:
    """Read different cards from text (`As Kd`, `10♦,a♠`), or from a sequence of names or integers."""
    if isinstance(cards, str):
        parsed = tuple(map(_parse_card, _TOKEN.findall(plain_suits(cards))))
    elif isinstance(cards, Iterable):
        parsed = tuple(map(_parse_card, cards))
    else:
        raise CardError(f"cards must be text such as 'As Kd' or a sequence, not {cards!r}")
    check_distinct(parsed)
    return parsed


def _parse_card(card: int | str) -> int:
    if isinstance(card, str):
        name = plain_suits(card).strip().replace("10", "T").capitalize()
        if name not in CARD_BY_NAME:
            raise CardError(f"unknown card {card!r}: write a rank (2-9, T, J, Q, K, A) and a suit (c, d, h, s)")
        return CARD_BY_NAME[name]
    if not hasattr(card, "__index__") or not 0 <= card < 52:
        raise CardError(f"unknown card {card}: as numbers, cards are integers from 0 to 51")
    return operator.index(card)


def check_distinct(*groups: Iterable[int]) -> None:
    """Refuse a card that stands twice in these groups, naming it."""
    seen = set()
    for group in groups:
        for card in group:
            if card in seen:
                raise CardError(f"{CARD_NAMES[card]} appears twice, and the deck has only one")
            seen.add(card)


def format_cards(cards: Iterable[int], separator: str = "") -> str:
    return separator.join([CARD_NAMES[card] for card in cards])


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= CARD_MASKS[card]
    return mask
