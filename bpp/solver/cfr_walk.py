"""One seat's walk through the betting on one deal: the inner loop of CFR.

A round on one line is worked whole, with the places of its texture side by side in the lanes. Its block of a
table is [step - 1, place]: one row for each action. The opponent's reach goes down by cell, and the walker's
values come back by cell. Lines that the opponent seldom reaches are visited seldom, and weighted up to match.
"""

from typing import NamedTuple

import numpy as np

from bpp.solver.deals import Deals
from bpp.solver.lanes import (
    LANES,
    add_to,
    aligned_zeros,
    bare_kernel,
    if_positive,
    inlined_kernel,
    larger,
    load,
    padded,
    prefetch,
    running_total,
    splat,
    store,
    total,
)
from bpp.solver.tree import ACTOR, CHILDREN, CLOSED, FIRST, FOLDED, NUMBER, PARENT, STAKE


class Game(NamedTuple):
    shapes: np.ndarray  # [round, step, column]
    steps: np.ndarray  # by round, like the next four
    closings: np.ndarray
    textures: np.ndarray
    widths: np.ndarray  # in whole vectors
    starts: np.ndarray  # where the round's blocks [line, texture] begin in the tables
    tilt: float  # the winner's bonus, as a share of the pot
    rare: float  # a line that the opponent reaches less often than this is sampled
    caution: float  # how often the opponent plays the last round as a best response


class Tables(NamedTuple):
    regrets: np.ndarray
    sums: np.ndarray  # of the strategies so far
    regret_weight: float
    sum_weight: float


class Work(NamedTuple):
    """Room for one round on one line. Arrays by step are [step, place], flat."""

    chances: np.ndarray  # by step: the chance of the action that leads to it
    own: np.ndarray  # by step: the walker's chance of playing to it from the start of the round
    theirs: np.ndarray  # by step: the same for the opponent
    values: np.ndarray  # by step: summed over the walker's holdings in each place
    replies: np.ndarray  # by step: as `theirs`, for a best response
    mass: np.ndarray  # by place: the opponent's reach at the start of the round
    own_mass: np.ndarray  # by place: the walker's
    share: np.ndarray  # by place: the walker's holdings
    edge: np.ndarray  # by place: the walker's `lead`, summed
    base: np.ndarray  # by place: a holding is worth `base + slope * lead`, and what later rounds add
    slope: np.ndarray
    reach: np.ndarray  # by cell: the opponent's
    own_reach: np.ndarray  # by cell: the walker's
    value: np.ndarray  # by cell: of one of the walker's holdings
    lead: np.ndarray  # by cell: the reach that it beats within its own place, less the reach that beats it there
    boosts: np.ndarray  # by step: the weight of a closing that is to be visited, or 0

    @classmethod
    def empty(cls, game: Game, cells: int) -> "Work":
        """With a row for each round."""
        rounds, steps, width = len(game.steps), game.steps.max(), game.widths.max()
        sizes = [steps * width] * 5 + [width] * 6 + [padded(cells)] * 4 + [steps]
        return cls(*(aligned_zeros(rounds, size) for size in sizes))


@inlined_kernel
def _clear(array: np.ndarray, size: int) -> None:
    for at in range(0, size, LANES):
        store(array, at, 0.0)


@inlined_kernel
def _block(game: Game, round_: int, line: int, texture: int) -> int:
    """Where the row of step 0 would be, which has none."""
    rows = (line * game.textures[round_] + texture) * (game.steps[round_] - 1)
    return game.starts[round_] + (rows - 1) * game.widths[round_]


@inlined_kernel
def spread(game: Game, regrets: np.ndarray, work: Work, round_: int, block: int, seat: int) -> None:
    """Match regrets at every decision, and fill in `chances`, `own` and `theirs`."""
    shape, width = game.shapes[round_], game.widths[round_]
    chances, own, theirs = work.chances[round_], work.own[round_], work.theirs[round_]
    for place in range(0, width, LANES):
        store(own, place, 1.0)
        store(theirs, place, 1.0)
    for step in range(game.steps[round_]):
        if shape[step, ACTOR] < 0:
            continue
        moving, waiting = (own, theirs) if shape[step, ACTOR] == seat else (theirs, own)
        first, children = shape[step, FIRST] * width, shape[step, CHILDREN]
        even = splat(np.float32(1) / np.float32(children))
        for place in range(0, width, LANES):
            whole = splat(0.0)
            for child in range(children):
                whole += larger(load(regrets, block + first + child * width + place), splat(0.0))
            reach, kept = load(moving, step * width + place), load(waiting, step * width + place)
            for child in range(children):
                at = first + child * width + place
                chance = if_positive(whole, larger(load(regrets, block + at), splat(0.0)) / whole, even)
                store(chances, at, chance)
                store(moving, at, reach * chance)
                store(waiting, at, kept)


