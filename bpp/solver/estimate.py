"""Exploitability from a sample of flops, with an interval that allows for the bias of choosing on that sample.

Pre-flop choices made on the flops that score them flatter the result. Choices made on the other flops are a real
strategy, a little short of the best, so they understate it; and so do the agent's own pre-flop choices, which
come closer if it is sound. The truth lies between, give or take the luck of the sample. The interval covers it all.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bpp.base.intervals import t95
from bpp.cards.holdings import PREFLOP_CLASS, possible_holdings
from bpp.cards.notation import Cards
from bpp.solver.response import FirstRound
from bpp.solver.strategy import load_strategy
from bpp.solver.symmetry import canonical_boards, cards_of

_KNOTS = 12  # of the curve from a holding's strength on a flop to its value
_CLASS_SIZES = np.bincount(PREFLOP_CLASS)


def bracket(first_round: FirstRound, values: np.ndarray) -> tuple[float, float]:
    """An estimate and the half-width of its 95% interval, in chips, from `Outcome.values` of random flops."""
    count, summed = len(values), values.sum(axis=0)
    flattered = np.array([first_round.value(flop, summed / count) for flop in values])
    if count == 1:  # nothing is known of the spread, so the interval is all that could be won
        return float(flattered[0]), float(first_round.tree.stakes[-1].max())
    held_out = np.array([first_round.value(flop, (summed - flop) / (count - 1)) for flop in values])
    copied = np.array([first_round.value(flop) - first_round.gains(flop).sum() for flop in values])
    understated = max(held_out, copied, key=np.mean)
    reach = t95(count - 1) / np.sqrt(count)
    low = understated.mean() - reach * understated.std(ddof=1)
    high = flattered.mean() + reach * flattered.std(ddof=1)
    middle = (understated.mean() + flattered.mean()) / 2
    return float(middle), float(max(middle - low, high - middle))


def without_luck(flops: Sequence[Cards], values: np.ndarray) -> np.ndarray:
    """`values` [flop, seat, line, class], less what comes of each class hitting these flops more than is usual.

    How often a class makes each strength is known over all flops, which makes it a control variate.
    """
    surplus = np.array([_strengths(flop) for flop in flops]) - _usual_strengths()
    scale = np.sqrt(_CLASS_SIZES)[:, None]
    causes = ((surplus - surplus.mean(axis=0)) / scale).reshape(-1, _KNOTS)
    by_class = np.moveaxis(values, -1, 1).reshape(*surplus.shape[:2], -1)
    effects = ((by_class - by_class.mean(axis=0)) / scale).reshape(len(causes), -1)
    slopes = np.linalg.lstsq(causes, effects, rcond=1e-3)[0]
    return values - (surplus @ slopes).swapaxes(1, 2).reshape(values.shape)


def _strengths(flop: Cards) -> np.ndarray:
    """[class, knot]: how many of the class's holdings are near each strength."""
    cards, clear = load_strategy().cards, possible_holdings(flop)
    position = cards.flop_strengths[cards.buckets(flop)][clear] * (_KNOTS - 1)
    knot = np.minimum(position.astype(int), _KNOTS - 2)
    cells, size = PREFLOP_CLASS[clear] * _KNOTS + knot, len(_CLASS_SIZES) * _KNOTS
    near = np.bincount(cells, 1 - (position - knot), size) + np.bincount(cells + 1, position - knot, size)
    return near.reshape(-1, _KNOTS)


@lru_cache(maxsize=1)
def _usual_strengths() -> np.ndarray:
    masks, counts = canonical_boards(3)
    return np.average([_strengths(cards_of(mask)) for mask in masks], axis=0, weights=counts)
