"""The full-resolution player's working on the screen: the range, what moved it, and why it left sound play."""

from typing import Any

from rich.console import RenderableType
from rich.text import Text

from bpp.cards.holdings import PREFLOP_CLASS_NAMES
from bpp.cards.notation import RANKS
from bpp.cli.drawing import action_words
from bpp.cli.output import bullets, heading, indented, plain_table
from bpp.decision.decision import Decision
from bpp.game.actions import RAISE, Action
from bpp.game.view import View

_SIDE = 13
_SHADES = ((7, "bold red"), (4, "yellow"), (2, ""), (0, "dim"))
_LEFT_FROM = 0.03  # an action's chance must move this far to be worth a word
_MOST_MOVES, _MOST_FINDINGS = 12, 3


def render_steps(decision: Decision, view: View) -> list[RenderableType]:
    steps = decision.steps
    parts = [
        heading("The opponent's range, by starting hand"),
        range_grid(steps["range"], steps["range_before_actions"]),
    ]
    if steps["range_moves"]:
        parts += [heading("How each action moved the range"), _moves(steps["range_moves"])]
    return [*parts, heading("Beside sound play"), _beside_sound_play(decision, view), bullets(_reasons(decision, view))]


def range_grid(chances: dict[str, float], before: dict[str, float]) -> RenderableType:
    """How well each starting hand fits the actions: its chance now over its chance before them, from 0 to 9."""
    fits = [chances[name] / before[name] if before[name] else None for name in PREFLOP_CLASS_NAMES]
    best, ranks = max(fit or 0 for fit in fits), RANKS[::-1]
    likeliest = sorted(chances, key=lambda name: -round(chances[name], 6))[:6]
    margin = ["", "9: fits the actions best", "1: a ninth as well", ".: hardly at all", "blank: ruled out by the cards"]
    margin += ["suited hands lie above the diagonal", "", "Likeliest:"]
    margin += ["  ".join(f"{name:>3} {chances[name]:5.1%}" for name in likeliest[at : at + 2]) for at in (0, 2, 4)]
    lines = [Text("   " + " ".join(ranks), "dim")]
    for row in range(_SIDE):
        cells = Text(" ").join(_cell(fit, best) for fit in fits[_SIDE * row : _SIDE * (row + 1)])
        lines.append(
            Text.assemble((f"{ranks[row]}  ", "dim"), cells, *(f"     {words}" for words in margin[row : row + 1]))
        )
    return indented(Text("\n").join(lines))


def _cell(fit: float | None, best: float) -> Text:
    if fit is None:
        return Text(" ")
    level = round(9 * fit / best)
    return Text(str(level or "."), next(style for least, style in _SHADES if level >= least))


def _moves(moves: list[dict[str, Any]]) -> RenderableType:
    table = plain_table("", ">foreseen", *(f">{group}" for group in moves[0]["after"]))
    for move in moves[-_MOST_MOVES:]:
        shifts = [_shift(move["before"][group], after) for group, after in move["after"].items()]
        table.add_row(
            f"{move['round'].replace('preflop', 'pre-flop')} {move['action']}", f"{move['chance']:.0%}", *shifts
        )
    return indented(table)


def _shift(before: float, after: float) -> Text:
    if not before:
        return Text("")
    return Text(f"{100 * before:.0f} >{after:4.0%}", "bold" if abs(after - before) >= 0.1 else "")


def _beside_sound_play(decision: Decision, view: View) -> RenderableType:
    table = plain_table("", ">sound play", ">here")
    for kind, chance in decision.probabilities.items():
        table.add_row(
            action_words(view.state, Action(kind)), f"{decision.steps['sound_play'][kind]:.0%}", f"{chance:.0%}"
        )
    return indented(table)


def _reasons(decision: Decision, view: View) -> list[str]:
    steps = decision.steps
    curve, opponent = steps["curve"], steps["opponent"]
    if not curve["trust"]:
        return [f"This is sound play: {_why_sound(curve, opponent)}. The expected winnings had no say in it."]
    shifts = {kind: chance - steps["sound_play"][kind] for kind, chance in decision.probabilities.items()}
    gaining, losing = max(shifts, key=shifts.__getitem__), min(shifts, key=shifts.__getitem__)
    if shifts[gaining] < _LEFT_FROM:
        reasons = ["The opponent departs from sound play, but that changes next to nothing with these cards."]
    else:
        lead = decision.expected_winnings[gaining] - decision.expected_winnings[losing]
        verbs = view.state.verb(gaining), view.state.verb(losing)
        reasons = [
            f"Against this opponent a {verbs[0]} is worth {lead:.2f} big blinds more than a {verbs[1]}, so the curve "
            f"moves towards it. That gains {steps['gain_over_sound_play']:.2f} over sound play."
            if lead >= 0.005
            else f"A {verbs[0]} and a {verbs[1]} are worth about the same here, so the curve mixes them more evenly."
        ]
    if "answer_to_raise" in steps:
        reasons.append(_answer(steps["answer_to_raise"], view))
    reasons += [f"The opponent {finding}." for finding in opponent["findings"][:_MOST_FINDINGS]]
    return [
        *reasons,
        f"Trust that the opponent departs from sound play: {curve['trust']:.0%}, after {opponent['hands']:,} hands. "
        f"Greed: {curve['greed']:g}.",
    ]


def _why_sound(curve: dict[str, float], opponent: dict[str, Any]) -> str:
    if not curve["greed"]:
        return "greed is 0"
    if not opponent["hands"]:
        return "nothing is known of the opponent yet"
    if opponent["chance_of_change"] > 0.5:
        return "the opponent seems to have just changed style"
    return f"{opponent['hands']:,} hand(s) give too little evidence that the opponent departs from it"


def _answer(answer: dict[str, dict[str, float]], view: View) -> str:
    after = view.state.after(RAISE)
    expected, sound = (
        ", ".join(f"{after.verb(kind)} {chance:.0%}" for kind, chance in answer[name].items())
        for name in ("expected", "sound")
    )
    return f"Expected answer to a {view.state.verb('raise')}: {expected}. Sound play with that range: {sound}."