@inlined_kernel
def _add_regrets(game: Game, tables: Tables, work: Work, round_: int, block: int, seat: int) -> None:
    """From the `values` of the round's ends."""
    shape, width = game.shapes[round_], game.widths[round_]
    chances, values, weight = work.chances[round_], work.values[round_], splat(tables.regret_weight)
    for step in range(game.steps[round_] - 1, -1, -1):
        first, children, own = shape[step, FIRST] * width, shape[step, CHILDREN], shape[step, ACTOR] == seat
        for place in range(0, width if children else 0, LANES):
            value = splat(0.0)
            for child in range(children):
                at = first + child * width + place
                value += load(chances, at) * load(values, at) if own else load(values, at)
            for child in range(children if own else 0):
                at = first + child * width + place
                add_to(tables.regrets, block + at, (load(values, at) - value) * weight)
            store(values, step * width + place, value)


@inlined_kernel
def _add_to_average(game: Game, tables: Tables, work: Work, round_: int, block: int, seat: int) -> None:
    """The opponent's strategy is the one to add: its reach already makes up for the sampling."""
    shape, width = game.shapes[round_], game.widths[round_]
    for step in range(1, game.steps[round_]):
        for place in range(0, width if shape[shape[step, PARENT], ACTOR] != seat else 0, LANES):
            reach = load(work.mass[round_], place) * load(work.theirs[round_], step * width + place)
            add_to(tables.sums, block + step * width + place, reach * tables.sum_weight)


@inlined_kernel
def _reach_at(mass: np.ndarray, paths: np.ndarray, step: int, width: int) -> float:
    reach = splat(0.0)
    for place in range(0, width, LANES):
        reach += load(mass, place) * load(paths, step * width + place)
    return total(reach)


@inlined_kernel
def _reaching(work: Work, round_: int, step: int, width: int) -> float:
    """The opponent's whole reach at a step."""
    return _reach_at(work.mass[round_], work.theirs[round_], step, width)


@inlined_kernel
def _gather(by_cell: np.ndarray, deals: Deals, deal: int, seat: int, round_: int, into: np.ndarray, width: int) -> None:
    """Sum by place."""
    places = deals.places[deal, seat, round_]
    _clear(into, width)
    for cell in range(np.uint64(deals.cells[deal, seat, round_])):
        into[places[cell]] += by_cell[cell]


@inlined_kernel
def _value_replies(game: Game, work: Work, round_: int, stake: int, seat: int) -> None:
    """Fill `values` for an opponent who knows the walker's range on this very board, and plays best against it."""
    shape, width = game.shapes[round_], game.widths[round_]
    mass, own, values = work.own_mass[round_], work.own[round_], work.values[round_]
    for step in range(game.steps[round_] - 1, -1, -1):
        actor, first, chips = shape[step, ACTOR], shape[step, FIRST] * width, splat(stake + shape[step, STAKE])
        whole, below = splat(_reach_at(mass, own, step, width) if actor < 0 else np.float32(0)), splat(0.0)
        for place in range(0, width, LANES):
            if actor == FOLDED:
                value = chips * whole * (1 if shape[shape[step, PARENT], ACTOR] == seat else -1)
            elif actor == CLOSED:
                reach = load(mass, place) * load(own, step * width + place)
                up_to = below + running_total(reach)
                value, below = chips * (up_to + up_to - reach - whole), below + total(reach)
            else:
                value = load(values, first + place)
                for child in range(1, shape[step, CHILDREN]):
                    other = load(values, first + child * width + place)
                    value = value + other if actor == seat else larger(value, other)
            store(values, step * width + place, value)


