"""When the seat to act may raise, and to how much."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from bpp.base.errors import IllegalActionError
from bpp.game.actions import RAISE, Action

if TYPE_CHECKING:
    from bpp.game.betting import Betting


def why_no_raise(state: Betting, seat: int) -> str | None:
    rules, bets, highest = state.rules, state.bets, state.highest
    if state.raises == rules.caps[state.round]:
        return f"this round is capped at {state.raises} raises"
    owed = highest - bets[seat]
    if state.behind[seat] <= owed:
        return "a call already takes every chip"
    if rules.any_raise_size:
        return None
    rivals = state._able & ~(1 << seat)
    if rules.reopening == "any-raise":
        return None if rivals else _NO_RIVAL
    if state._acted >> seat & 1 and (state._short_raises or owed < state._largest_raise):
        return "an all-in of less than a full raise does not reopen the betting"
    while rivals:
        other = rivals.bit_length() - 1
        if bets[other] + state.behind[other] > highest:
            return None
        rivals ^= 1 << other
    return _NO_RIVAL


_NO_RIVAL = "nobody is left who could call a raise"


def raise_sizes(state: Betting, seat: int) -> tuple[int, int]:
    """The least and the most that `seat` may raise to."""
    rules, all_in = state.rules, state.bets[seat] + state.behind[seat]
    least = state.highest + rules.bet_sizes[state.round]
    if rules.structure == "limit":
        return (least, least) if least < all_in else (all_in, all_in)
    if rules.reopening == "any-raise":  # the ACPC dealer lets a short all-in lift the least raise by less
        least = min(max(state._doubled_raise, state.highest + 1), all_in)
    else:
        least = min(max(least, state.highest + state._largest_raise), all_in)
    if rules.structure == "no-limit":
        return least, all_in
    return least, min(max(least, state.highest + state.pot + state.to_call), all_in)


def checked_raise(state: Betting, seat: int, action: Action) -> tuple[Action, int]:
    """A legal raise in its one standard form, and the street total that it makes."""
    if reason := why_no_raise(state, seat):
        raise IllegalActionError(f"cannot raise: {reason}")
    usual, most = raise_sizes(state, seat)
    least, to = usual, action.to
    if type(to) is not int:
        to = usual if to is None else _whole_chips(to)
        action = Action("raise", to)
    if state.rules.any_raise_size:
        least, most = state.highest + 1, state.bets[seat] + state.behind[seat]
    if not least <= to <= most:
        allowed = f"to {least}" if least == most else f"to between {least} and {most}"
        raise IllegalActionError(f"cannot raise to {to}: a raise here is {allowed}")
    return RAISE if to == usual and state.rules.structure == "limit" else action, to


def _whole_chips(amount: Any) -> int:
    try:
        return int(amount) if isinstance(amount, float) and amount.is_integer() else operator.index(amount)
    except TypeError:
        raise IllegalActionError(f"cannot raise to {amount!r}: amounts are whole chips") from None
