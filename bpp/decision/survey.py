"""A coarse picture of the whole game, in which each player has only a class of strength. It is made by dealing."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bpp.belief.standing import CLASSES, standing_on
from bpp.cards.holdings import HOLDINGS, PREFLOP_CLASS, PREFLOP_CLASS_NAMES
from bpp.decision.anchored import Units
from bpp.solver.strategy import CERTAIN, load_strategy

STARTS = len(PREFLOP_CLASS_NAMES)

_BOARDS, _SEED = 2000, 0  # a pre-flop equity then has a standard error of about 0.006
_ROWS_AT_ONCE = 256


class Survey(NamedTuple):
    """A *pair* is our class and theirs. Before the flop our class is one of the 169 starting hands."""

    units: tuple[Units, ...]  # by round: the classes, with what sound play does with each on average
    moves: tuple[np.ndarray, ...]  # by round but the last: chances [pair, pair in the next round]
    edges: tuple[np.ndarray, ...]  # by round: [ours, theirs], the chance of winning less that of losing
    pairs: np.ndarray  # [ours, theirs]: how often each is dealt
    starts: Units  # the starting hands
    start_sizes: np.ndarray
    start_meetings: np.ndarray  # [theirs, ours]: see `meetings`
    start_edges: np.ndarray  # [theirs, ours]: our edge, times that


@cache
def survey() -> Survey:
    strategy, preflop = load_strategy(), standing_on(())
    boards = np.random.default_rng(_SEED).permuted(np.tile(np.arange(52), (_BOARDS, 1)), axis=1)[:, :5].tolist()
    classes = np.empty((4, _BOARDS, len(HOLDINGS) - 245), np.uint8)  # five cards rule out 245 holdings
    buckets = np.empty(classes.shape, np.uint16)
    for index, board in enumerate(boards):
        standing = standing_on(tuple(board))
        possible = np.flatnonzero(standing.levels)
        classes[:, index], buckets[:, index] = standing.classes.take(possible, 1), standing.buckets.take(possible, 1)
    paths = [_count(classes[round_], classes[round_ + 1], CLASSES) for round_ in range(3)]
    own_paths = [_count(buckets[0], classes[1], STARTS), *paths[1:]]
    joint = [np.einsum("bik,bjl->ijkl", *both, optimize=True) for both in zip(own_paths, paths, strict=True)]
    moves = [_shares(each.reshape(-1, CLASSES**2)) for each in joint]
    edges = [np.sign(np.subtract.outer(range(CLASSES), range(CLASSES))).astype(np.float32)]
    for each in reversed(moves):
        edges.insert(0, (each @ edges[0].ravel()).reshape(-1, CLASSES))
    endings = _count(buckets[0], classes[3], STARTS)
    won, dealt = np.einsum("bik,bjk->ji", endings @ edges[3], endings, optimize=True), endings.sum(axis=2)
    start_classes, together = np.zeros(STARTS, np.uint8), meetings(PREFLOP_CLASS, STARTS)
    start_classes[PREFLOP_CLASS] = preflop.classes[0]
    return Survey(
        units=tuple(map(_coarse_units, strategy.chances, buckets, classes)),
        moves=tuple(moves),
        edges=tuple(edges),
        pairs=joint[0].sum(axis=(2, 3)),
        starts=Units(strategy.chances[0], np.arange(STARTS, dtype=np.int32), start_classes),
        start_sizes=np.bincount(PREFLOP_CLASS).astype(np.float32),
        start_meetings=together,
        start_edges=together * won / (dealt.T @ dealt),
    )


def meetings(unit_of: np.ndarray, count: int) -> np.ndarray:
    """[unit, unit]: the chance that a holding of the one has no card in common with a holding of the other."""
    sizes = np.bincount(unit_of, minlength=count).astype(np.float32)
    cards = np.bincount((52 * unit_of[:, None].astype(int) + HOLDINGS).ravel(), minlength=52 * count)
    shares = cards.reshape(count, 52).astype(np.float32) / sizes[:, None]
    together = 1 - shares @ shares.T
    together.flat[:: count + 1] += 1 / sizes  # a holding clashes with itself once, not twice
    return np.maximum(together, 0)


def _count(before: np.ndarray, after: np.ndarray, size: int) -> np.ndarray:
    """How many holdings go from each class to each other: [board, before, after]."""
    cells = before.astype(np.uint16) * CLASSES + after
    counts = np.array([np.bincount(row, minlength=size * CLASSES).astype(np.float32) for row in cells])
    return counts.reshape(-1, size, CLASSES)


def _shares(counts: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), np.float32)


def _coarse_units(strategy: np.ndarray, buckets: np.ndarray, classes: np.ndarray) -> Units:
    size = strategy.shape[1]
    cells = (classes.astype(np.int32) * size + buckets).ravel()
    shares = _shares(np.bincount(cells, minlength=CLASSES * size).reshape(CLASSES, size))
    parts = np.split(strategy, range(_ROWS_AT_ONCE, len(strategy), _ROWS_AT_ONCE))
    bounds = np.rint(np.concatenate([shares @ part.astype(np.float32) for part in parts]).cumsum(axis=-1))
    bounds[..., -1] = CERTAIN
    coarse = np.diff(bounds, axis=-1, prepend=0).astype(np.uint8)
    return Units(coarse, np.arange(CLASSES, dtype=np.int32), np.arange(CLASSES, dtype=np.uint8))
