"""Profiles named on the command line."""

from pathlib import Path

from bpp.cli.output import warn
from bpp.game.games import family_of
from bpp.game.rules import Rules
from bpp.opponents.profile import load_profile


def warn_if_unknown_game(opponent: Path | None, rules: Rules) -> None:
    """Say so when a profile was fitted on other games, and so will be of little help in this one."""
    if opponent is not None and opponent.is_file() and not (profile := load_profile(opponent)).hands_under(rules):
        game, seats = profile.main_game
        known = f" It knows --game {game} --seats {seats} best." if profile.hands else ""
        warn(f"Warning: {opponent} has no hands of {family_of(rules)} with {rules.seats} seats.{known}")
