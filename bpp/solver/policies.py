"""Hold'em's cards and an agent's policy, in the forms that the best response reads."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

import numpy as np

from bpp.base.errors import AgentError, BppError, UnsupportedError
from bpp.base.jit import kernel
from bpp.cards.holdings import HOLDING_MASK, HOLDINGS, PREFLOP_CLASS, possible_holdings, rank_holdings
from bpp.cards.notation import Cards, format_cards, mask_of
from bpp.game.actions import KIND_INDEX
from bpp.game.agent import OpenAgent
from bpp.game.betting import Betting
from bpp.game.view import View, default_players
from bpp.solver.buckets import HOLDING_COUNT, strength_levels
from bpp.solver.response import PolicySource
from bpp.solver.symmetry import RENAMED_CARD, RENAMED_HOLDING
from bpp.solver.tree import ACTOR, KIND, NUMBER, PARENT, holdem_tree

_TOLERANCE = 1e-4  # for a row of chances to add up to 1, and for two policies to be the same
_PROBES = 150  # in each round


class HoldemDeck:
    """If `symmetric`, one turn or river card stands in for all that differ from it only by a renaming of suits."""

    cards, classes = np.array(HOLDINGS), PREFLOP_CLASS

    def __init__(self, *, symmetric: bool) -> None:
        self._renamings = len(RENAMED_CARD) if symmetric else 1

    def next_boards(self, board: Cards) -> tuple[list[tuple[Cards, float]], np.ndarray]:
        renamed = RENAMED_CARD[: self._renamings, board]
        renamed[:, :3].sort()
        keeping = np.flatnonzero((renamed == renamed[0]).all(axis=1))
        cards, counts = np.unique(np.delete(RENAMED_CARD[keeping].min(axis=0), board), return_counts=True)
        unseen = 52 - len(board) - 4
        boards = [((*board, card), count / unseen) for card, count in zip(cards.tolist(), counts.tolist(), strict=True)]
        return boards, RENAMED_HOLDING[keeping]

    def clear_of(self, board: Cards) -> np.ndarray:
        return np.flatnonzero(possible_holdings(board))

    def by_strength(self, board: Cards) -> tuple[np.ndarray, np.ndarray]:
        return sort_by_strength(rank_holdings(mask_of(board)))


@kernel
def sort_by_strength(ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The holdings whose rank is not 0, weakest first; and where each run of equals begins, with the end."""
    levels, count = strength_levels(ranks)
    starts = np.zeros(count, np.int64)
    for level in levels:
        starts[level] += level > 0
    for level in range(1, count):
        starts[level] += starts[level - 1]
    order, free = np.empty(starts[-1], np.int64), starts.copy()
    for holding, level in enumerate(levels):
        if level:
            order[free[level - 1]] = holding
            free[level - 1] += 1
    return order, starts


def policy_source(agent: Any) -> PolicySource:
    if not hasattr(agent, "policy"):  # from Python 3.12, `isinstance` misses what an agent forwards to another
        raise UnsupportedError(
            "a best response needs to know how the agent plays every holding, and this one has no policy(view)"
        )
    if hasattr(agent, "check_rules"):
        agent.check_rules(holdem_tree().rules)
    return _WholeTables(agent) if _tables_are_current(agent) else _NodeByNode(agent)


def _tables_are_current(agent: OpenAgent) -> bool:
    """A subclass that changes `policy` alone inherits tables that no longer describe it."""
    if not (hasattr(agent, "policy_table") and hasattr(agent, "mode_chances")):
        return False
    spaces = [getattr(agent, "__dict__", {}), *map(vars, type(agent).__mro__)]
    defining = [names for names in spaces if {"policy", "policy_table"} & set(names)]
    return not defining or "policy_table" in defining[0]  # an agent that defines neither forwards both


