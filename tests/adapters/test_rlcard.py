"""RLCard, and PettingZoo's wrapping of it."""

import copy
import pickle

import pettingzoo
import pytest
import rlcard

import bpp
from bpp.adapters.pettingzoo import PettingZooAgent
from bpp.adapters.rlcard import RLCardAgent
from bpp.base.errors import RulesError, UnsupportedError, UsageError
from tests.adapters.harnesses import RandomRLCardAgent, Spy, Wild

IDS = {0: "call", 1: "raise", 2: "fold", 3: "call"}


def seated(agent, name="limit-holdem", *, watching=True, **config):
    env = rlcard.make(name, {"seed": 1, **config})
    env.set_agents([RLCardAgent(agent, env if watching else None)] + [RandomRLCardAgent(1)] * (env.num_players - 1))
    return env


@pytest.mark.parametrize("seats", [2, 3, 5])
def test_the_agent_is_offered_just_what_rlcard_offers(seats):
    spy = Spy()
    env, offered = seated(spy, game_num_players=seats), []
    for _ in range(150):
        states = [state for state in env.run()[0][0][:-1] if isinstance(state, dict)]
        offered += [{IDS[action] for action in state["legal_actions"]} for state in states]
    assert [{action.kind for action in view.legal_actions} for view, _ in spy.turns] == offered


@pytest.mark.parametrize(("name", "seats"), [("limit-holdem", 2), ("limit-holdem", 3), ("no-limit-holdem", 2)])
def test_without_env_it_plays_alike_and_learns_only_the_betting(name, seats):
    told, untold = Spy(), Spy()
    for spy in (told, untold):
        env = seated(spy, name, watching=spy is told, game_num_players=seats)
        for _ in range(100):
            env.run()
    assert untold.turns == told.turns
    assert len(untold.hands) > 30
    assert set(untold.hands) <= {view._replace(shown=()) for view in told.hands}


def test_changed_settings_are_read_from_env_and_noticed_without_it():
    spy = Spy(bpp.load_agent("raise"))
    env = seated(spy)
    env.game.allowed_raise_num, env.game.raise_amount = 2, 6
    payoffs = [2 * env.run()[1][0] for _ in range(50)]
    assert [view.payoff for view in spy.hands] == payoffs
    env.set_agents([RLCardAgent(bpp.load_agent("raise"))] * 2)
    with pytest.raises(RulesError, match="Pass env"):
        env.run()


def test_only_agents_at_the_table_learn():
    first, second = Spy(), Spy()
    env = seated(first)
    env.run()
    env.set_agents([RandomRLCardAgent(1), RLCardAgent(second, env)])
    for _ in range(5):
        env.run()
    assert (len(first.hands), len(second.hands)) == (1, 5)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_of_the_environment_teaches_only_its_own_agent(duplicate):
    spy = Spy()
    env = seated(spy)
    twin = duplicate(env)
    payoffs = [twin.run()[1][0] for _ in range(10)]
    assert (len(spy.hands), len(twin.agents[0].agent.hands)) == (0, 10)
    assert [env.run()[1][0] for _ in range(10)] == payoffs


def test_a_pettingzoo_player_travels_with_its_environment():
    env = pettingzoo.make("aec", "classic/texas_holdem-v4")
    env, player = pickle.loads(pickle.dumps((env, PettingZooAgent(Spy(), env))))
    env.reset(seed=1)
    for _ in env.agent_iter():
        env.step(player.act())
    assert sorted(view.seat for view in player.agent.hands) == [0, 1]


def test_other_games_are_refused_with_the_reason():
    leduc = rlcard.make("leduc-holdem")
    with pytest.raises(UnsupportedError, match="not leduc-holdem"):
        RLCardAgent(Wild(), leduc)
    with pytest.raises(UnsupportedError, match="this state is of neither"):
        RLCardAgent(Wild()).step(leduc.reset()[0])
    with pytest.raises(UnsupportedError, match="chips_for_each"):
        RLCardAgent(Wild(), rlcard.make("no-limit-holdem", {"chips_for_each": 2}))
    with pytest.raises(UsageError, match="not an RLCard environment"):
        RLCardAgent(Wild(), "limit-holdem")
    for name in ("classic/leduc_holdem-v4", "classic/tictactoe-v3"):
        with pytest.raises(UnsupportedError, match="bpp plays"):
            PettingZooAgent(Wild(), pettingzoo.make("aec", name))


def test_pettingzoo_teaches_a_late_hand_if_the_host_steps_past_its_end():
    env, spies = pettingzoo.make("aec", "classic/texas_holdem-v4"), [Spy(bpp.load_agent("call")) for _ in range(2)]
    players = {name: PettingZooAgent(spy, env) for name, spy in zip(env.possible_agents, spies, strict=True)}
    rewards = []
    for hand in range(10):
        env.reset(seed=hand)
        for name in env.agent_iter():
            observation, reward, over, _, _ = env.last()
            env.step(None if over else players[name].act(observation))
            rewards += [2 * reward] * (over and name == "player_0")
    assert [view.payoff for view in spies[0].hands] == rewards[:-1]


def test_pettingzoo_teaches_nothing_from_an_episode_that_an_illegal_move_ended():
    env, spy = pettingzoo.make("aec", "classic/texas_holdem-v4"), Spy()
    player = PettingZooAgent(spy, env)
    env.reset(seed=1)
    env.step(3)  # the small blind cannot check
    for _ in env.agent_iter():
        env.step(player.act())
    assert spy.hands == spy.turns == []
