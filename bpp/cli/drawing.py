"""Cards, bars and positions on a terminal. Everything reads well without colour, and falls back on ASCII."""

import sys
from collections.abc import Iterable

from rich.text import Text

from bpp.cards.notation import RANKS, SUIT_SYMBOLS, SUITS
from bpp.decision.decision import Decision
from bpp.game.actions import Action
from bpp.game.betting import Betting
from bpp.game.rules import Rules

WIDTH = 80

_SUIT_STYLES = ("bold green", "bold bright_blue", "bold red", "bold")
_EIGHTHS = " ▏▎▍▌▋▊▉"


def _has_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def cards_text(cards: Iterable[int]) -> Text:
    suits = SUIT_SYMBOLS if _has_unicode() else SUITS
    return Text(" ").join(Text(RANKS[card // 4] + suits[card % 4], _SUIT_STYLES[card % 4]) for card in cards)


def bar(share: float, width: int, style: str = "cyan") -> Text:
    """A bar `share` of `width` long, padded to `width`."""
    whole, eighths = divmod(round(8 * width * min(max(share, 0), 1)), 8)
    drawn = "█" * whole + _EIGHTHS[eighths].strip() if _has_unicode() else "#" * (whole + (eighths >= 4))
    return Text(drawn.ljust(width), style)


def sparkline(shares: Iterable[float]) -> str:
    levels = " ▁▂▃▄▅▆▇█" if _has_unicode() else " ..::==##"
    return "".join(levels[round(8 * share)] for share in shares)


def signed(amount: float, unit: str = "") -> Text:
    return Text(
        f"{amount:+,.0f}{unit}" if amount else f"0{unit}", "green" if amount > 0 else "red" if amount < 0 else ""
    )


def round_title(rules: Rules, street: int) -> str:
    return rules.round_names[street].replace("-", " ").replace("preflop", "pre-flop")


def position(rules: Rules, seat: int) -> str:
    if not any(rules.blinds):
        return f"seat {seat + 1}"
    if rules.seats == 2:
        return "big blind" if rules.blinds[seat] == max(rules.blinds) else "button, small blind"
    named = {2: "under the gun", rules.seats - 2: "cut-off", rules.seats - 1: "button"}
    return (named | {0: "small blind", 1: "big blind"}).get(seat, "middle")


def advice_words(state: Betting, decision: Decision) -> str:
    """The action drawn, and the whole mix if there is one."""
    mix = sorted(((chance, kind) for kind, chance in decision.probabilities.items() if chance >= 0.005), reverse=True)
    chances = ", ".join(f"{state.verb(kind)} {chance:.0%}" for chance, kind in mix)
    return action_words(state, decision.action) + f" (drawn from: {chances})" * (len(mix) > 1)


def action_words(state: Betting, action: Action, *, third_person: bool = False) -> str:
    """Such as "call 10" or "raises to 250 (all in)"."""
    verb, seat = state.verb(action.kind), state.actor or 0
    to = action.to or (state.raise_range or (0,))[0]
    amount = {"call": f" {state.to_call:,}", "bet": f" {to:,}", "raise": f" to {to:,}"}.get(verb, "")
    paid = {"call": state.to_call, "raise": to - state.bets[seat]}.get(action.kind, 0)
    return verb + "s" * third_person + amount + " (all in)" * (paid == state.behind[seat])
