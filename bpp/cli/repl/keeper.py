"""What is kept of a player from one game to the next: a log of their hands, and the profile derived from it."""

from bpp.base.errors import BppError, FileError
from bpp.base.files import explained
from bpp.base.places import home, safe_file_name
from bpp.cli.output import warn
from bpp.game.hand import Hand
from bpp.opponents.memory import profile_path, stored_profile
from bpp.opponents.model import Sighting
from bpp.opponents.profile import Profile


class Keeper:
    """The log gets each hand at once, and the profile is saved at the end.

    If the profile then lags, after a kill or because of a second game, the next start catches up from the log.
    """

    def __init__(self, name: str) -> None:
        self.log = home() / "hands" / f"{safe_file_name(name)}.phhs"
        self.profile_file = profile_path(home() / "profiles", name)
        self._name, self._changed = name, False
        self._unlogged: list[Hand] = []
        self.profile = self._stored_profile()
        self._catch_up()

    def keep(self, hand: Hand) -> None:
        """Log a finished hand. One that cannot be written now is tried again with the next."""
        self._unlogged.append(hand)
        self._write_log()

    def learn(self, hand: Hand) -> None:
        """Add a hand to the profile, with only those of the player's cards that the table saw."""
        from bpp.history.keys import hand_key

        if self._name in hand.players and not self.profile.has_counted(key := hand_key(hand)):
            seat = hand.players.index(self._name)
            self.profile.learn(Sighting.at_table(hand.view((seat + 1) % len(hand.players)), seat))
            self.profile.mark_counted([key])
            self._changed = True

    def close(self) -> None:
        self._write_log()
        if self._changed:
            self.profile.origin = "bpp play"
            self.profile.save(self.profile_file)
        if self._unlogged:
            raise FileError(f"{len(self._unlogged)} hand(s) could not be written to {self.log}")

    def _write_log(self) -> None:
        try:
            while self._unlogged:
                from bpp.history.appending import append_hand

                append_hand(self.log, self._unlogged[0])
                del self._unlogged[0]
        except FileError as error:
            warn(f"Warning: {error}. The hand is kept in memory and will be tried again.")

    def _stored_profile(self) -> Profile:
        try:
            return stored_profile(self.profile_file.parent, self._name)
        except FileError as error:
            raise FileError(f"{error}. Or move it away, and play will make it again from your hands") from None

    def _catch_up(self) -> None:
        with explained("read", self.log):
            logged = self.log.read_bytes().count(b"\n[") if self.log.exists() else 0
        if logged > self.profile.hands_counted:
            from bpp.history.reading import read_hands

            try:
                for hand in read_hands(self.log):
                    self.learn(hand)
            except BppError as error:
                warn(f"Warning: {error}")
