"""A match's result as tables, in words and as a plot."""

from itertools import combinations
from pathlib import Path

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from bpp.arena.ledger import BATCHES, Estimate
from bpp.arena.result import MatchResult, Player
from bpp.cli.figures import figure
from bpp.cli.output import console

_ESTIMATORS = {
    "aivat": "duplicate deals and AIVAT",
    "imaginary": "duplicate deals, DIVAT and imaginary observations",
    "divat": "duplicate deals and DIVAT",
    "duplicate": "duplicate deals alone",
}
_ENOUGH_MATCHES = 10  # below this, Student's t makes an interval over matches more than 15% wider
_WIDE = 1000  # columns: a table may run past the screen, but its numbers are never cut


def show(result: MatchResult) -> None:
    screen = console()
    screen.print(_heading(result), soft_wrap=True)
    table = new_table("agent", "mbb/hand", "raw money")
    for player in result.players:
        table.add_row(_label(player), str(player.estimate or "-"), str(player.raw or "-"))
    print_whole(screen, table)
    if result.is_round_robin:
        print_whole(screen, _cross_table(result))
    for line in (*_verdicts(result), *_method(result)):
        screen.print(line, soft_wrap=True)


def print_whole(screen: Console, table: Table) -> None:
    screen.width = _WIDE
    screen.print(table)


def _heading(result: MatchResult) -> str:
    matches = f" in {result.plan.matches:,} matches" if result.plan.matches > 1 else ""
    tables = f" at {len(result.plan.tables):,} tables" if result.is_round_robin else ""
    played = f"{result.hands:,}" + ("" if result.is_complete else f" of {result.plan.total_hands:,}")
    return f"{played} hands{matches}{tables}, seed {result.seed}"


def _label(player: Player) -> str:
    return player.id if player.seats == 1 else f"{player.id} (each of {player.seats})"


def new_table(first: str, *others: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in others:
        table.add_column(heading, justify="right")
    return table


def _cross_table(result: MatchResult) -> Table:
    corner = "row against column" if result.plan.rules.seats == 2 else "row, with column at the table"
    table, places = new_table(corner, *[player.id for player in result.players]), range(len(result.players))
    for row in places:
        cells = ["" if row == column else str(result.against(row, column) or "-") for column in places]
        table.add_row(result.players[row].id, *cells)
    return table


def _verdicts(result: MatchResult) -> list[str]:
    players, lines = result.players, []
    few = result.sampling == "matches" and result.plan.matches < _ENOUGH_MATCHES
    if result.plan.rules.seats > 2:
        for player in players:
            if estimate := player.estimate:
                outcome = "wins" if estimate.mbb_per_hand > 0 else "loses"
                lines.append(_verdict(f"{player.id} {outcome}", f"The result of {player.id}", estimate, few))
        return lines
    for pair in combinations(range(len(players)), 2):
        if estimate := result.against(*pair):
            ahead, behind = [players[place].id for place in pair][:: 1 if estimate.mbb_per_hand >= 0 else -1]
            lines.append(
                _verdict(f"{ahead} beats {behind}", f"The difference between {ahead} and {behind}", estimate, few)
            )
    return lines


def _verdict(certain: str, unsure: str, estimate: Estimate, few_matches: bool) -> str:
    if estimate.is_significant:
        return f"{certain}: the difference is significant."
    if (needed := estimate.hands_needed) is None:
        outlook = "It measures zero, so no number of hands would show one."
    else:
        outlook = f"If it is really this large, about {int(float(f'{needed:.2g}')):,} hands would show it"
        outlook += f", in {_ENOUGH_MATCHES} matches or more." if few_matches else "."
    return f"{unsure} is not significant. {outlook}"


def _method(result: MatchResult) -> list[str]:
    known = [player.id for player in result.players if player.policy_used]
    policies = f", with the {'policy' if len(known) == 1 else 'policies'} of {', '.join(known)}" if known else ""
    lines = [f"Luck removed by {_ESTIMATORS[result.estimator]}{policies}. Intervals are 95%."]
    if result.sampling == "stretches":
        lines.append(
            f"An agent may learn, so they rest on up to {BATCHES} stretches of this one match. "
            f"--matches {_ENOUGH_MATCHES} would allow for luck in learning too."
        )
    elif result.sampling == "matches":
        few = f" {_ENOUGH_MATCHES} or more give a much narrower one." if result.plan.matches < _ENOUGH_MATCHES else ""
        lines.append(f"An agent may learn, so each match is one sample.{few}")
    return lines


def draw(result: MatchResult, path: Path) -> None:
    """The running winnings in one match, or the mean of the matches, each with its 95% band."""
    players = result.players[:1] if len(result.players) == 2 else result.players
    with figure(path, 8, 4.5) as drawing:
        axes, curves = drawing.subplots(), {}
        for player in players:
            rates, widths, hands = np.array([(0, 0, 0), *[estimate[:3] for estimate in player.running()]]).T
            hands /= result.matches_begun
            (line,) = axes.plot(hands, rates * hands / 1000)
            band = (rates - widths) * hands / 1000, (rates + widths) * hands / 1000
            axes.fill_between(hands, *band, color=line.get_color(), alpha=0.2, linewidth=0)
            curves[line] = f"{_label(player)}: {player.estimate or '-'} mbb/hand"
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.legend(list(curves), list(curves.values()), frameon=False)
        against = " against ".join(map(_label, result.players)) + "\n" if len(result.players) == 2 else ""
        axes.set_title(f"{against}{_heading(result)}")
        mean = f" (mean of {result.matches_begun:,} matches)" if result.matches_begun > 1 else ""
        axes.set(xlabel=f"hands played in the match{mean}", ylabel="big blinds won, luck removed, with 95% band")
