"""Profiles named on the command line."""

from collections.abc import Iterable
from pathlib import Path

from bpp.base.errors import UsageError
from bpp.cli.output import warn
from bpp.game.games import family_of
from bpp.game.rules import Rules
from bpp.opponents.memory import Memory


def check_profile(opponent: Path | None, rules: Rules, players: Iterable[str]) -> None:
    """Refuse a folder that describes none of `players`, and warn of a profile that was fitted on other games."""
    if opponent is None:
        return
    profile = next(filter(None, map(Memory(opponent).recall, players)), None)
    if profile is None:
        raise UsageError(f"{opponent} holds several profiles: choose one, such as {min(opponent.glob('*.json'))}")
    if not profile.hands_under(rules):
        game, seats = profile.main_game
        known = f" It knows --game {game} --seats {seats} best." if profile.hands else ""
        warn(f"Warning: {opponent} has no hands of {family_of(rules)} with {rules.seats} seats.{known}")
