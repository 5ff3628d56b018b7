"""A match's result as tables and in words."""

from itertools import combinations

from rich.table import Table

from bpp.arena.ledger import BATCHES, Estimate
from bpp.arena.result import MatchResult, Player
from bpp.cli.drawing import print_whole
from bpp.cli.output import console, heading, plain_table

_ESTIMATORS = {
    "aivat": "duplicate deals and AIVAT",
    "imaginary": "duplicate deals, DIVAT and imaginary observations",
    "divat": "duplicate deals and DIVAT",
    "duplicate": "duplicate deals alone",
}
_ENOUGH_MATCHES = 10  # below this, Student's t makes an interval over matches more than 15% wider


def show(result: MatchResult) -> None:
    screen = console()
    screen.print(heading(summary(result)))
    table = plain_table("agent", ">mbb/hand", ">money alone")
    for player in result.players:
        table.add_row(label(player), str(player.estimate or "-"), str(player.raw or "-"))
    print_whole(table)
    if result.is_round_robin:
        screen.print()
        print_whole(_cross_table(result))
    screen.print()
    for line in (*_verdicts(result), *_method(result)):
        screen.print(line, soft_wrap=not screen.is_terminal)


def summary(result: MatchResult) -> str:
    matches = f" in {result.plan.matches:,} matches" if result.plan.matches > 1 else ""
    tables = f" at {len(result.plan.tables):,} tables" if result.is_round_robin else ""
    played = f"{result.hands:,}" + ("" if result.is_complete else f" of {result.plan.total_hands:,}")
    return f"{played} hands{matches}{tables}, seed {result.seed}"


def label(player: Player) -> str:
    return player.id if player.seats == 1 else f"{player.id} (each of {player.seats})"


def _cross_table(result: MatchResult) -> Table:
    corner = "row against column" if result.plan.rules.seats == 2 else "row, with column at the table"
    table, places = plain_table(corner, *[f">{player.id}" for player in result.players]), range(len(result.players))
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
            f"An agent may learn, so the intervals rest on up to {BATCHES} stretches of this one match. "
            f"--matches {_ENOUGH_MATCHES} would allow for luck in learning too."
        )
    elif result.sampling == "matches":
        few = f" {_ENOUGH_MATCHES} or more give a much narrower one." if result.plan.matches < _ENOUGH_MATCHES else ""
        lines.append(f"An agent may learn, so each match is one sample.{few}")
    return lines
