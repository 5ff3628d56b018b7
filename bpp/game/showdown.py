"""Where cards meet the betting: who opens a round of stud, and who wins which pot."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from bpp.base.errors import RulesError
from bpp.cards.evaluator import rank_of_mask
from bpp.cards.notation import Cards, mask_of
from bpp.game.betting import Betting

Chips = int | Fraction


class Pot(NamedTuple):
    chips: int
    seats: tuple[int, ...]  # who can win it


def with_opener(state: Betting, upcards: Sequence[Cards]) -> Betting:
    """`state`, with the turn given to the best hand showing if the rules say so. Ties go to the first seat."""
    if state.rules.turn_order != "best-showing" or not state.opens_round:
        return state
    dealt = state.rules.upcards_by_round[state.round]
    if len(upcards) != state.rules.seats or any(len(upcards[seat]) < dealt for seat in state.live):
        raise RulesError(f"after {state.notation!r}, each player still in needs {dealt} upcard(s)")
    return state.opened_by(min(state.live, key=lambda seat: rank_of_mask(mask_of(upcards[seat][:dealt]))))


def pots(state: Betting) -> list[Pot]:
    """The main pot, then the side pots. An uncalled bet is a last pot that only its owner can win."""
    rules, live, staked, dead = state.rules, state.live, state.spent, 0
    if rules.dead:
        antes = rules.antes or (0,) * rules.seats
        posted = [min(post, max(chips - ante, 0)) for post, chips, ante in zip(rules.dead, staked, antes, strict=True)]
        staked, dead = tuple(chips - post for chips, post in zip(staked, posted, strict=True)), sum(posted)
    found, below = [], -dead
    for level in sorted({staked[seat] for seat in live}):
        up_to_level = sum([min(chips, level) for chips in staked])
        found.append(Pot(up_to_level - below, tuple([seat for seat in live if staked[seat] >= level])))
        below = up_to_level
    if abandoned := sum(staked) - below:  # folded players put in more than anyone who is left
        *_, second, top = sorted(staked)
        unmatched = top - max(second, level)
        found[-1] = Pot(found[-1].chips + abandoned - unmatched, found[-1].seats)
        if unmatched:
            found.append(Pot(unmatched, (staked.index(top),)))
    return found


def uncalled(state: Betting) -> tuple[int, ...]:
    """By seat, the part of a bet that nobody matched, which goes back to its owner."""
    staked, dead = state.spent, state.rules.dead
    if dead:
        staked = tuple([max(chips - post, 0) for chips, post in zip(staked, dead, strict=True)])
    *_, second, top = sorted(staked)
    back = [0] * len(staked)
    back[staked.index(top)] = top - second
    return tuple(back)


def payoffs(state: Betting, ranks: Sequence[int] = ()) -> tuple[Chips, ...]:
    """Each seat's net for a finished hand. `ranks` (by seat, lower is better) matter only at a showdown."""
    spent = state.spent
    if not state.rules.dead:  # most hands have one winner, whom nobody has outspent
        live = state.live
        winner = live[0] if len(live) == 1 else min(live, key=ranks.__getitem__)
        alone = len(live) == 1 or [ranks[seat] for seat in live].count(ranks[winner]) == 1
        if alone and spent[winner] == max(spent):
            results = [-chips for chips in spent]
            results[winner] += sum(spent)
            return tuple(results)
    won: dict[tuple[int, ...], int] = {}
    for chips, seats in pots(state):
        if len(seats) > 1:
            best = min([ranks[seat] for seat in seats])
            seats = tuple([seat for seat in seats if ranks[seat] == best])
        won[seats] = won.get(seats, 0) + chips
    nets: list[Chips] = [-chips for chips in state.spent]
    for winners, chips in won.items():
        share: Chips = chips // len(winners)
        if odd := chips % len(winners):
            if state.rules.odd_chips == "split":
                share = Fraction(chips, len(winners))
            else:
                nets[winners[0]] += odd
        for seat in winners:
            nets[seat] += share
    return tuple(nets)


def settle(state: Betting, holes: Sequence[Cards], board: Cards, upcards: Sequence[Cards] = ()) -> tuple[Chips, ...]:
    """`payoffs`, given the cards. A player whose hole cards are not all known has mucked, and loses."""
    if not state.is_showdown:
        return payoffs(state)
    shared, ranks = mask_of(board), [_MUCKED] * len(holes)
    for seat in state.live:
        if len(holes[seat]) == state.rules.hole_cards:
            own = holes[seat] + upcards[seat] if upcards else holes[seat]
            ranks[seat] = rank_of_mask(shared | mask_of(own))
    return payoffs(state, ranks)


_MUCKED = 1 << 16
