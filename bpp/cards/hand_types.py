"""The 25 hand types of the Bayesian networks, and hands in words."""

from collections.abc import Iterable

import numpy as np

from bpp.base.jit import kernel
from bpp.cards.evaluator import rank_of_mask
from bpp.cards.notation import RANKS, mask_of
from bpp.cards.tables import HAND_OF_RANK, Ranks

HAND_TYPES = (
    *("busted-low", "busted-medium", "queen-high", "king-high", "ace-high"),
    *(f"pair-{rank.lower()}" for rank in RANKS),
    *("two-pair", "three-of-a-kind", "straight", "flush", "full-house", "four-of-a-kind", "straight-flush"),
)

_TYPE_OF_HIGH_CARD = (0,) * 7 + (1,) * 3 + (2, 3, 4)
_RANK_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_WORDS += ("jack", "queen", "king", "ace")  # type: ignore[assignment]


def _type_of(category: str, ranks: Ranks) -> int:
    if category == "high-card":
        return _TYPE_OF_HIGH_CARD[ranks[0]] if ranks else 0
    return HAND_TYPES.index("pair-2") + ranks[0] if category == "pair" else HAND_TYPES.index(category)


_TYPES = [_type_of(*hand) for hand in HAND_OF_RANK]
TYPE_OF_RANK = np.array(_TYPES, np.uint8)


def hand_type(cards: Iterable[int]) -> int:
    """The index in `HAND_TYPES` of up to seven cards. No cards at all are `busted-low`."""
    return _TYPES[rank_of_mask(mask_of(cards))]


@kernel
def hand_types_of(masks: np.ndarray, shared: int) -> np.ndarray:
    """The type of each mask of cards together with the `shared` ones. Where they clash it means nothing."""
    types = np.empty(len(masks), np.uint8)
    for index in range(len(masks)):
        types[index] = TYPE_OF_RANK[rank_of_mask(masks[index] | shared)]
    return types


def describe(cards: Iterable[int]) -> str:
    """One to seven cards in words, such as "two pair, kings and fives"."""
    category, ranks = HAND_OF_RANK[rank_of_mask(mask_of(cards))]
    words = [_RANK_WORDS[rank] for rank in dict.fromkeys(ranks)]
    plurals = [word + ("es" if word == "six" else "s") for word in words]
    match category:
        case "high-card":
            return f"{words[0]} high"
        case "pair":
            return f"a pair of {plurals[0]}"
        case "two-pair":
            return f"two pair, {plurals[0]} and {plurals[1]}"
        case "three-of-a-kind" | "four-of-a-kind":
            return f"{category.split('-')[0]} {plurals[0]}"
        case "full-house":
            return f"a full house, {plurals[0]} full of {plurals[1]}"
    top = "five" if "straight" in category and words[:2] == ["ace", "five"] else words[0]
    return f"a {category.replace('-', ' ')}, {top} high"
