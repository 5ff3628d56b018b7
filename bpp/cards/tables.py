"""The evaluator's lookup tables, built at import from the ordering of poker hands.

Without a flush, a hand's value depends only on how many cards it has of each rank. Those counts are the
base-5 digits of a key: the seven low ranks in one field, the six high ranks in another. The high patterns
are numbered by rising size, so those that fit beside a given low pattern are a prefix of that numbering, and
`LOW_START[low] + HIGH_NUMBER[high]` is a perfect hash that needs no search.
"""

from itertools import combinations, combinations_with_replacement

import numpy as np

WORST_RANK = 7462
LOW_RANKS, LOW_BITS = 7, 17
LOW_FIELD = (1 << LOW_BITS) - 1
FLUSH_FLAG = 1 << 31

_DESCENDING = range(12, -1, -1)
_RANK_KEYS = [5**rank if rank < LOW_RANKS else 5 ** (rank - LOW_RANKS) << LOW_BITS for rank in range(13)]

Ranks = tuple[int, ...]


def _groups(*sizes: int) -> list[Ranks]:
    """Every hand made of groups of these sizes (3, 1, 1 is three of a kind), best first."""
    hands: list[Ranks] = [()]
    for size in sorted(set(sizes), reverse=True):
        hands = [
            hand + tuple(sorted(chosen * size, reverse=True))
            for hand in hands
            for chosen in combinations([r for r in _DESCENDING if r not in hand], sizes.count(size))
        ]
    return hands


_STRAIGHTS = [tuple(range(top, top - 5, -1)) for top in range(12, 3, -1)] + [(12, 3, 2, 1, 0)]
_UNCONNECTED: list[Ranks] = [hand for hand in combinations(_DESCENDING, 5) if hand not in _STRAIGHTS]
_PARTIAL = [(4,), (3, 1), (2, 2), (2, 1, 1), (1, 1, 1, 1), (3,), (2, 1), (1, 1, 1), (2,), (1, 1), (1,), ()]

# Best first. Hands of under five cards follow the complete ones, and compare only with their own size.
_CLASSES: list[tuple[str, list[Ranks]]] = [
    ("straight-flush", _STRAIGHTS),
    ("four-of-a-kind", _groups(4, 1)),
    ("full-house", _groups(3, 2)),
    ("flush", _UNCONNECTED),
    ("straight", _STRAIGHTS),
    ("three-of-a-kind", _groups(3, 1, 1)),
    ("two-pair", _groups(2, 2, 1)),
    ("pair", _groups(2, 1, 1, 1)),
    ("high-card", _UNCONNECTED),
]
_CATEGORY_OF_GROUPS = {(4,): "four-of-a-kind", (3,): "three-of-a-kind", (2, 2): "two-pair", (2,): "pair"}
_CLASSES += [
    (_CATEGORY_OF_GROUPS.get(tuple(size for size in sizes if size > 1), "high-card"), _groups(*sizes))
    for sizes in _PARTIAL
]

# The category and card ranks of each hand rank. Hand ranks count from 1.
HAND_OF_RANK: list[tuple[str, Ranks]] = [("high-card", ())]
HAND_OF_RANK += [(category, hand) for category, hands in _CLASSES for hand in hands]


def _patterns(ranks: int) -> tuple[np.ndarray, np.ndarray]:
    """The keys and sizes of all patterns of up to seven cards over this many ranks, by rising size."""
    sizes = np.zeros(1, np.int8)
    for _ in range(ranks):
        sizes = np.add.outer(np.arange(5, dtype=np.int8), sizes).ravel()
    keys = np.flatnonzero(sizes <= 7)
    keys = keys[np.argsort(sizes[keys], kind="stable")]
    return keys, sizes[keys]


def _unsuited_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    (low, low_size), (high, high_size) = _patterns(LOW_RANKS), _patterns(13 - LOW_RANKS)
    fitting = np.searchsorted(high_size, 7 - low_size, side="right")
    low_start, high_number = np.zeros(5**LOW_RANKS, np.uint32), np.zeros(5 ** (13 - LOW_RANKS), np.uint16)
    low_start[low] = np.cumsum(fitting) - fitting
    high_number[high] = np.arange(len(high))

    def slot(keys: np.ndarray) -> np.ndarray:
        return low_start[keys & LOW_FIELD] + high_number[keys >> LOW_BITS]

    listed = [(rank, hand) for rank, (category, hand) in enumerate(HAND_OF_RANK) if "flush" not in category]
    ranks = np.array([rank for rank, _ in listed[1:]], np.uint16)
    keys = np.array([sum(map(_RANK_KEYS.__getitem__, hand)) for _, hand in listed[1:]])
    table = np.full(fitting.sum(), 0xFFFF, np.uint16)
    table[slot(keys)] = ranks

    # Six or seven cards are worth the best five among them: add one or two cards to every five.
    keys, ranks = keys[ranks <= WORST_RANK], ranks[ranks <= WORST_RANK]
    held = [np.where(r < LOW_RANKS, keys & LOW_FIELD, keys) // _RANK_KEYS[r] % 5 for r in range(13)]
    for size in (1, 2):
        for extra in combinations_with_replacement(range(13), size):
            possible = np.maximum(held[extra[0]], held[extra[-1]]) + extra.count(extra[0]) <= 4
            slots = slot(keys[possible] + sum(_RANK_KEYS[rank] for rank in extra))
            table[slots] = np.minimum(table[slots], ranks[possible])
    return low_start, high_number, table


def _suit_tables() -> tuple[np.ndarray, np.ndarray]:
    lanes = np.arange(1 << 13)
    keys = np.where(np.bitwise_count(lanes) >= 5, FLUSH_FLAG, 0)
    flushes = np.full(len(lanes), 0xFFFF, np.uint16)
    for rank, (category, hand) in enumerate(HAND_OF_RANK):
        if "flush" in category:
            flushes[sum(1 << card_rank for card_rank in hand)] = rank
    for card_rank, key in enumerate(_RANK_KEYS):
        keys += (lanes >> card_rank & 1) * key
        flushes = np.minimum(flushes, flushes[lanes & ~(1 << card_rank)])
    return keys.astype(np.uint32), flushes


LOW_START, HIGH_NUMBER, UNSUITED_RANK = _unsuited_tables()
SUIT_KEY, FLUSH_RANK = _suit_tables()
