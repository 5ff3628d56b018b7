import pickle
from dataclasses import replace
from math import inf

import pokerkit
import pytest

import bpp
from bpp.adapters.pokerkit import PokerKitAgent, rules_of
from bpp.base.errors import CardError, UnsupportedError, UsageError
from tests.adapters.harnesses import AUTOMATIC, Spy, Wild, seeded_globally

LIMIT = pokerkit.FixedLimitTexasHoldem(AUTOMATIC, True, 0, (5, 10), 10, 20)


def test_with_the_acpc_cap_and_deep_stacks_it_is_our_default_game():
    game = pokerkit.FixedLimitTexasHoldem(AUTOMATIC, True, 0, (5, 10), 10, 20)
    game.streets = (replace(game.streets[0], max_completion_betting_or_raising_count=3), *game.streets[1:])
    assert rules_of(game((240, 999), 2)) == rules_of(game(inf, 2)) == bpp.load_game()
    assert rules_of(game((239, 999), 2)).stacks == (239, 999)


def test_a_mucked_hand_stays_hidden_and_hands_are_learned_late_without_observe():
    spy, states = Spy(bpp.load_agent("call")), []
    player = PokerKitAgent(spy)
    with seeded_globally(1):
        for _ in range(30):
            states.append(state := LIMIT(1000, 2))
            while state.status:
                player.act(state, players=["us", "them"]) if state.actor_index == 0 else state.check_or_call()
    assert [view.payoff for view in spy.hands] == [state.payoffs[0] for state in states[:-1]]
    assert {bool(view.shown[1]) for view in spy.hands if view.payoff > 0} == {False}
    player.observe(state, 0)
    player.observe(state, 0)
    assert [view.players for view in spy.hands] == [("us", "them")] * 30


@pytest.mark.filterwarnings("error")
def test_a_cash_game_allows_a_free_fold():
    class Folder:
        def act(self, view):
            return view.legal_actions[0]

    for mode, operation in [("CASH_GAME", pokerkit.Folding), ("TOURNAMENT", pokerkit.CheckingOrCalling)]:
        state = pokerkit.FixedLimitTexasHoldem(AUTOMATIC, True, 0, (5, 10), 10, 20, mode=pokerkit.Mode[mode])(1000, 2)
        state.check_or_call()
        assert type(PokerKitAgent(Folder()).act(state)) is operation


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (pokerkit.PotLimitOmahaHoldem(AUTOMATIC, True, 0, (5, 10), 10), "two hole cards"),
        (pokerkit.NoLimitShortDeckHoldem(AUTOMATIC, True, 0, (5, 10), 10), "standard deck"),
        (pokerkit.FixedLimitRazz(AUTOMATIC, True, 1, 2, 10, 20), "two hole cards"),
        (pokerkit.NoLimitTexasHoldem(AUTOMATIC, True, 0, (5, 10), 10, starting_board_count=2), "more than one board"),
        (pokerkit.NoLimitTexasHoldem(AUTOMATIC, True, 0, (0.5, 1), 1), "whole chips"),
    ],
)
def test_other_games_are_refused_with_the_reason(game, reason):
    with pytest.raises(UnsupportedError, match=reason):
        PokerKitAgent(Wild(), state=game(1000, 2))


def test_a_player_travels_with_its_hand():
    state, player = LIMIT(1000, 2), PokerKitAgent(Spy(bpp.load_agent("call")))
    player.act(state)
    state, player = pickle.loads(pickle.dumps((state, player)))
    while state.status:
        player.act(state)
    player.observe(state, 1)
    assert [view.payoff for view in player.agent.hands] == [state.payoffs[1]]


def test_calls_at_the_wrong_time_are_explained():
    player, state = PokerKitAgent(Wild()), LIMIT(1000, 2)
    with pytest.raises(UsageError, match="not a PokerKit State"):
        player.act(LIMIT)
    with pytest.raises(UsageError, match="end of a hand"):
        player.observe(state, 0)
    state.fold()
    with pytest.raises(UsageError, match="no player is to act"):
        player.act(state)


def test_the_opponent_may_be_dealt_unknown_cards_but_not_the_agent():
    automations = tuple(step for step in AUTOMATIC if step != pokerkit.Automation.HOLE_DEALING)
    state = pokerkit.FixedLimitTexasHoldem(automations, True, 0, (5, 10), 10, 20)(1000, 2)
    state.deal_hole("????", 0)
    state.deal_hole("AsKs", 1)
    player = PokerKitAgent(bpp.load_agent("call"))
    player.act(state)
    with pytest.raises(CardError, match="known cards"):
        player.act(state)
