import pytest
from pypokerengine.api.game import setup_config, start_poker
from pypokerengine.players import BasePokerPlayer

import bpp
from bpp import Action
from bpp.adapters.pypokerengine import PyPokerEnginePlayer
from bpp.base.errors import AgentError
from tests.adapters.harnesses import Spy, seeded_globally


class Scripted(BasePokerPlayer):
    def __init__(self, *script):
        self.script = list(script)

    def declare_action(self, valid_actions, hole_card, round_state):
        return self.script.pop(0) if self.script else ("call", valid_actions[1]["amount"])

    def receive_notification(self, message):
        pass


def play(agent, *others, hands=1, stack=100, ante=0):
    """In the first hand the agent has the button, and heads-up the big blind."""
    config = setup_config(hands, stack, 5, ante)
    config.register_player("us", PyPokerEnginePlayer(agent))
    for other in others:
        config.register_player("them", other)
    with seeded_globally(1):
        start_poker(config, verbose=0)
    return agent


def test_a_short_raise_is_followed_and_the_small_blind_opens_every_round():
    (hand,) = play(Spy(bpp.load_agent("call")), Scripted(("raise", 15), ("raise", 10))).hands
    assert (hand.betting, hand.seat, hand.shown) == ("r15c/r25c/cc/cc", 1, ())


def test_an_all_in_for_less_than_a_call_is_a_call_though_declared_as_a_raise():
    class Shover:
        def act(self, view):
            return Action("raise", view.raise_range[1])

    spy = play(Spy(Shover()), Scripted(("fold", 0), ("raise", 95)), hands=2)  # the fold costs it 5
    assert (spy.hands[1].betting, spy.hands[1].state.spent) == ("r105c///", (105, 95))


def test_a_wrong_amount_is_the_fold_that_it_was_played_as():
    (hand,) = play(Spy(), Scripted(("call", 5))).hands
    assert (hand.betting, hand.board, hand.payoff) == ("f", (), 5)


def test_with_antes_the_big_blind_gets_no_option():
    spy = play(Spy(bpp.load_agent("call")), Scripted(), ante=1)
    assert spy.hands[0].betting == "cc/cc/cc/cc"
    assert [view.round for view, _ in spy.turns] == [1, 2, 3]


def test_a_raise_that_is_not_offered_is_not_in_the_view():
    spy = play(Spy(bpp.load_agent("raise")), Scripted(("raise", 60)))
    assert spy.turns[0][0].legal_actions == (Action("fold"), Action("call"))


def test_a_raise_below_the_least_is_an_error_and_not_a_fold():
    class Tiny:
        def act(self, view):
            return Action("raise", 11)

    with pytest.raises(AgentError, match="the least raise here is to 15"):
        play(Tiny(), Scripted())


def test_namesakes_keep_their_own_ids_as_the_button_moves():
    spy = play(Spy(bpp.load_agent("call")), Scripted(), Scripted(), hands=2)
    assert [hand.players for hand in spy.hands] == [("them#1", "them#2", "us"), ("them#2", "us", "them#1")]
