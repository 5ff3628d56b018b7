"""What must hold in every variant of every harness. benchmarks/adapters.py plays the same matches for longer."""

import importlib
import sys

import pytest

import bpp
from bpp import Action
from bpp.base.errors import AgentError, UnsupportedError, UsageError
from tests.adapters.harnesses import VARIANTS, Spy, Wild, compare_payoffs, has_menu_of_sizes

pytestmark = pytest.mark.filterwarnings("ignore:.*precision lowered")

ONE_OF_EACH = ["acpc limit", "openspiel limit", "rlcard limit", "pettingzoo limit", "pokerkit limit"]
ONE_OF_EACH += ["pypokerengine no-limit"]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_action_is_played_as_meant_and_every_payoff_is_the_harness_own(variant):
    spy, hands = Spy(), 80 if "poker" in variant else 250
    payoffs = VARIANTS[variant](spy, hands, 1)
    assert len(spy.hands) == hands
    assert spy.rules[0].seats == spy.turns[0][0].rules.seats
    assert spy.replaced(sizes=not has_menu_of_sizes(variant)) == []
    unknown, different = compare_payoffs(spy, payoffs)
    assert all(view.state.is_showdown and not any(view.shown) for view in unknown)
    assert "pypokerengine" in variant or not unknown
    for view, theirs in different:  # RLCard draws lots for the odd chips of a split pot
        assert variant.startswith(("rlcard", "pettingzoo")) and len(view.state.live) > 1 < view.rules.seats - 1
        assert abs(view.payoff - theirs) < view.rules.seats

    for view, _ in spy.turns:
        assert view.checked().shown == ()
    for view in spy.hands:
        assert view.checked().is_over
        assert view.state.is_showdown or not any(view.shown)
        assert not any(cards for cards, folded in zip(view.shown, view.state.folded, strict=False) if folded)
    assert len({view.players[view.seat] for view in spy.hands}) == 1
    assert len({view.seat for view in spy.hands}) == spy.rules[0].seats


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_learning_agent_plays_and_learns(variant):
    agent = bpp.load_agent("classic", seed=1)
    spy = Spy(agent)
    VARIANTS[variant](spy, 12, 2)
    assert set(agent.profiles) == {name for view in spy.hands for name in view.players} - {"self", "ours"}


@pytest.mark.parametrize("variant", ONE_OF_EACH)
def test_an_agent_may_refuse_the_game_before_any_hand(variant):
    class Choosy(Wild):
        def check_rules(self, rules):
            raise UnsupportedError("not my game")

    spy = Spy(Choosy())
    with pytest.raises(UnsupportedError, match="not my game"):
        VARIANTS[variant](spy, 5, 1)
    assert spy.turns == []


@pytest.mark.parametrize("variant", ONE_OF_EACH)
@pytest.mark.parametrize("answer", [Action("raise", 10**9), "call", None])
def test_an_illegal_action_is_an_error_and_not_replaced(variant, answer):
    class Cheat:
        def act(self, view):
            return answer

    with pytest.raises(AgentError, match="broke the rules after"):
        VARIANTS[variant](Spy(Cheat()), 20, 1)


@pytest.mark.parametrize("variant", ONE_OF_EACH[:-1])
def test_act_is_all_that_an_agent_needs_and_a_class_is_no_agent(variant):
    assert len(VARIANTS[variant](Wild(1), 10, 1)) == 10
    with pytest.raises(UsageError, match="is not an agent"):
        VARIANTS[variant](Wild, 1, 1)


@pytest.mark.parametrize(
    ("extra", "package"),
    [
        ("openspiel", "pyspiel"),
        ("rlcard", "rlcard.envs"),
        ("pettingzoo", "pettingzoo"),
        ("pettingzoo", "rlcard.envs"),
        ("pokerkit", "pokerkit"),
        ("pypokerengine", "pypokerengine.players"),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(extra, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"bpp.adapters.{extra}")
    with pytest.raises(bpp.BppError, match=rf'pip install "\.\[{extra}\]"') as caught:
        importlib.import_module(f"bpp.adapters.{extra}")
    assert isinstance(caught.value, ImportError)
