"""Random hands under many rules."""

from dataclasses import replace

import numpy as np

from bpp.game.actions import Action
from bpp.game.dealer import deals, play_hand
from bpp.game.games import holdem, load_game

LIMIT, NOLIMIT = load_game(), load_game("nolimit-holdem")
STANDARD = {
    "limit": LIMIT,
    "limit-6": load_game(seats=6),
    "limit-short": replace(load_game(seats=3), stacks=(35, 60, 200)),
    "nolimit": NOLIMIT,
    "nolimit-6": replace(load_game("nolimit-holdem", seats=6), stacks=(900, 250, 20_000, 3000, 130, 5000)),
    "potlimit": replace(holdem("pot-limit", 4, 1, 2), stacks=(200, 50, 80, 300), antes=(1,) * 4),
    "uncapped": replace(LIMIT, caps=(None,) * 4, blinds=(5, 10), first_to_act=(0, 0, 0, 0)),
    "big-blind-ante": replace(holdem("no-limit", 3, 5, 10), stacks=(300, 200, 100), dead=(0, 10, 0)),
    "newcomer": replace(holdem("limit", 5, 5, 10), blinds=(5, 10, 0, 10, 0)),
    "straddle": replace(holdem("no-limit", 4, 1, 2), blinds=(1, 2, 4, 0), first_to_act=(3, 0, 0, 0), hand_cap=60),
}
UNUSUAL = {
    "rlcard": replace(
        holdem("limit", 3, 1, 2), turn_order="continuing", free_fold=True, extra_turns=True, caps=(4, 4, 4, 4)
    ),
    "dealer": replace(load_game("nolimit-holdem", seats=4), reopening="any-raise", odd_chips="split"),
    "short-blind": replace(holdem("no-limit", 3, 5, 10), stacks=(300, 7, 100), least_call=10, any_raise_size=True),
}
STUD = {"stud": load_game("five-card-stud"), "stud-4": load_game("five-card-stud", seats=4, stack=45)}
GAMES = STANDARD | UNUSUAL | STUD


def random_hands(rules, count, seed=0, names=None):
    rng = np.random.default_rng(seed)
    names = names or [f"player {seat}" for seat in range(rules.seats)]

    def decide(view):
        legal = view.legal_actions
        weights = np.array([{"fold": 1, "call": 4, "raise": 2.5}[action.kind] for action in legal])
        action = legal[rng.choice(len(legal), p=weights / weights.sum())]
        if action.to is None:
            return action
        least, most = view.raise_range
        return Action("raise", min(most, least + int(rng.exponential(view.pot))))

    hands = []
    for number, deal in zip(range(count), deals(rules, rng), strict=False):
        players = tuple(names[(seat + number) % rules.seats] for seat in range(rules.seats))
        hands.append(play_hand(rules, deal, [decide] * rules.seats, players, str(number)))
    return hands
