"""bpp in PyPokerEngine, at a no-limit table of three. Needs the `pypokerengine` extra."""

import random

from pypokerengine.api.game import setup_config, start_poker

import bpp
from bpp.adapters.pypokerengine import PyPokerEnginePlayer

random.seed(1)  # PyPokerEngine shuffles with the global generator
config = setup_config(max_round=40, initial_stack=2000, small_blind_amount=5)
for name in ("bpp", "rules", "call"):
    config.register_player(name, PyPokerEnginePlayer(bpp.load_agent(name, seed=1)))
for player in start_poker(config, verbose=0)["players"]:
    print(f"{player['name']}: {player['stack']} chips")
