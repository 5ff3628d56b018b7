"""Dealing cards and playing a hand out."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bpp.cards.notation import Cards
from bpp.game.actions import Action
from bpp.game.betting import Betting
from bpp.game.hand import Hand
from bpp.game.rules import Rules
from bpp.game.showdown import settle, with_opener
from bpp.game.view import View, upcards_at

_DECKS_PER_SHUFFLE = 64


class Deal(NamedTuple):
    """Every card that a hand could need. Only a dealer holds one; players get a `View`."""

    holes: tuple[Cards, ...]
    board: Cards
    upcards: tuple[Cards, ...] = ()

    @classmethod
    def from_deck(cls, rules: Rules, deck: Sequence[int]) -> "Deal":
        cards, down, up = tuple(deck), rules.hole_cards, rules.upcards_by_round[-1]
        board_at = rules.seats * (down + up)
        starts = range(0, board_at, down + up)
        return cls(
            tuple([cards[start : start + down] for start in starts]),
            cards[board_at : board_at + rules.board_by_round[-1]],
            tuple([cards[start + down : start + down + up] for start in starts]) if up else (),
        )

    def view(self, state: Betting, seat: int, players: tuple[str, ...]) -> View:
        """What `seat` sees at `state`, before any showdown."""
        board = self.board[: state.rules.board_by_round[state.round]]
        upcards = upcards_at(state, self.upcards) if self.upcards else ()
        return View(state, seat, self.holes[seat], board, players, (), upcards)

    def finished(self, state: Betting, players: tuple[str, ...], hand_id: str = "") -> Hand:
        """The hand that ends at `state`. As in ACPC, everyone at a showdown shows."""
        board = self.board[: state.rules.board_by_round[state.round]]
        upcards = upcards_at(state, self.upcards) if self.upcards else ()
        showdown = state.is_showdown
        shown = tuple([showdown and not folded for folded in state.folded])
        nets = settle(state, self.holes, board, upcards)
        return Hand(state, players, self.holes, board, shown, nets, upcards, id=hand_id)


def deals(rules: Rules, rng: np.random.Generator) -> Iterator[Deal]:
    """Fresh deals without end."""
    ordered = np.tile(np.arange(52), (_DECKS_PER_SHUFFLE, 1))
    needed = rules.seats * (rules.hole_cards + rules.upcards_by_round[-1]) + rules.board_by_round[-1]
    while True:
        for deck in rng.permuted(ordered, axis=1)[:, :needed].tolist():
            yield Deal.from_deck(rules, deck)


def play_hand(
    rules: Rules,
    deal: Deal,
    deciders: Sequence[Callable[[View], Action]],
    players: tuple[str, ...],
    hand_id: str = "",
) -> Hand:
    """Play one hand. `deciders` go by seat; each is, for example, an agent's `act`."""
    state = with_opener(Betting.start(rules), deal.upcards)
    while (seat := state.actor) is not None:
        state = state.after(deciders[seat](deal.view(state, seat, players)))
        if deal.upcards:
            state = with_opener(state, deal.upcards)
    return deal.finished(state, players, hand_id)
