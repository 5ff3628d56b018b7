"""What `bpp fit` learned, in words and as a picture."""

import shlex
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from rich.text import Text

from bpp.base.errors import UsageError
from bpp.belief.nodes import FACED_STATES
from bpp.cli.drawing import round_title
from bpp.cli.figures import figure
from bpp.cli.output import bullets, console, heading, printable
from bpp.game.games import DEFAULT_GAME, load_game
from bpp.opponents.fitting import Fit
from bpp.opponents.hand_type_model import hand_type_model
from bpp.opponents.profile import Profile

_PLAYERS_SHOWN, _FINDINGS_SHOWN = 6, 4


def require_players(wanted: Iterable[str], met: Collection[str]) -> None:
    for name in wanted:
        if name not in met:
            near = [other for other in met if other.lower() == name.lower()] or get_close_matches(name, met, n=3)
            hint = f"did you mean {' or '.join(map(repr, near))}?" if near else "bpp stats lists the players"
            raise UsageError(f"no player is called {name!r} in these logs: {hint}")


class FitReport:
    """Takes profiles as they are written, most hands first, and keeps only the first few."""

    def __init__(self) -> None:
        self.paths: dict[str, Path] = {}
        self.added: dict[str, int] = {}
        self._leading: list[Profile] = []

    def add(self, profile: Profile, added: int, path: Path) -> None:
        self.paths[profile.name], self.added[profile.name] = path, added
        if len(self._leading) < _PLAYERS_SHOWN:
            self._leading.append(profile)

    def show(self, fit: Fit, folder: Path) -> None:
        screen = console()
        screen.print(f"{fit.hands_used:,} hands fed the tables.")
        for reason, count in fit.hands_unused.most_common():
            screen.print(f"{count:,} did not: {reason}.")
        for profile in self._leading:
            game, seats = profile.main_game
            mostly = game + " heads-up" * (seats == 2)
            counts = f": {profile.hands:,} hands, {self.added[profile.name]:,} of them new, mostly {mostly}"
            screen.print("", heading(printable(profile.name)) + Text(counts, "not bold"), sep="\n")
            found = profile.findings(load_game(game, seats=seats))[:_FINDINGS_SHOWN]
            screen.print(bullets(found or ["nothing stands out yet"]))
        screen.print(f"\n{len(self.paths):,} profile(s) in {folder}", soft_wrap=True)
        for profile in self._leading[:1]:
            path, (game, seats) = self.paths[profile.name], profile.main_game
            option = f" --game {game}" * (game != DEFAULT_GAME) + f" --seats {seats}" * (seats > 2)
            for purpose, words in (
                ("Practise", f"bpp play --agent {shlex.quote(f'profile:{path}')}"),
                ("Exploit", f"bpp advise ... --opponent {shlex.quote(str(path))}"),
            ):
                screen.print(f"{purpose}: {words}{option}", soft_wrap=True)

    def plot(self, path: Path) -> None:
        if not self._leading:
            raise UsageError("there is no profile to plot: lower --min-hands")
        with figure(path, 13, 1 + 2.3 * len(self._leading)) as drawing:
            grid = drawing.subplots(len(self._leading), 4, sharex=True, sharey=True, squeeze=False)
            for row, profile in zip(grid, self._leading, strict=True):
                _plot_profile(row, profile)
            drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)


def _plot_profile(row: Any, profile: Profile) -> None:
    game, seats = profile.main_game
    rules = load_game(game, seats=seats)
    model = profile.model(hand_type_model(rules), game)
    for street, axes in enumerate(row):
        free = "call" if street == 0 and rules.is_holdem else "pass"
        unopposed, facing = (model.group_chances[street, FACED_STATES.index(faced)] for faced in (free, "bet"))
        lines = {"bets when checked to": unopposed[:, 2], "folds to a bet": facing[:, 0], "raises a bet": facing[:, 2]}
        for label, chances in lines.items():
            axes.plot(model.layout.groups, chances, marker="o", markersize=3, label=label)
        axes.set(title=f"{printable(profile.name)}: {round_title(rules, street)}", ylim=(-0.02, 1.02))
        axes.tick_params(axis="x", rotation=60)
    row[0].set_ylabel("chance")