@inlined_kernel
def _mix_in_replies(game: Game, work: Work, round_: int, seat: int) -> None:
    """Move `theirs` towards the best response. Where the walker never comes, the opponent plays as it would."""
    shape, width = game.shapes[round_], game.widths[round_]
    values, replies, theirs = work.values[round_], work.replies[round_], work.theirs[round_]
    for place in range(0, width, LANES):
        store(replies, place, 1.0)
    for step in range(game.steps[round_]):
        first, children, choosing = shape[step, FIRST] * width, shape[step, CHILDREN], shape[step, ACTOR] == 1 - seat
        informed = choosing and _reach_at(work.own_mass[round_], work.own[round_], step, width) > 0
        for place in range(0, width if children else 0, LANES):
            reply = left = load(replies, step * width + place)
            for child in range(children):
                at = first + child * width + place
                if informed:
                    reply = if_positive(load(values, step * width + place) - load(values, at), splat(0.0), left)
                    left -= reply
                elif choosing:
                    reply = left * load(work.chances[round_], at)
                store(replies, at, reply)
                add_to(theirs, at, (reply - load(theirs, at)) * game.caution)


@inlined_kernel
def _settle_folds(game: Game, work: Work, round_: int, stake: int, seat: int) -> None:
    shape, width = game.shapes[round_], game.widths[round_]
    _clear(work.base[round_], width)
    for step in range(game.steps[round_]):
        if shape[step, ACTOR] == FOLDED:
            gain = -1.0 if shape[shape[step, PARENT], ACTOR] == seat else 1 + 2 * game.tilt
            worth = splat(gain * (stake + shape[step, STAKE]) * _reaching(work, round_, step, width))
            for place in range(0, width, LANES):
                store(work.values[round_], step * width + place, worth * load(work.share[round_], place))
                add_to(work.base[round_], place, worth * load(work.own[round_], step * width + place))


@inlined_kernel
def _find_leads(work: Work, deals: Deals, deal: int, seat: int, round_: int, width: int) -> None:
    places, shares = deals.places[deal, seat, round_], deals.shares[deal, seat, round_]
    _clear(work.edge[round_], width)
    _clear(work.slope[round_], width)
    below, previous = np.float32(0), places[0]
    for cell in range(np.uint64(deals.cells[deal, seat, round_])):
        reach, place = work.reach[round_, cell], places[cell]
        below *= np.float32(place == previous)
        work.lead[round_, cell] = lead = below + below + reach - work.mass[round_, place]
        work.edge[round_, place] += lead * shares[cell]
        below, previous = below + reach, place


@inlined_kernel
def _settle_showdowns(game: Game, work: Work, round_: int, stake: int) -> None:
    shape, width = game.shapes[round_], game.widths[round_]
    for step in range(game.steps[round_]):
        if shape[step, ACTOR] != CLOSED:
            continue
        chips, whole = np.float32(stake + shape[step, STAKE]), _reaching(work, round_, step, width)
        swing, bonus, below = splat(chips * (1 + game.tilt)), splat(chips * game.tilt * whole), splat(0.0)
        for place in range(0, width, LANES):
            at = step * width + place
            theirs, own = load(work.theirs[round_], at), load(work.own[round_], at)
            reach = load(work.mass[round_], place) * theirs
            up_to = below + running_total(reach)
            base, slope = bonus + swing * (up_to + up_to - reach - whole), swing * theirs
            worth = base * load(work.share[round_], place) + slope * load(work.edge[round_], place)
            store(work.values[round_], at, worth)
            add_to(work.base[round_], place, own * base)
            add_to(work.slope[round_], place, own * slope)
            below += total(reach)


