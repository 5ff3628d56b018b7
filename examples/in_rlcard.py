"""bpp in RLCard, against `classic`. Needs the `rlcard` extra."""

import rlcard

import bpp
from bpp.adapters.rlcard import RLCardAgent

env = rlcard.make("limit-holdem", config={"seed": 1})
env.set_agents([RLCardAgent(bpp.load_agent(name, seed=1), env) for name in ("bpp", "classic")])
big_blinds = sum(env.run()[1][0] for _ in range(40))
print(f"{big_blinds:+.1f} big blinds in 40 hands")
