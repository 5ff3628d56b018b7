"""Showdowns of every holding against several ranges at once, over the board cards still to come."""

from math import comb

import numpy as np

from bpp.base.jit import kernel
from bpp.cards.evaluator import CARD_MASK
from bpp.cards.holdings import HOLDINGS, rank_holdings
from bpp.cards.notation import Cards, mask_of
from bpp.solver.buckets import strength_levels
from bpp.solver.lanes import LANES, add_to, load, splat, store

# On the flop, 49 of the 1,176 runouts stand for all: each card comes once on the turn and once on the river, so
# every out counts as it should, and only what takes two cards is sampled.
_RING = np.random.default_rng(0).permutation(49)
_FLOP_PAIRS = np.array([_RING, np.roll(_RING, 1)])

_CARDS = (HOLDINGS * LANES).astype(np.uint16)


def runouts_of(board: Cards) -> np.ndarray:
    """Masks of the finished boards that stand for this flop or turn."""
    mask = mask_of(board)
    deck = CARD_MASK[CARD_MASK & mask == 0]
    return mask + (deck if len(board) == 4 else deck[_FLOP_PAIRS].sum(axis=0))


def showdown_edges(board: Cards, ranges: np.ndarray, runouts: np.ndarray) -> np.ndarray:
    """For up to 16 `ranges` [range, holding]: the weight that each holding beats, less the weight that beats it."""
    weights, unseen, to_come = np.zeros((len(HOLDINGS), LANES), np.float32), 52 - len(board), 5 - len(board)
    weights[:, : len(ranges)] = ranges.T
    met = len(runouts) * comb(unseen - 4, to_come) / comb(unseen, to_come)  # the runouts clear of two holdings
    return _sweep(runouts, weights)[:, : len(ranges)].T * np.float32(1 / met)


@kernel
def _sweep(boards: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Go up through the holdings by rank. `by_card` tells what to leave out: the holdings that share a card."""
    edges, by_card = np.zeros(weights.shape, np.float32), np.empty(52 * LANES, np.float32)
    order = np.empty(len(weights), np.uint16)
    for board in boards:
        levels, count = strength_levels(rank_holdings(board))
        ends = np.zeros(count + 1, np.int64)
        for level in levels:
            ends[level + 1] += 1
        for level in range(count):
            ends[level + 1] += ends[level]
        for holding in range(len(levels)):
            order[ends[levels[holding]]] = holding
            ends[levels[holding]] += 1
        for card in range(52):
            store(by_card, card * LANES, 0.0)
        lead = splat(0.0)  # the weight below, less the weight above
        for holding in order[ends[0] :]:
            weight = splat(0.0) - load(weights, holding * LANES)
            lead += weight
            add_to(by_card, _CARDS[holding, 0], weight)
            add_to(by_card, _CARDS[holding, 1], weight)
        for level in range(1, count):
            for half in range(2):  # a level first stops being above, and then starts being below
                for place in range(ends[level - 1], ends[level]):
                    holding = order[place]
                    weight = load(weights, holding * LANES)
                    lead += weight
                    add_to(by_card, _CARDS[holding, 0], weight)
                    add_to(by_card, _CARDS[holding, 1], weight)
                for place in range(ends[level - 1], ends[level] if half == 0 else 0):
                    holding = order[place]
                    clashing = load(by_card, _CARDS[holding, 0]) + load(by_card, _CARDS[holding, 1])
                    add_to(edges, holding * LANES, lead - clashing)
    return edges
