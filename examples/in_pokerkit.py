"""bpp in PokerKit, against a player who always calls. Needs the `pokerkit` extra."""

import random

from pokerkit import Automation, FixedLimitTexasHoldem

import bpp
from bpp.adapters.pokerkit import PokerKitAgent

random.seed(1)  # PokerKit shuffles with the global generator
game = FixedLimitTexasHoldem(tuple(Automation), True, 0, (5, 10), 10, 20)
player = PokerKitAgent(bpp.load_agent(seed=1))
chips = 0
for hand in range(40):
    state, seat = game(1000, 2), hand % 2
    while state.status:
        if state.actor_index == seat:
            player.act(state)
        else:
            state.check_or_call()
    player.observe(state, seat)
    chips += state.payoffs[seat]
print(f"{chips:+} chips in 40 hands")
