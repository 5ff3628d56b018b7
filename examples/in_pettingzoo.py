"""bpp in PettingZoo, against a random player. Needs the `pettingzoo` extra."""

import pettingzoo

import bpp
from bpp.adapters.pettingzoo import PettingZooAgent

env = pettingzoo.make("aec", "classic/texas_holdem-v4")
player = PettingZooAgent(bpp.load_agent(seed=1), env)
env.action_space("player_1").seed(1)
big_blinds = 0.0
for hand in range(40):
    env.reset(seed=hand)
    for name in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        if name == "player_0":
            big_blinds += reward
            env.step(player.act(observation))  # None once the hand is over, which is when it learns
        else:
            env.step(None if terminated or truncated else env.action_space(name).sample(observation["action_mask"]))
print(f"{big_blinds:+.1f} big blinds in 40 hands")
