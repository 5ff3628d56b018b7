"""The shape of a `StyleModel`, and what it assumes of a stranger.

Four *experts* each give a table from sound action to observed action. `sound` never departs. `bent` starts near
the identity and has a *row* for each sound action. `by strength` and `blind` have one row each, since they owe
nothing to the equilibrium; `blind` ignores the cards too. A row is two logistic *choices*: whether to fold, and if
not, whether to raise. Their logits are sums over *pools* of situations, from coarse to fine, and over *features* of
the class of strength, from broad to narrow. Each term has a Gaussian prior, so a sparse cell leans on coarse ones.
"""

from typing import NamedTuple

import numpy as np

from bpp.belief.situations import AXES, BLIND, FACED, POTS, RAISE, ROUNDS, SITUATIONS
from bpp.belief.standing import IS_DRAW, STRENGTH

EXPERTS = ("sound", "bent", "by strength", "blind")
SOUND, BENT, BY_STRENGTH, BLIND_EXPERT = range(len(EXPERTS))
ROW_OF = np.array([(5, 6, 7), (0, 1, 2), (3, 3, 3), (4, 4, 4)])  # [expert, sound action]
ROWS = 5  # that are learned
FOLDING, RAISING = range(2)  # the choices
FEATURES = 16
MEAN, VARIANCE = range(2)
SLIP = 0.001  # no expert gives a legal action less chance than about this

_FAMILIES = 3  # nothing to call; a first bet; a raise
_CONSTANT, _SLOPE = range(2)


def _pools() -> tuple[np.ndarray, np.ndarray]:
    """The pools [situation, level] that each situation belongs to, and the level of each pool."""
    round_, faced, pot = np.unravel_index(np.arange(SITUATIONS), AXES)
    family = np.digitize(faced, (BLIND, RAISE))
    levels = [0 * family, family, family * len(POTS) + pot, family * len(ROUNDS) + round_, round_ * len(FACED) + faced]
    sizes = [int(level.max()) + 1 for level in levels]
    return np.column_stack(levels) + np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)


def _basis() -> np.ndarray:
    """[round, feature, class]: a constant, a slope, drawing, the very top, four broad bumps and eight narrow ones."""
    made = ~IS_DRAW
    broad = [np.exp(-(((STRENGTH - middle) / 0.2) ** 2)) for middle in (0.15, 0.42, 0.68, 0.92)]
    middles, widths = (0.1, 0.3, 0.44, 0.56, 0.68, 0.8, 0.89, 0.98), (0.12, 0.1, 0.07, 0.07, 0.07, 0.05, 0.04, 0.04)
    narrow = [made * np.exp(-(((STRENGTH - at) / width) ** 2)) for at, width in zip(middles, widths, strict=True)]
    features = [np.ones_like(STRENGTH), 2 * STRENGTH - 1.1, IS_DRAW, STRENGTH**8, *broad, *narrow]
    return np.ascontiguousarray(np.stack(features, axis=1), np.float32)


POOLS, LEVEL_OF_POOL = _pools()
BASIS = _basis()


class Tuning(NamedTuple):
    """Found by `benchmarks/tune_style_model.py`: the least log-loss on the tuning opponents and early IRC hands."""

    bent_logit: float = 2.5  # how near the identity `bent` starts
    slope: float = 3.0  # how sharply `by strength` starts out
    # Prior variances are products of one number for the expert and level, and one for the expert and feature.
    bent_levels: tuple[float, ...] = (2.0, 1.0, 0.15, 0.3, 0.2)
    strength_levels: tuple[float, ...] = (1.0, 1.0, 0.2, 0.4, 0.3)
    blind_levels: tuple[float, ...] = (8.0, 3.0, 0.2, 0.5, 0.3)
    bent_features: tuple[float, ...] = (0.5, 0.3, 0.2, 0.15, 0.05)  # slope, drawing, top, broad, narrow
    strength_features: tuple[float, ...] = (2.0, 0.6, 0.6, 0.4, 0.25)
    among_peers: float = 0.3  # how much of that variance is left once a population's table is known
    curvature: float = 0.3  # the share of a step's curvature that is taken as if nothing were hidden
    fading: float = 3e-5  # how far a term's variance returns to its prior each time that it is used

    def terms(self) -> np.ndarray:
        """[mean | variance, row, pool, choice, feature]"""
        terms = np.zeros((2, ROWS, len(LEVEL_OF_POOL), 2, FEATURES), np.float32)
        everywhere, by_family = terms[MEAN, :, 0], terms[MEAN, :, 1 : 1 + _FAMILIES]
        everywhere[:3, :, _CONSTANT] = self.bent_logit * np.array([(1, -0.6), (-1, -1), (-1.4, 1)])
        everywhere[3, :, _SLOPE] = -self.slope, self.slope
        by_family[3, :, :, _CONSTANT] = (0, -0.2), (-2, -1.4), (-2, -2.2)
        everywhere[4, :, _CONSTANT] = -1.0, -0.5
        for rows, levels, features in (
            (slice(0, 3), self.bent_levels, self.bent_features),
            (3, self.strength_levels, self.strength_features),
            (4, self.blind_levels, (0,) * 5),
        ):
            by_feature = np.repeat((1, *features), (1, 1, 1, 1, 4, 8))
            terms[VARIANCE, rows] = np.outer(np.array(levels)[LEVEL_OF_POOL], by_feature)[:, None]
        return terms
