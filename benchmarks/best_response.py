"""The best response: its time for one flop, and how often its interval holds the exact figure.

    python benchmarks/best_response.py speed equilibrium classic call
    bpp exploit call --checkpoint call.npz && python benchmarks/best_response.py coverage call call.npz

`speed` also times each agent through `policy` alone, on one turn card of the 49.
"""

import argparse
import time
from types import SimpleNamespace

import numpy as np

import bpp
from bpp.cards.notation import parse_cards
from bpp.solver.estimate import bracket, without_luck
from bpp.solver.policies import HoldemDeck, policy_source
from bpp.solver.response import Responder
from bpp.solver.symmetry import canonical_boards, cards_of
from bpp.solver.tree import holdem_tree

RAINBOW = parse_cards("Ks8d3c")  # no suit symmetry helps here, so this is the slowest kind of flop


class OneTurn(HoldemDeck):
    def next_boards(self, board):
        boards, renamings = super().next_boards(board)
        return boards[:1] if len(board) == 3 else boards, renamings


def seconds(agent, deck):
    responder, started = Responder(holdem_tree(), deck, policy_source(agent)), time.process_time()
    responder.below(RAINBOW, 1.0)
    return time.process_time() - started


def speed(names):
    for name in names:
        agent = bpp.load_agent(name, seed=0)
        seconds(agent, OneTurn(symmetric=True))  # compiles
        tables = seconds(agent, HoldemDeck(symmetric=True))
        alone = 49 * seconds(SimpleNamespace(act=agent.act, policy=agent.policy), OneTurn(symmetric=True))
        print(f"{name}: {tables:.1f} s a flop; about {alone:.0f} s through policy alone ({alone / tables:.0f} times)")


def coverage(name, checkpoint, trials=200):
    values, (masks, counts) = np.load(checkpoint)["values"].astype(float), canonical_boards(3)
    first_round = Responder(holdem_tree(), HoldemDeck(symmetric=True), policy_source(bpp.load_agent(name))).first_round
    exact, rng = first_round.value(np.average(values, axis=0, weights=counts)), np.random.default_rng(0)
    to_mbb = 1000 / holdem_tree().rules.big_blind
    print(f"exact: {exact * to_mbb:.2f}")
    for size in (5, 40):
        found = []
        for sample in rng.choice(len(masks), (trials, size), p=counts / counts.sum()):
            found.append(bracket(first_round, without_luck([cards_of(masks[i]) for i in sample], values[sample])))
        middles, margins = np.array(found).T
        print(
            f"{size} flops: {np.mean(abs(middles - exact) <= margins):.1%} of {trials} intervals hold it; "
            f"mean error {(middles.mean() - exact) * to_mbb:+.1f}, mean half-width {margins.mean() * to_mbb:.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["speed", "coverage"])
    parser.add_argument("arguments", nargs="+")
    given = parser.parse_args()
    speed(given.arguments) if given.what == "speed" else coverage(*given.arguments)
