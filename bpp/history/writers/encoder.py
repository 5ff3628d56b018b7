"""What the writers have in common."""

from collections import Counter

from bpp.game.games import dealt_like_stud
from bpp.game.hand import Hand
from bpp.game.rules import Rules


class Encoder:
    """Turns hands into the text of one file, and counts what its format cannot hold."""

    def __init__(self) -> None:
        self.notes: Counter[str] = Counter()

    def refusal(self, rules: Rules) -> str | None:
        """Why no hand of this game can be written, if so."""
        if rules.is_holdem or dealt_like_stud(rules):
            return None
        return "a log holds only games that deal as hold'em or five-card stud does"

    def encode(self, hand: Hand) -> str | None:
        """The text that `hand`, of a game that is not refused, adds to the file. None if it is left out."""
        raise NotImplementedError

    def finish(self) -> str:
        """The end of the file."""
        return ""
