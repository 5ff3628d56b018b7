"""PettingZoo's `texas_holdem` and `texas_holdem_no_limit`, with any number of players."""

from typing import Any

from bpp.adapters.extras import needs_extra
from bpp.adapters.guest import Guest
from bpp.adapters.rlcard_hands import Dealt, choose, rules_of
from bpp.base.errors import UnsupportedError, UsageError
from bpp.game.agent import Agent

with needs_extra("pettingzoo"):
    from pettingzoo import AECEnv
    from rlcard.envs import Env

__all__ = ["PettingZooAgent"]


class PettingZooAgent:
    """`agent` as a player in an AEC environment. Call `env.step(player.act())` whenever its seat is selected.

    An observation mixes the hole cards with the board and leaves out the betting, so this reads the RLCard game
    underneath. The agent sees only what its seat could at a real table.
    """

    def __init__(self, agent: Agent, env: Any) -> None:
        if not isinstance(env, AECEnv):
            raise UsageError(
                f"{env!r} is not an AEC environment: try pettingzoo.make('aec', 'classic/texas_holdem-v4')"
            )
        self.agent, self._guest, self._env = agent, Guest(agent), env.unwrapped
        if not isinstance(getattr(self._env, "env", None), Env):
            raise UnsupportedError(f"bpp plays PettingZoo's texas_holdem and texas_holdem_no_limit, not {env}")
        self._guest.accept(rules_of(self._env.env))
        self._unlearned: dict[int, Dealt] = {}  # by player: the hand of its latest turn
        self._learned: dict[int, list[Any]] = {}  # by player: the record of the latest hand that it learned from

    def act(self, observation: Any = None) -> int | None:
        """The action for `env.agent_selection`, or None once the hand is over, which is when the agent learns.

        `observation` is not needed, and is taken only so that this fits where a policy is expected.
        """
        env, name = self._env, self._env.agent_selection
        player, hand = env.possible_agents.index(name), Dealt.now_in(env.env)  # a seeded reset replaces env.env
        earlier = self._unlearned.pop(player, None)
        if earlier is not None and earlier.record is not hand.record:  # the host stepped past the end without us
            self._learn(earlier, player)
        if env.terminations.get(name, True) or env.truncations[name]:
            self._learn(hand, player)
            return None
        self._unlearned[player] = hand
        return choose(self._guest, hand.view(player), env.next_legal_moves)

    def _learn(self, hand: Dealt, player: int) -> None:
        # Somebody's illegal move ends an episode in the middle of the betting.
        if self._learned.get(player) is not hand.record and (view := hand.view(player)).is_over:
            self._learned[player] = hand.record
            self._guest.learn(view)
