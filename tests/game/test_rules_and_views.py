import copy
import pickle
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bpp
from bpp import Action, View
from bpp.game.betting import Betting
from bpp.game.dealer import Deal, deals, play_hand
from bpp.game.games import LIMIT_HOLDEM, dealt_like, family_of, holdem
from bpp.game.notation import parse_betting
from bpp.game.showdown import payoffs

LIMIT_GAME = """GAMEDEF
limit
numPlayers = 2
numRounds = 4
blind = 10 5
raiseSize = 10 10 20 20
firstPlayer = 2 1 1 1
maxRaises = 3 4 4 4
numSuits = 4
numRanks = 13
numHoleCards = 2
numBoardCards = 0 3 1 1
END GAMEDEF
"""


def kinds(state):
    return [action.kind for action in state.legal_actions]


def test_side_pots_with_ties():
    rules = replace(holdem("no-limit", 4, 1, 2), stacks=(100, 200, 300, 400))
    assert payoffs(parse_betting(rules, "r300ccc"), [1, 1, 2, 2]) == (100, 300, -200, -200)


def test_a_short_all_in_does_not_reopen_the_betting():
    state = parse_betting(replace(holdem("no-limit", 4, 1, 2), stacks=(19, 200, 16, 200)), "r16cr19c")
    assert (state.actor, kinds(state)) == (3, ["fold", "call"])


def test_an_all_in_below_a_full_raise_is_legal_and_no_more():
    state = parse_betting(replace(holdem("no-limit", 2, 1, 2), stacks=(15, 200)), "r10")
    assert state.raise_range == (15, 15)
    with pytest.raises(bpp.BppError, match="cannot raise to 20"):
        state.after(Action("raise", 20))


def test_heads_up_the_big_blind_opens_every_later_round():
    assert [parse_betting(LIMIT_HOLDEM, line).actor for line in ("", "rc", "rc/cc", "rc/cc/rrc")] == [1, 0, 0, 0]


def test_the_largest_loss_in_limit_is_24_big_blinds():
    assert parse_betting(LIMIT_HOLDEM, "rrrc/rrrrc/rrrrc/rrrrc").spent == (240, 240)


def test_a_capped_game_ends_the_betting_at_the_cap():
    state = parse_betting(replace(holdem("no-limit", 2, 1, 2), stacks=(500, 900), hand_cap=40), "r40c")
    assert state.is_showdown and state.notation == "r40c///"


def test_odd_chips_go_first_or_split():
    rules = holdem("limit", 3, 5, 10)
    for odd_chips, nets in ("first", (-5, 3, 2)), ("split", (-5, Fraction(5, 2), Fraction(5, 2))):
        assert payoffs(parse_betting(replace(rules, odd_chips=odd_chips), "cfc/cc/cc/cc"), [0, 1, 1]) == nets


def test_the_best_hand_showing_opens_in_stud():
    seats = [
        View.parse("2c", betting=b, game="five-card-stud", upcards=u).seat
        for b, u in (("", "9h|Kd"), ("cc", "9h9s|KdQd"))
    ]
    assert seats == [1, 0]


@given(st.randoms(), st.sampled_from(["limit-holdem", "nolimit-holdem", "five-card-stud"]), st.integers(2, 10))
def test_every_listed_action_applies_and_no_chip_is_made_or_lost(rng, game, seats):
    rules = bpp.load_game(game, seats=seats)
    rules = replace(rules, stacks=tuple(rng.randint(1, 12 * rules.big_blind) for _ in range(seats)))

    def decide(view):
        assert all(min(view.state.after(action).behind) >= 0 for action in view.legal_actions)
        return rng.choice(view.checked().legal_actions)

    deal = Deal.from_deck(rules, random.Random(rng.random()).sample(range(52), 52))
    hand = play_hand(rules, deal, [decide] * seats, tuple("abcdefghij"[:seats]))
    assert sum(hand.payoffs) == 0
    assert all(net >= -stack for net, stack in zip(hand.payoffs, rules.stacks, strict=True))
    assert [hand.view(seat).payoff for seat in range(seats)] == list(hand.payoffs)
    assert parse_betting(rules, hand.betting, hand.upcards) == hand.state == pickle.loads(pickle.dumps(hand.state))


