"""The time that bpp takes for a decision, learning included, beside classic; and its memory as a match goes on.

    python benchmarks/full_resolution_speed.py [--hands N] [OPPONENT...]

Times are CPU times. A hand's learning is added to its last decision. Loading and compiling are left out.
"""

import argparse
import time
from itertools import islice

import numpy as np
import psutil
from leaky_pool import OPPONENTS

from bpp.agents.registry import load_agent
from bpp.game.dealer import deals, play_hand
from bpp.game.games import LIMIT_HOLDEM
from bpp.game.view import default_players

SEED, READINGS = 2026, 5


def timed(name: str, against: str, hands: int) -> tuple[np.ndarray, list[int]]:
    """Milliseconds for each decision, and the megabytes in use after each fifth of the hands."""
    agent, known = load_agent(name, seed=SEED), OPPONENTS[against]
    other = load_agent(known, seed=SEED) if isinstance(known, str) else known(SEED)
    times, count, megabytes = np.ones(20 * hands, np.float32), 0, []

    def decide(view):
        nonlocal count
        start, action = time.process_time(), agent.act(view)
        times[count], count = time.process_time() - start, count + 1
        return action

    for number, deal in enumerate(islice(deals(LIMIT_HOLDEM, np.random.default_rng(SEED)), hands), 1):
        seat = number % 2
        deciders = [other.act, decide] if seat else [decide, other.act]
        view = play_hand(LIMIT_HOLDEM, deal, deciders, default_players(2, seat)).view(seat)
        start = time.process_time()
        agent.observe(view)
        times[count - 1] += time.process_time() - start
        if number % max(hands // READINGS, 1) == 0:
            megabytes.append(psutil.Process().memory_info().rss // 10**6)
    return 1000 * times[:count], megabytes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("opponents", nargs="*", default=["equilibrium", "rules", "call", "raise"])
    parser.add_argument("--hands", type=int, default=1000)
    given = parser.parse_args()
    for name in ("bpp", "classic"):
        timed(name, "call", 20)
    print("| against | mean, ms | 99%, ms | classic's mean, ms | MB after each fifth |")
    for against in given.opponents:
        (ours, megabytes), (peer, _) = timed("bpp", against, given.hands), timed("classic", against, 1000)
        figures = f"{ours.mean():.2f} | {np.quantile(ours, 0.99):.1f} | {peer.mean():.2f}"
        print(f"| {against} | {figures} | {', '.join(map(str, megabytes))} |", flush=True)
