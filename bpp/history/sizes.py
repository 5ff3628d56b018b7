"""Working out blinds and bet sizes from totals, for a log that gives no amount for each action."""

from collections.abc import Sequence

import numpy as np

from bpp.base.errors import NotationError
from bpp.game.actions import CALL, RAISE, Action
from bpp.history.replay import Step

_SMALL, _BIG = 0, 1  # the first two unknowns; each raise's total for its street follows
_MOST_UNKNOWNS = 60


def limit_blinds(
    steps: Sequence[Step], put_in: Sequence[int], all_in: Sequence[bool], posted: int
) -> tuple[int, int] | None:
    """The blinds of a limit hand, if a player's total shows them. The first `posted` seats post them."""
    bets = np.zeros((len(put_in), 4))  # in big blinds
    bets[posted - 1, 0], highest = 1, [1, 0, 0, 0]
    for round_, seat, action, _ in steps:
        if action is RAISE and all_in[seat]:
            break  # it may be short, and then later amounts are off the usual steps
        if round_ is not None and action in (CALL, RAISE):
            highest[round_] += (action is RAISE) * (1 + round_ // 2)
            bets[seat, round_] = highest[round_]
    totals = bets.sum(axis=1)
    ratios = [chips / total for chips, total, out in zip(put_in, totals, all_in, strict=True) if total and not out]
    if not ratios or (big := round(min(ratios))) < 1:
        return None
    return (put_in[0] if not totals[0] and not all_in[0] and 0 < put_in[0] < big else big // 2), big


def sized_steps(
    steps: Sequence[Step],
    put_in: Sequence[int],
    all_in: Sequence[bool],
    pots: Sequence[int],
    posted: int,
    usual_big_blind: int,
) -> tuple[tuple[int, int], list[Step], bool]:
    """The blinds, `steps` with the amount of each raise, and whether the totals left any amount to be guessed.

    `pots` are those at the start of the flop, the turn and the river, and 0 for a street that was not reached.
    """
    rounds = [0, 0] + [round_ for round_, _, action, _ in steps if action is RAISE]
    if len(rounds) > _MOST_UNKNOWNS:
        raise NotationError("there are too many raises to work out their sizes")
    equations = _equations(steps, put_in, all_in, pots, posted, len(rounds))
    one, guessed = np.eye(len(rounds) + 1), False
    while True:
        values, free = _solve(equations)
        if not free:
            break
        unknown = free[0]
        if unknown == _SMALL:
            equations.append(2 * one[_SMALL] - one[_BIG])
            if _BIG in _solve(equations)[1]:
                equations.append(one[_BIG] - usual_big_blind * one[-1])
        elif unknown == _BIG:
            equations.append(2 * one[_SMALL] - one[_BIG])
        else:  # halfway between the raise before and the next that is known
            below = values[unknown - 1] if rounds[unknown - 1] == rounds[unknown] else 0
            later = [at for at in range(unknown, len(rounds)) if rounds[at] == rounds[unknown] and at not in free]
            rise = (values[later[0]] - below) // (later[0] - unknown + 1) if later else values[_BIG]
            equations.append(one[unknown] - (below + max(rise, 1)) * one[-1])
            guessed = True
    amounts = iter(values[2:])
    sized = [(r, seat, Action("raise", next(amounts)) if act is RAISE else act, paid) for r, seat, act, paid in steps]
    return (values[_SMALL], values[_BIG]), sized, guessed


def _equations(
    steps: Sequence[Step],
    put_in: Sequence[int],
    all_in: Sequence[bool],
    pots: Sequence[int],
    posted: int,
    unknowns: int,
) -> list[np.ndarray]:
    """Rows of coefficients, the last for the number 1, that must each come to zero."""
    one = np.eye(unknowns + 1)
    bets = np.zeros((len(put_in), 4, unknowns + 1))
    bets[:posted, 0] = one[2 - posted : 2]
    highest, latest, last_step = [one[_BIG], *np.zeros((3, unknowns + 1))], _BIG, {}
    for round_, seat, action, _ in steps:
        if round_ is not None and action in (CALL, RAISE):
            if action is RAISE:
                latest += 1
                highest[round_] = one[latest]
            bets[seat, round_], last_step[seat] = highest[round_], (round_, action)
    equations = [np.zeros(unknowns + 1)]
    for seat, chips in enumerate(put_in):
        missing = chips * one[-1] - bets[seat].sum(axis=0)
        round_, action = last_step.get(seat, (0, CALL))
        if all_in[seat] and action is CALL:  # a call for less
            bets[seat, round_] += missing
        else:
            equations.append(missing)
    return equations + [bets[:, : at + 1].sum(axis=(0, 1)) - pot * one[-1] for at, pot in enumerate(pots) if pot]


def _solve(equations: list[np.ndarray]) -> tuple[list[int], list[int]]:
    """The unknowns' values, and which of them the equations leave free."""
    system = np.array(equations)
    inverse = np.linalg.pinv(system[:, :-1], rcond=1e-9)
    pinned = np.diag(inverse @ system[:, :-1]) > 1 - 1e-6
    return [round(value) for value in (inverse @ -system[:, -1]).tolist()], np.flatnonzero(~pinned).tolist()
