"""The kernel of luck removal: what a move gains, on average over the cards that might be held and might come."""

import numpy as np

from bpp.arena.baseline import BETS_PAID, grade
from bpp.base.draws import new_stream, spread_draws, uniform
from bpp.base.jit import kernel, kernel_with
from bpp.cards.evaluator import rank_of_mask
from bpp.cards.sampling import draw_cards
from bpp.game.pot_shares import add_nets

_REDRAWS = 50
_OUT = 1 << 20  # the rank of a seat that has folded

_inlined = kernel_with(inline="always")


@kernel
def add_mean_gain(
    seed: int,
    trials: int,
    positions: np.ndarray,
    actor: int,
    chances: np.ndarray,
    ranges: np.ndarray,
    imagined: int,
    masks: np.ndarray,
    cards: np.ndarray,
    dealing: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Add to `gains`, by seat, the mean change of value from `positions[0]` to the position that follows.

    With an `actor`, `positions[1:]` follow with `chances[holding]`; with -1 there is only one. The seats in the
    bit set `imagined` hold cards from their `ranges` over `masks`. `cards` has the masks of the real hole cards
    by seat, of the upcards by seat, of the board, and of any cards missing from the deck. `dealing` has the
    board cards and upcards still to come in each round from this one on.
    """
    seats, stream = len(gains), new_stream(seed)
    public = 0
    for mask in cards[seats:]:
        public |= mask
    running, proposals = _propose(stream, ranges, imagined, masks, public, trials)
    holes, showing = np.empty(seats, np.int64), np.empty(seats, np.int64)
    ranks, grades = np.empty(seats, np.int64), np.zeros((len(dealing), seats), np.int64)
    stakes, live, bets = positions[:, :seats], positions[:, seats : 2 * seats], positions[:, -len(dealing) :]
    graded = 0
    for step in range(len(dealing)):
        graded |= (bets[:, step].sum() > 0) << step
    for trial in range(trials):
        gone, row = public, 0
        for seat in range(seats):
            holes[seat], showing[seat], gone = cards[seat], cards[seats + seat], gone | cards[seat]
        # One sweep of Gibbs sampling. It starts from the real cards, which are a true draw, so it ends on one.
        for seat in range(seats):
            if imagined >> seat & 1:
                gone ^= holes[seat]
                drawn = _fitting(stream, proposals[seat, trial], running[seat], masks, gone, holes[seat])
                holes[seat], gone = masks[drawn], gone | masks[drawn]
                row = drawn if seat == actor else row
        _run_out(stream, dealing, graded, live[0], holes, showing, cards[2 * seats], gone, ranks, grades)
        for index in range(len(positions)):
            weight = -1.0 if index == 0 else 1.0 if actor < 0 else chances[row, index - 1]
            if weight:
                add_nets(stakes[index], live[index], ranks, weight / trials, gains)
                if graded:
                    _add_later_bets(live[index], bets[index], ranks, grades, weight / trials, gains)


@kernel
def _propose(
    stream: np.ndarray, ranges: np.ndarray, imagined: int, masks: np.ndarray, public: int, trials: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each imagined seat: the running total of its range, and a holding for each trial."""
    running, proposals = np.empty_like(ranges), np.empty((len(ranges), trials), np.int64)
    for seat in range(len(ranges)):
        if imagined >> seat & 1:
            for row in range(len(masks)):
                running[seat, row] = 0.0 if masks[row] & public else ranges[seat, row]
            spread_draws(stream, running[seat], proposals[seat])
            total = 0.0
            for row in range(len(masks)):
                total += running[seat, row]
                running[seat, row] = total
    return running, proposals


@_inlined
def _fitting(stream: np.ndarray, drawn: int, running: np.ndarray, masks: np.ndarray, gone: int, held: int) -> int:
    """`drawn`, or a fresh draw if it clashes. If none fits, the seat keeps what it `held`, which is as fair."""
    for _ in range(_REDRAWS):
        if not masks[drawn] & gone:
            return drawn
        mark, drawn, span = uniform(stream) * running[-1], 0, len(running)
        while span > 1:
            half = span // 2
            drawn, span = drawn + half * (running[drawn + half - 1] <= mark), span - half
    drawn = 0
    while masks[drawn] != held:
        drawn += 1
    return drawn


@_inlined
def _run_out(
    stream: np.ndarray,
    dealing: np.ndarray,
    graded: int,
    live: np.ndarray,
    holes: np.ndarray,
    showing: np.ndarray,
    board: int,
    gone: int,
    ranks: np.ndarray,
    grades: np.ndarray,
) -> None:
    """Deal to the end. Fill in the final `ranks`, and the `grades` of the rounds in the bit set `graded`."""
    for step in range(len(dealing)):
        board |= draw_cards(stream, dealing[step, 0], gone | board)
        if dealing[step, 1]:
            for seat in range(len(holes)):
                if live[seat]:
                    showing[seat] |= draw_cards(stream, dealing[step, 1], gone | board)
                    gone |= showing[seat]
        if graded >> step & 1 or step == len(dealing) - 1:
            for seat in range(len(holes)):
                ranks[seat] = rank_of_mask(holes[seat] | showing[seat] | board) if live[seat] else _OUT
        if graded >> step & 1:
            best = second = rank_of_mask(board)
            if showing[0]:
                best = second = _OUT
                for seat in range(len(holes)):
                    shown = rank_of_mask(showing[seat] | board) if live[seat] else _OUT
                    best, second = min(best, shown), min(second, max(best, shown))
            for seat in range(len(holes)):
                if live[seat]:
                    leads = showing[0] != 0 and rank_of_mask(showing[seat] | board) == best
                    grades[step, seat] = grade(ranks[seat], second if leads else best)


@_inlined
def _add_later_bets(
    live: np.ndarray, bets: np.ndarray, ranks: np.ndarray, grades: np.ndarray, weight: float, gains: np.ndarray
) -> None:
    winner, best, tied = 0, _OUT, False
    for seat in range(len(ranks)):
        if live[seat] and ranks[seat] <= best:
            winner, best, tied = seat, ranks[seat], ranks[seat] == best
    for seat in range(len(ranks)):
        if live[seat] and seat != winner and not tied:
            paid = 0.0
            for step in range(len(bets)):
                paid += bets[step] * BETS_PAID[grades[step, winner], grades[step, seat]]
            gains[winner] += weight * paid
            gains[seat] -= weight * paid
