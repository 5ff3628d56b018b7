"""Dealing inside kernels, where sets of cards are masks."""

import numpy as np

from bpp.base.draws import below
from bpp.base.jit import kernel
from bpp.cards.evaluator import CARD_MASK


@kernel
def draw_cards(stream: np.ndarray, count: int, gone: int) -> int:
    """`count` random cards from those that are not `gone`."""
    drawn = 0
    while count:
        card = CARD_MASK[below(stream, 52)]
        if not card & (gone | drawn):
            drawn, count = drawn | card, count - 1  # type: ignore[assignment]
    return drawn