@inlined_kernel
def _boost(game: Game, reach: float, dice: np.ndarray) -> float:
    """0 to skip a line, or else the weight that makes up for the times that it is skipped."""
    if reach >= game.rare:
        return 1.0
    dice[0] = dice[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's MMIX generator
    return game.rare / reach if (dice[0] >> np.uint64(40)) + 0.5 < reach / game.rare * 2**24 else 0.0


@inlined_kernel
def _descend(
    reach: np.ndarray, paths: np.ndarray, boost: float, deals: Deals, deal: int, seat: int, round_: int
) -> None:
    """Carry a seat's reach [round, cell] into the next round, through the closing at which `paths` begins."""
    places, onward = deals.places[deal, seat, round_], deals.onward[deal, seat, round_]
    now, later = reach[round_], reach[round_ + 1]
    _clear(later, deals.cells[deal, seat, round_ + 1])
    for cell in range(np.uint64(deals.cells[deal, seat, round_])):
        later[onward[cell]] += now[cell] * paths[places[cell]] * boost


@inlined_kernel
def _ascend(game: Game, work: Work, deals: Deals, deal: int, seat: int, round_: int, step: int) -> None:
    """Carry the walker's values back from the next round to a closing."""
    places, onward = deals.places[deal, seat, round_], deals.onward[deal, seat, round_]
    shares, start = deals.shares[deal, seat, round_], step * game.widths[round_]
    own, values = work.own[round_, start:], work.values[round_, start:]
    for cell in range(np.uint64(deals.cells[deal, seat, round_])):
        worth = work.value[round_ + 1, onward[cell]]
        values[places[cell]] += worth * shares[cell]
        work.value[round_, cell] += worth * own[places[cell]]


@inlined_kernel
def _choose_closings(game: Game, work: Work, round_: int, dice: np.ndarray) -> None:
    shape, width = game.shapes[round_], game.widths[round_]
    for step in range(game.steps[round_]):
        work.boosts[round_, step] = 0
        if shape[step, ACTOR] == CLOSED:
            _clear(work.values[round_, step * width :], width)
            work.boosts[round_, step] = _boost(game, _reaching(work, round_, step, width), dice)


@inlined_kernel
def _next_closing(game: Game, work: Work, round_: int, after: int) -> int:
    """The next closing that is to be visited, or 0."""
    for step in range(after + 1, game.steps[round_]):
        if work.boosts[round_, step]:
            return step
    return 0


@inlined_kernel
def _fetch(game: Game, table: np.ndarray, round_: int, line: int, texture: int) -> None:
    block = _block(game, round_, line, texture)
    for at in range(game.widths[round_], game.steps[round_] * game.widths[round_], LANES):
        prefetch(table, block + at)


@inlined_kernel
def _begin(game: Game, work: Work, deals: Deals, deal: int, seat: int) -> None:
    for round_ in range(1, len(game.steps)):
        _gather(deals.shares[deal, seat, round_], deals, deal, seat, round_, work.share[round_], game.widths[round_])
    for cell in range(np.uint64(deals.cells[deal, seat, 0])):
        work.own_reach[0, cell] = deals.shares[deal, seat, 0, cell]


@inlined_kernel
def _walk(
    game: Game, tables: Tables, work: Work, deals: Deals, deal: int, seat: int, path: np.ndarray, dice: np.ndarray
) -> None:
    """Depth first, below the first round's closing in `path`: by round, the step, line and stake in hand."""
    steps, lines, stakes = path[0], path[1], path[2]
    last, round_ = len(game.steps) - 1, 0
    while True:
        step = steps[round_]
        if step:
            lines[round_ + 1] = lines[round_] * game.closings[round_] + game.shapes[round_, step, NUMBER]
            stakes[round_ + 1] = stakes[round_] + game.shapes[round_, step, STAKE]
            block = _block(game, round_ + 1, lines[round_ + 1], deals.textures[deal, round_ + 1])
            start = step * game.widths[round_]
            _descend(work.reach, work.theirs[round_, start:], work.boosts[round_, step], deals, deal, 1 - seat, round_)
            if game.caution:
                _descend(work.own_reach, work.own[round_, start:], np.float32(1), deals, deal, seat, round_)
            coming = _next_closing(game, work, round_, step)
            if coming:  # memory is the bottleneck, so the next block is fetched while this one is worked
                sibling = lines[round_] * game.closings[round_] + game.shapes[round_, coming, NUMBER]
                _fetch(game, tables.regrets, round_ + 1, sibling, deals.textures[deal, round_ + 1])
            round_ += 1
            _fetch(game, tables.sums, round_, lines[round_], deals.textures[deal, round_])
            _gather(work.reach[round_], deals, deal, 1 - seat, round_, work.mass[round_], game.widths[round_])
            if round_ == last:
                _find_leads(work, deals, deal, seat, round_, game.widths[round_])
            spread(game, tables.regrets, work, round_, block, seat)
            if round_ < last:
                _clear(work.value[round_], deals.cells[deal, seat, round_])
                _choose_closings(game, work, round_, dice)
            steps[round_] = _next_closing(game, work, round_, 0) if round_ < last else 0
            continue
        block = _block(game, round_, lines[round_], deals.textures[deal, round_])
        _add_to_average(game, tables, work, round_, block, seat)
        if round_ == last and game.caution:
            _gather(work.own_reach[round_], deals, deal, seat, round_, work.own_mass[round_], game.widths[round_])
            _value_replies(game, work, round_, stakes[round_], seat)
            _mix_in_replies(game, work, round_, seat)
        _settle_folds(game, work, round_, stakes[round_], seat)
        places, value = deals.places[deal, seat, round_], work.value[round_]
        if round_ == last:
            _settle_showdowns(game, work, round_, stakes[round_])
            for cell in range(np.uint64(deals.cells[deal, seat, round_])):
                value[cell] = work.slope[round_, places[cell]] * work.lead[round_, cell]
        for cell in range(np.uint64(deals.cells[deal, seat, round_])):
            value[cell] += work.base[round_, places[cell]]
        _add_regrets(game, tables, work, round_, block, seat)
        round_ -= 1
        _ascend(game, work, deals, deal, seat, round_, steps[round_])
        if round_ == 0:
            return
        steps[round_] = _next_closing(game, work, round_, steps[round_])


@bare_kernel
def walk_below(
    game: Game, tables: Tables, work: Work, deals: Deals, closing: int, seat: int, path: np.ndarray, dice: np.ndarray
) -> None:
    """Learn from every deal below one closing of the first round, and leave that closing's summed `values`.

    The first round's own tables are only read, so walks below different closings may run at the same time.
    """
    width = game.widths[0]
    spread(game, tables.regrets, work, 0, _block(game, 0, 0, 0), seat)
    _clear(work.values[0, closing * width :], width)
    for deal in range(len(deals.cells)):
        for cell in range(np.uint64(deals.cells[deal, 1 - seat, 0])):
            work.reach[0, cell] = deals.shares[deal, 1 - seat, 0, cell]
        _gather(work.reach[0], deals, deal, 1 - seat, 0, work.mass[0], width)
        work.boosts[0, closing] = _boost(game, _reaching(work, 0, closing, width), dice)
        if work.boosts[0, closing]:
            path[0, 0], path[1, 0], path[2, 0] = closing, 0, 0
            _begin(game, work, deals, deal, seat)
            _walk(game, tables, work, deals, deal, seat, path, dice)


@bare_kernel
def learn_first_round(game: Game, tables: Tables, work: Work, deals: Deals, seat: int, folds: np.ndarray) -> None:
    """Update the first round, given the `values` of its closings. `folds` is room for as many values again."""
    shape, width, block = game.shapes[0], game.widths[0], _block(game, 0, 0, 0)
    spread(game, tables.regrets, work, 0, block, seat)
    for deal in range(len(deals.cells)):
        _clear(work.share[0], width)
        for cell in range(deals.cells[deal, seat, 0]):
            work.share[0, deals.places[deal, seat, 0, cell]] += deals.shares[deal, seat, 0, cell]
        for cell in range(deals.cells[deal, 1 - seat, 0]):
            work.reach[0, cell] = deals.shares[deal, 1 - seat, 0, cell]
        _gather(work.reach[0], deals, deal, 1 - seat, 0, work.mass[0], width)
        _settle_folds(game, work, 0, 0, seat)
        for step in range(game.steps[0]):
            for at in range(step * width, (step + 1) * width if shape[step, ACTOR] == FOLDED else 0, LANES):
                add_to(folds, at, load(work.values[0], at))
    for step in range(game.steps[0]):
        for at in range(step * width, (step + 1) * width if shape[step, ACTOR] == FOLDED else 0, LANES):
            store(work.values[0], at, load(folds, at))
    for place in range(0, width, LANES):
        store(work.mass[0], place, 1.0)  # every holding starts, whichever ones this batch held
    _add_to_average(game, tables, work, 0, block, seat)
    _add_regrets(game, tables, work, 0, block, seat)