def test_deals_that_differ_only_in_hidden_cards_give_equal_views():
    first = next(deals(LIMIT_HOLDEM, np.random.default_rng(0)))
    spare = [card for card in range(52) if card not in (*first.board, *first.holes[0], *first.holes[1])]
    second = Deal((first.holes[0], tuple(spare[:2])), (*first.board[:3], *spare[2:4]))
    state, players = parse_betting(LIMIT_HOLDEM, "rc/"), ("a", "b")
    assert first.view(state, 0, players) == second.view(state, 0, players)
    folded = state.after(Action("raise")).after(Action("fold"))
    assert first.finished(folded, players).view(0) == second.finished(folded, players).view(0)


def test_a_view_cannot_be_changed():
    view = View.parse("AsKd", board="7h8h2c", betting="rc/r")
    assert (view.seat, view.pot, view.to_call, copy.deepcopy(view)) == (1, 50, 10, view)
    for target, name in (view, "hole"), (view.state, "bets"), (view.rules, "caps"):
        with pytest.raises(AttributeError):
            setattr(target, name, ())


@pytest.mark.parametrize("shown", ["QhQd", [None, "QhQd"], {1: "QhQd"}, {"bob": "QhQd"}, "AsKd|QhQd"])
def test_ways_to_give_shown_cards(shown):
    view = View.parse("AsKd", "7h8h2c3d9s", "rc/cc/cc/cc", seat=0, players=["me", "bob"], shown=shown)
    assert view.payoff == -20


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("AsAd", "AsKd7h", "rc/"), "As appears twice"),
        (("AsKd", "", "rrrr"), "capped at 3"),
        (("AsKd", "", "cf"), "check is free"),
        (("AsKd", "", "rz"), "cannot read 'z'"),
        (("AsKd", "", "r/"), "round is not over"),
        (("AsKd", "7h8h2c", "rcr"), "slash"),
        (("AsKd", "", "rf"), "already over"),
        (("AsKd", "", "rfc"), "already over"),
        (("AsKd", "7h8h2c", "r"), "does not fit the betting"),
        (("AsKd", "", "rc/"), "does not fit the betting"),
        (("AsKdQh", "", ""), "2 hole card"),
    ],
)
def test_an_impossible_view_names_the_cause(arguments, cause):
    with pytest.raises(bpp.BppError, match=cause):
        View.parse(*arguments)


@pytest.mark.parametrize("action", ["call", None, Action("check"), Action("raise", 21), Action("raise", 20.5), [1]])
def test_what_is_not_a_legal_action_is_refused(action):
    with pytest.raises(bpp.BppError):
        Betting.start(LIMIT_HOLDEM).after(action)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_game_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "holdem.game"
    path.write_bytes(("# ours\n" + LIMIT_GAME.upper().replace(" = ", "\t")).replace("\n", "\r\n").encode(encoding))
    assert bpp.load_game(path) == replace(LIMIT_HOLDEM, reopening="any-raise", odd_chips="split")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("numSuits = 4", "numSuits = 2", "not hold'em"), ("blind = 10 5", "", "blind"), ("10 5", "ten", "line 5")],
)
def test_a_bad_game_file_names_the_cause(tmp_path, old, new, cause):
    (tmp_path / "bad.game").write_text(LIMIT_GAME.replace(old, new), encoding="utf-8")
    with pytest.raises(bpp.BppError, match=f"bad.game.*{cause}"):
        bpp.load_game(tmp_path / "bad.game")


def test_rules_and_views_take_lists_and_arrays():
    rules = bpp.load_game("nolimit-holdem", stack=500)
    assert {replace(rules, blinds=[100, 50], stacks=np.array([500, 500]))} == {rules}
    for stacks in (np.int64(500), np.array([500, 500])):
        assert bpp.View.parse("AsKd", game="nolimit-holdem", stacks=stacks).rules == rules


@pytest.mark.parametrize("change", [{"blinds": (1, 0.5)}, {"stacks": 100}, {"caps": (-1, 4, 4, 4)}, {"bet_sizes": ()}])
def test_rules_that_make_no_game_name_the_field(change):
    with pytest.raises(bpp.BppError, match=next(iter(change))):
        replace(bpp.load_game(), **change)


def test_other_rules_borrow_from_the_named_game_that_deals_alike():
    stud = replace(bpp.load_game("five-card-stud"), structure="no-limit")
    pot_limit = replace(bpp.load_game(), structure="pot-limit")
    assert (family_of(stud), dealt_like(stud)) == ("five-card-stud", "five-card-stud")
    assert (family_of(pot_limit), dealt_like(pot_limit)) == ("nolimit-holdem", "limit-holdem")
    with pytest.raises(bpp.BppError, match="do not deal the cards as"):
        family_of(replace(pot_limit, board_cards=(0, 2, 2, 1)))
