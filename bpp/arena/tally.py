"""What workers send back. Amounts are whole numbers, so the order in which they are added cannot matter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bpp.game.hand import Hand

UNITS_PER_BIG_BLIND = 3_600_000  # divides evenly by the usual blinds


@dataclass
class Tally:
    """Some hands of one match at one table. The table's distinct entrants are the columns, in their order."""

    match: int
    table: int
    first_block: int
    hands: np.ndarray  # by block
    winnings: np.ndarray  # [block, entrant], with luck removed, summed over an entrant's copies
    money: np.ndarray  # [sum | sum of squares, entrant], as Python's own integers, which cannot overflow
    open: np.ndarray  # by entrant: whether its policy was used
    audits: np.ndarray  # [entrant, 2, check]
    last_hand: int
    played: list[Hand]  # only if they are to be logged


def combine(tallies: Sequence[Tally]) -> Tally:
    """One tally from several of the same match and table."""
    if len(tallies) == 1:
        return tallies[0]
    first = min(tally.first_block for tally in tallies)
    blocks = max(tally.first_block + len(tally.hands) for tally in tallies) - first
    hands, winnings = np.zeros(blocks, np.int64), np.zeros((blocks, tallies[0].winnings.shape[1]), np.int64)
    for tally in tallies:
        rows = slice(tally.first_block - first, tally.first_block - first + len(tally.hands))
        hands[rows] += tally.hands
        winnings[rows] += tally.winnings
    return Tally(
        tallies[0].match,
        tallies[0].table,
        first,
        hands,
        winnings,
        np.sum([tally.money for tally in tallies], axis=0),
        np.any([tally.open for tally in tallies], axis=0),
        np.sum([tally.audits for tally in tallies], axis=0),
        max(tally.last_hand for tally in tallies),
        sorted([hand for tally in tallies for hand in tally.played], key=lambda hand: int(hand.id)),
    )
