"""Fitting profiles to logged hands, in bounded memory and with the same learning as at the table."""

import random
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from bpp.game.games import family_of
from bpp.game.hand import Hand
from bpp.history.keys import hand_key
from bpp.opponents.model import Model, Sighting
from bpp.opponents.profile import Profile, models_for

# Why a hand taught nothing. Of those that apply to its players, the last one listed here is reported.
NOT_DEALT_IN = "none of the chosen players was dealt in"
NO_DECISION = "the players had no decision to make"
COUNTED_BEFORE = "the profiles had counted them before"
_OUTCOMES = (NOT_DEALT_IN, NO_DECISION, COUNTED_BEFORE, None)

_MOST_WAITING_BYTES = 200_000_000  # notes wait so that EM can pass over many at once, but only this many
_BYTES_BESIDE_A_NOTE = 50
_BATCH = 10_000
_POPULATION_HANDS, _POPULATION_HANDS_EACH = 30_000, 300  # so that no regular stands for everyone
_SMALLEST_POPULATION = 3  # players

_Key = tuple[type[Model], str]  # a kind of model, and a game


@dataclass
class _Player:
    profile: Profile
    hands_before: int
    waiting: dict[_Key, list[bytes]] = field(default_factory=lambda: defaultdict(list))
    waiting_bytes: int = 0
    keys: array = field(default_factory=lambda: array("Q"))


class Fit:
    """Feed it hands with `add`, then take each player's profile from `finish`.

    `profile_of` gives the profile to add to. With `players`, the others only shape the population's prior.
    """

    def __init__(self, profile_of: Callable[[str], Profile] = Profile, players: Collection[str] = ()) -> None:
        self.hands_used = 0
        self.hands_unused: Counter[str] = Counter()
        self.names_met: Counter[str] = Counter()
        self._profile_of, self._chosen = profile_of, frozenset(players)
        self._players: dict[str, _Player] = {}
        self._waiting_bytes = 0
        self._samples: dict[_Key, list[bytes]] = defaultdict(list)
        self._sampled: dict[_Key, Counter[str]] = defaultdict(Counter)
        self._populations: dict[_Key, Model | None] = {}

    def add(self, hand: Hand, key: int) -> None:
        game = family_of(hand.rules)
        models = [(kind, game) for kind in models_for(hand.rules)]
        if "sizes" in hand.info:  # the reader had to guess the bets, so they must not teach what a size means
            models = [model for model in models if model[0].kind != "strength"]
        self.names_met.update(hand.players)
        outcomes = [self._add_seat(hand, seat, key, models) for seat in range(len(hand.players))]
        if reason := max(outcomes, key=_OUTCOMES.index):
            self.hands_unused[reason] += 1
        else:
            self.hands_used += 1
        if self._waiting_bytes > _MOST_WAITING_BYTES:
            for player in sorted(self._players.values(), key=lambda player: -player.waiting_bytes):
                if self._waiting_bytes > _MOST_WAITING_BYTES // 2:
                    self._learn(player)

    def finish(self) -> Iterator[tuple[Profile, int]]:
        """Each profile and the hands added to it, most hands first. None is kept, so there may be any number."""
        for name in sorted(self._players, key=lambda name: -len(self._players[name].keys)):
            player = self._players.pop(name)
            self._learn(player)
            player.profile.mark_counted(player.keys)
            yield player.profile, player.profile.hands - player.hands_before

    def _add_seat(self, hand: Hand, seat: int, key: int, models: list[_Key]) -> str | None:
        name, sighting = hand.players[seat], Sighting.in_log(hand, seat)
        if self._chosen and name not in self._chosen:
            for model in models:
                if self._is_wanted_for_population(model, name):
                    self._note(model, name, sighting)
            return NOT_DEALT_IN
        if name not in self._players:
            profile = self._profile_of(name)
            self._players[name] = _Player(profile, profile.hands)
        player = self._players[name]
        if player.profile.has_counted(key):
            return COUNTED_BEFORE
        player.keys.append(key)
        size = 0
        for model in models:
            if note := self._note(model, name, sighting):
                player.waiting[model].append(note)
                size += len(note) + _BYTES_BESIDE_A_NOTE
        player.waiting_bytes += size
        self._waiting_bytes += size
        return None if size else NO_DECISION

    def _note(self, model: _Key, name: str, sighting: Sighting) -> bytes:
        note = (_note_of if sighting.board or sighting.upcards else _recurring_note_of)(model, sighting)
        if note and self._is_wanted_for_population(model, name):
            self._samples[model].append(note)
            self._sampled[model][name] += 1
        return note

    def _is_wanted_for_population(self, model: _Key, name: str) -> bool:
        full = len(self._samples[model]) >= _POPULATION_HANDS or model in self._populations
        return not full and self._sampled[model][name] < _POPULATION_HANDS_EACH

    def population(self, kind: type[Model], game: str) -> Model | None:
        """The model of everyone, from the hands added so far, or None if there were too few players."""
        if (kind, game) not in self._populations:
            everyone = kind(game) if len(self._sampled[kind, game]) >= _SMALLEST_POPULATION else None
            if everyone is not None:
                notes = self._samples.pop((kind, game))
                random.Random(0).shuffle(notes)  # in order of play, each new table would look like a change of style
                everyone.learn(notes)
            self._populations[kind, game] = everyone
        return self._populations[kind, game]

    def _learn(self, player: _Player) -> None:
        for (kind, game), notes in player.waiting.items():
            model = player.profile.model(kind, game)
            # A profile keeps its first prior, which a few later hands at one table should not replace.
            if not model.hands and (everyone := self.population(kind, game)) is not None:
                model.borrow_from(everyone)
            for start in range(0, len(notes), _BATCH):
                model.learn(notes[start : start + _BATCH])
        self._waiting_bytes -= player.waiting_bytes
        player.waiting.clear()
        player.waiting_bytes = 0


@cache
def _note_taker(kind: type[Model], game: str) -> Model:
    return kind(game)


def _note_of(model: _Key, sighting: Sighting) -> bytes:
    return _note_taker(*model).note(sighting)


_recurring_note_of = lru_cache(maxsize=8192)(_note_of)  # hands that end before the flop come again and again


def fit_profiles(
    hands: Iterable[Hand], *, players: Collection[str] = (), profiles: Mapping[str, Profile] | None = None
) -> dict[str, Profile]:
    """Each player's profile, or only those of `players`. Hands are added to copies of any `profiles` given."""
    known = profiles or {}
    fit = Fit(
        lambda name: known[name].copy() if name in known else Profile(name),
        [players] if isinstance(players, str) else players,
    )
    met = set()
    for hand in hands:
        if (key := hand_key(hand)) not in met:
            met.add(key)
            fit.add(hand, key)
    return {**known, **{profile.name: profile for profile, _ in fit.finish()}}
