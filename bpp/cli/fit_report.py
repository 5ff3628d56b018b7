"""What `bpp fit` learned, in words."""

import shlex
from pathlib import Path

from rich.text import Text

from bpp.cli.output import bullets, console, heading, printable
from bpp.game.games import DEFAULT_GAME, load_game
from bpp.opponents.fitting import Fit
from bpp.opponents.profile import Profile

_PLAYERS_SHOWN, _FINDINGS_SHOWN = 6, 4


class FitReport:
    """Takes profiles as they are written, most hands first, and keeps only the first few."""

    def __init__(self) -> None:
        self.paths: dict[str, Path] = {}
        self.added: dict[str, int] = {}
        self.leading: list[Profile] = []

    def add(self, profile: Profile, added: int, path: Path) -> None:
        self.paths[profile.name], self.added[profile.name] = path, added
        if len(self.leading) < _PLAYERS_SHOWN:
            self.leading.append(profile)

    def show(self, fit: Fit, folder: Path) -> None:
        screen = console()
        screen.print(f"{fit.hands_used:,} hands fed the tables.")
        for reason, count in fit.hands_unused.most_common():
            screen.print(f"{count:,} did not: {reason}.")
        for profile in self.leading:
            game, seats = profile.main_game
            mostly = game + " heads-up" * (seats == 2)
            counts = f": {profile.hands:,} hands, {self.added[profile.name]:,} of them new, mostly {mostly}"
            screen.print("", heading(printable(profile.name)) + Text(counts, "not bold"), sep="\n")
            found = profile.findings(load_game(game, seats=seats))[:_FINDINGS_SHOWN]
            screen.print(bullets(found or ["nothing stands out yet"]))
        screen.print(f"\n{len(self.paths):,} profile(s) in {folder}", soft_wrap=True)
        for profile in self.leading[:1]:
            path, (game, seats) = self.paths[profile.name].as_posix(), profile.main_game
            option = f" --game {game}" * (game != DEFAULT_GAME) + f" --seats {seats}" * (seats > 2)
            for purpose, words in (
                ("Practise", f"bpp play --agent {shlex.quote(f'profile:{path}')}"),
                ("Exploit", f"bpp advise ... --opponent {shlex.quote(path)}"),
            ):
                screen.print(f"{purpose}: {words}{option}", soft_wrap=True)
