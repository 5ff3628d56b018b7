"""bpp in OpenSpiel, against a random bot. Needs the `openspiel` extra."""

import numpy as np
import pyspiel
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

import bpp
from bpp.adapters.openspiel import OpenSpielBot, OpenSpielPolicy

game = pyspiel.load_game(pyspiel.hulh_game_string("fcpa"))
agent = bpp.load_agent(seed=1)
dealer, chips = np.random.RandomState(1), 0.0
for hand in range(40):
    seat = hand % 2  # OpenSpiel does not move the button, so the same agent takes each seat in turn
    bots = {seat: OpenSpielBot(game, seat, agent), 1 - seat: pyspiel.make_uniform_random_bot(1 - seat, hand)}
    chips += evaluate_bots(game.new_initial_state(), [bots[0], bots[1]], dealer)[seat]
print(f"{chips:+.0f} chips in 40 hands")

state = game.new_initial_state()
for card in (0, 5, 50, 51):  # 2c 3d for the big blind, Ah As for the button
    state.apply_action(card)
print("fold, call and raise with aces:", OpenSpielPolicy(game, agent).action_probabilities(state))