class _WholeTables:
    def __init__(self, agent: Any) -> None:
        self._agent, self.mode_chances = agent, agent.mode_chances

    def table(self, round_: int, board: Cards, _lines: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        states = holdem_tree().states[round_]
        try:
            classes, chances = self._agent.policy_table(states, board)
            classes, chances = np.asarray(classes, np.int64), np.ascontiguousarray(chances, np.float32)
        except BppError:
            raise
        except Exception as error:
            raise AgentError(f"the agent's policy_table failed: {type(error).__name__}: {error}") from error
        expected = len(self.mode_chances), len(states), 3
        if classes.shape != (HOLDING_COUNT,) or chances.shape[:2] + chances.shape[3:] != expected:
            raise AgentError("policy_table must return 1,326 classes, and chances [mode, state, class, 3]")
        if not _in_range(classes, mask_of(board), chances.shape[2]):
            raise AgentError(f"policy_table gave a class that is not in its table, on the board {format_cards(board)}")
        return classes, chances


@kernel
def _in_range(classes: np.ndarray, board: int, count: int) -> bool:
    bad = False
    for holding in range(HOLDING_COUNT):
        bad |= (np.uint64(classes[holding]) >= np.uint64(count)) & (HOLDING_MASK[holding] & board == 0)
    return not bad


class _NodeByNode:
    """One call of `policy` for each decision that the agent can reach on a board."""

    mode_chances = (1.0,)

    def __init__(self, agent: OpenAgent) -> None:
        self._agent, self._tree = agent, holdem_tree()
        sizes = np.diff(self._tree.nodes.first)
        self._tables = [np.zeros((1, size, HOLDING_COUNT, 3), np.float32) for size in sizes]
        self._classes = np.arange(HOLDING_COUNT)
        self._plans = [[_plan(self._tree.shapes[round_], seat) for seat in (0, 1)] for round_ in range(len(sizes))]

    def table(self, round_: int, board: Cards, lines: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        table, states, decisions = self._tables[round_], self._tree.states[round_], len(self._tree.decisions(round_))
        hole, mask = _any_hole(board), mask_of(board)
        for seat, plan in enumerate(self._plans[round_]):
            players = default_players(2, seat)
            for first in (lines[seat] * decisions).tolist():
                taken = {-1: 1}  # by decision: one bit for each kind of action that some holding takes
                for decision, earlier, kind in plan:
                    taken[decision] = 0
                    if taken[earlier] >> kind & 1:
                        view = View(states[first + decision], seat, hole, board, players)
                        taken[decision] = _ask(self._agent, view, mask, table[0, first + decision])
        return self._classes, table


def _plan(shape: np.ndarray, seat: int) -> list[tuple[int, int, int]]:
    """A seat's decisions in a round, each with its decision before that (or -1) and the kind of action taken there."""
    plan, latest = [], {0: (-1, 0)}
    for index, step in enumerate(shape.tolist()):
        parent = shape[step[PARENT]]
        if index:
            latest[index] = (int(parent[NUMBER]), step[KIND]) if parent[ACTOR] == seat else latest[step[PARENT]]
        if step[ACTOR] == seat:
            plan.append((step[NUMBER], *latest[index]))
    return plan


def _any_hole(board: Cards) -> Cards:
    return tuple([card for card in range(7) if card not in board][:2])


def _ask(agent: OpenAgent, view: View, board: int, into: np.ndarray) -> int:
    """Write the policy as [holding, fold | call | raise]. Returns one bit for each kind that has any chance."""
    try:
        actions, chances = agent.policy(view)
        columns = [-1, -1, -1]
        for column, action in enumerate(actions):
            view.state.after(action)
            columns[KIND_INDEX[action.kind]] = column
        chances = np.ascontiguousarray(chances, np.float64)
    except Exception as error:
        raise AgentError(f"the agent's policy failed on {view}: {type(error).__name__}: {error}") from error
    if chances.shape != (HOLDING_COUNT, len(actions)):
        found = list(chances.shape)
        raise AgentError(f"the agent's policy must give chances [1326, {len(actions)}] on {view}, not {found}")
    taken = _copy_checked(chances, columns[0], columns[1], columns[2], board, into)
    if taken < 0:
        holding, row = format_cards(HOLDINGS[~taken]), chances[~taken].tolist()
        raise AgentError(f"the agent's chances for {holding} must be 0 or more and add up to 1, not {row}, on {view}")
    return taken


@kernel
def _copy_checked(chances: np.ndarray, fold: int, call: int, raise_: int, board: int, into: np.ndarray) -> int:
    """As `_ask`, or the complement of the first holding whose chances make no sense."""
    taken = 0
    for holding in range(HOLDING_COUNT):
        clear = HOLDING_MASK[holding] & board == 0
        folds = chances[holding, fold] if clear and fold >= 0 else 0.0
        calls = chances[holding, call] if clear and call >= 0 else 0.0
        raises = chances[holding, raise_] if clear and raise_ >= 0 else 0.0
        if not (abs(folds + calls + raises - clear) < _TOLERANCE and min(folds, calls, raises) > -_TOLERANCE):
            return ~holding
        into[holding, 0], into[holding, 1], into[holding, 2] = max(folds, 0), max(calls, 0), max(raises, 0)
        taken |= (folds > 0) | (calls > 0) << 1 | (raises > 0) << 2
    return taken


def probe(agent: OpenAgent) -> tuple[str, bool]:
    """From a fixed sample of decisions: a fingerprint of the policy, and whether it treats the suits alike."""
    digest, symmetric = sha256(), True
    first, second = np.zeros((2, HOLDING_COUNT, 3), np.float32)
    for state, board, renaming in _probes():
        renamed = RENAMED_CARD[renaming, board].tolist()
        seat = state.actor or 0
        for cards, into in ((tuple(board), first), ((*renamed[:3][::-1], *renamed[3:]), second)):
            _ask(agent, View(state, seat, _any_hole(cards), cards, default_players(2, seat)), mask_of(cards), into)
        symmetric &= bool(np.abs(second[RENAMED_HOLDING[renaming]] - first).max() < _TOLERANCE)
        digest.update(first.round(5).tobytes())
    return digest.hexdigest(), symmetric


def _probes() -> Iterator[tuple[Betting, list[int], int]]:
    rng, tree = np.random.default_rng(0), holdem_tree()
    for states, size in zip(tree.states, tree.rules.board_by_round, strict=True):
        for index in rng.integers(len(states), size=_PROBES):
            yield states[index], rng.permutation(52)[:size].tolist(), int(rng.integers(1, len(RENAMED_CARD)))
