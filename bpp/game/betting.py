"""The betting of one hand. It holds no cards, so it is safe to show to anyone."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple

from bpp.base.errors import IllegalActionError
from bpp.game.actions import CALL, FOLD, KINDS, RAISE, Action
from bpp.game.rules import UNLIMITED, Rules

# A state remembers its successors, so that a line played before costs one lookup for each action.
# Past this many states (about 50 MB) all are forgotten, which keeps memory flat in games without end.
_REMEMBERED_STATES = 60_000


class Move(NamedTuple):
    """One action that was played, and the state in which it was chosen."""

    before: Betting
    seat: int
    action: Action  # outside limit, a raise always has its `to`
    paid: int

    @property
    def verb(self) -> str:
        """`fold`, `check`, `call`, `bet` or `raise`."""
        return self.before.verb(self.action.kind)


class Betting:
    """An immutable point in the betting. Begin with `Betting.start(rules)` and go on with `after(action)`."""

    __slots__ = (
        *("rules", "round", "actor", "bets", "spent", "behind", "folded", "highest", "raises", "notation"),
        *("last", "_waiting", "_acted", "_largest_raise", "_short_raises", "_successors", "_legal", "_moves"),
    )  # fmt: skip

    rules: Rules
    round: int  # from 0; the last round once the players left are all in
    actor: int | None  # None when the hand is over
    bets: tuple[int, ...]  # by seat: chips put in on this street
    spent: tuple[int, ...]  # by seat: chips put in during the hand, antes and dead blinds included
    behind: tuple[int, ...]  # by seat: chips that can still be put in
    folded: tuple[bool, ...]
    highest: int  # the street total to match
    raises: int  # in this round, an opening bet included
    notation: str  # the betting so far, as ACPC writes it
    last: Move | None
    _waiting: int  # seats that must still act in this round, one bit each
    _acted: int  # seats that have acted since the last full raise
    _largest_raise: int
    _short_raises: int  # the sum of a run of all-ins, while it is less than a full raise
    _successors: dict[Action | int, Betting]
    _legal: tuple[Action, ...] | None
    _moves: tuple[Move, ...] | None

    _starts: dict[Rules, Betting] = {}  # noqa: RUF012

    @staticmethod
    def start(rules: Rules) -> Betting:
        """The state once antes and blinds are in."""
        state = Betting._starts.get(rules)
        if state is None:
            state = _Draft.posting(rules).finish()
            Betting._starts[rules] = state
        return state

    def after(self, action: Action) -> Betting:
        """The state after the seat to act plays `action`. Raises `IllegalActionError` with the reason."""
        try:
            state = self._successors.get(action)
        except TypeError:
            state = None
        if state is None:
            played = self._checked(action)
            state = self._successors.get(played) or _Draft.copying(self).play(self, played).finish()
            self._successors[played] = state
            if self.rules.structure == "limit" and isinstance(action, Action):
                self._successors[action] = state
        return state

    def opened_by(self, seat: int) -> Betting:
        """This start of a round, with `seat` (or the next that can act) to open it, as upcards decide."""
        if seat not in self._successors:
            draft = _Draft.copying(self)
            draft.pass_turn(seat)
            self._successors[seat] = draft.finish()
        return self._successors[seat]

    @property
    def is_over(self) -> bool:
        return self.actor is None

    @property
    def is_showdown(self) -> bool:
        return self.actor is None and self.folded.count(False) > 1

    @property
    def opens_round(self) -> bool:
        """Whether the next action is the first of its round."""
        return self.actor is not None and (self.last is None or self.last.before.round != self.round)

    @property
    def live(self) -> tuple[int, ...]:
        """The seats that have not folded."""
        return tuple([seat for seat, folded in enumerate(self.folded) if not folded])

    @property
    def pot(self) -> int:
        """All the chips put in so far, this street's included."""
        return sum(self.spent)

    @property
    def to_call(self) -> int:
        """What a call costs the seat to act."""
        seat = self.actor
        return 0 if seat is None else min(self.highest - self.bets[seat], self.behind[seat])

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every action so far, in order."""
        if self._moves is None:
            moves, move = [], self.last
            while move is not None:
                moves.append(move)
                move = move.before.last
            _set(self, "_moves", tuple(reversed(moves)))
        return self._moves  # type: ignore[return-value]

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """In the order fold, call, raise. Outside limit the raise listed is the least: see `raise_range`."""
        if self._legal is None:
            legal = []
            if self.actor is not None:
                legal = [FOLD, CALL] if self.to_call or self.rules.free_fold else [CALL]
                if sizes := self.raise_range:
                    legal.append(RAISE if self.rules.structure == "limit" else Action("raise", sizes[0]))
            _set(self, "_legal", tuple(legal))
        return self._legal  # type: ignore[return-value]

    @property
    def raise_range(self) -> tuple[int, int] | None:
        """The least and the most that the seat to act may raise to, or None if it may not raise."""
        if self.actor is None or self._why_no_raise(self.actor):
            return None
        return self._raise_sizes(self.actor)

    def verb(self, kind: str) -> str:
        """The table's word for an action of this kind here: a free call is a check, a first raise a bet."""
        if kind == "call":
            return "call" if self.to_call else "check"
        return "bet" if kind == "raise" and not self.highest else kind

    def is_waiting(self, seat: int) -> bool:
        """Whether `seat` must still act in this round even if nobody raises."""
        return bool(self._waiting >> seat & 1)

    def _raise_sizes(self, seat: int) -> tuple[int, int]:
        rules, all_in = self.rules, self.bets[seat] + self.behind[seat]
        if rules.structure == "limit":
            size = min(self.highest + rules.bet_sizes[self.round], all_in)
            return size, size
        least = min(self.highest + max(rules.bet_sizes[self.round], self._largest_raise), all_in)
        if rules.structure == "no-limit":
            return least, all_in
        return least, min(max(least, self.highest + self.pot + self.to_call), all_in)

    def _why_no_raise(self, seat: int) -> str | None:
        rules, owed = self.rules, self.highest - self.bets[seat]
        if self.raises == rules.caps[self.round]:
            return f"this round is capped at {self.raises} raises"
        if self.behind[seat] <= owed:
            return "a call already takes every chip"
        if rules.any_raise_size:
            return None
        strict = rules.reopening == "full-raise"
        if strict and self._acted >> seat & 1 and (self._short_raises or owed < self._largest_raise):
            return "an all-in of less than a full raise does not reopen the betting"
        for other, behind in enumerate(self.behind):
            covers = not strict or self.bets[other] + behind > self.highest
            if other != seat and behind and covers and not self.folded[other]:
                return None
        return "nobody is left who could call a raise"

    def _checked(self, action: Action) -> Action:
        """`action` in its one standard form, if it is legal."""
        seat = self.actor
        if not isinstance(action, Action) or action.kind not in KINDS:
            raise IllegalActionError(f"{action!r} is not an action: use Action('fold'), 'call' or 'raise'")
        if seat is None:
            raise IllegalActionError(f"the hand is already over after {self.notation!r}")
        if action.kind == "call":
            return CALL
        if action.kind == "fold":
            if self.bets[seat] >= self.highest and not self.rules.free_fold:
                raise IllegalActionError("cannot fold when a check is free")
            return FOLD
        if reason := self._why_no_raise(seat):
            raise IllegalActionError(f"cannot raise: {reason}")
        least, most = usual = self._raise_sizes(seat)
        to = least if action.to is None else _whole_chips(action.to)
        if self.rules.any_raise_size:
            least, most = self.highest + 1, self.bets[seat] + self.behind[seat]
        if not least <= to <= most:
            allowed = f"to {least}" if least == most else f"to between {least} and {most}"
            raise IllegalActionError(f"cannot raise to {to}: a raise here is {allowed}")
        return RAISE if self.rules.structure == "limit" and to == usual[0] else Action("raise", to)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("betting cannot be changed; use after(action)")

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Betting)
            and (self.notation, self.actor, self.spent) == (other.notation, other.actor, other.spent)
            and self.rules == other.rules
            and all(ours.seat == theirs.seat for ours, theirs in zip(self.moves, other.moves, strict=True))
        )

    def __hash__(self) -> int:
        return hash(self.notation)

    def __repr__(self) -> str:
        return f"<Betting {self.notation!r}, {'over' if self.actor is None else f'seat {self.actor} to act'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.rules, [(move.seat, move.action) for move in self.moves], self.actor)


_set = object.__setattr__


def _replay(rules: Rules, moves: Iterable[tuple[int, Action]], actor: int | None) -> Betting:
    state = Betting.start(rules)
    for seat, action in moves:
        state = (state if state.actor == seat else state.opened_by(seat)).after(action)
    return state if actor is None or state.actor == actor else state.opened_by(actor)


def _whole_chips(amount: Any) -> int:
    try:
        return int(amount) if isinstance(amount, float) and amount.is_integer() else operator.index(amount)
    except TypeError:
        raise IllegalActionError(f"cannot raise to {amount!r}: amounts are whole chips") from None


class _Draft(Betting):
    """The next state while it is worked out. `finish` turns it into an immutable `Betting`."""

    __slots__ = ()
    __setattr__ = object.__setattr__  # type: ignore[assignment]
    __delattr__ = object.__delattr__

    @classmethod
    def posting(cls, rules: Rules) -> _Draft:
        draft, seats = cls(), rules.seats
        stacks = rules.stacks or (UNLIMITED,) * seats
        if rules.hand_cap is not None:
            stacks = tuple(min(stack, rules.hand_cap) for stack in stacks)
        left = stacks
        for posts in (rules.antes, rules.dead):
            if posts:
                left = tuple([max(chips - post, 0) for chips, post in zip(left, posts, strict=True)])
        draft.rules, draft.round, draft.notation, draft.last = rules, 0, "", None
        draft.folded = (False,) * seats
        draft.bets = tuple(map(min, rules.blinds, left))
        draft.behind = tuple(map(operator.sub, left, draft.bets))
        draft.spent = tuple(map(operator.sub, stacks, draft.behind))
        draft.highest = max(*draft.bets, rules.least_call)
        draft.open_round(rules.first_to_act[0])
        return draft

    @classmethod
    def copying(cls, state: Betting) -> _Draft:
        draft = cls()
        draft.rules, draft.round, draft.notation = state.rules, state.round, state.notation
        draft.bets, draft.spent, draft.behind = state.bets, state.spent, state.behind
        draft.folded, draft.highest, draft.raises = state.folded, state.highest, state.raises
        draft.last, draft._waiting, draft._acted = state.last, state._waiting, state._acted
        draft._largest_raise, draft._short_raises = state._largest_raise, state._short_raises
        return draft

    def finish(self) -> Betting:
        self._successors, self._legal, self._moves = {}, None, None
        self.__class__ = Betting  # type: ignore[assignment]
        _count_state()
        return self

    def play(self, before: Betting, action: Action) -> _Draft:
        seat = before.actor
        assert seat is not None
        self._waiting &= ~(1 << seat)
        if action is FOLD:
            paid = 0
            self.folded = _with(self.folded, seat, True)
            self.notation += "f"
        elif action is CALL:
            paid = self.put_in(seat, before.to_call)
            self.notation += "c"
        else:
            to = action.to or before._raise_sizes(seat)[0]
            paid = self.put_in(seat, to - self.bets[seat])
            self.count_raise(seat, to)
            self.notation += "r" if action.to is None else f"r{self.spent[seat] - forced_dead(self.rules, seat)}"
        self._acted |= 1 << seat
        self.last = Move(before, seat, action, paid)
        if action is FOLD and self.folded.count(False) == 1:
            self.actor, self._waiting = None, 0
        elif self._waiting:
            self.pass_turn(seat + 1)
        else:
            self.close_round(seat)
        return self

    def put_in(self, seat: int, chips: int) -> int:
        if chips:
            self.bets = _with(self.bets, seat, self.bets[seat] + chips)
            self.spent = _with(self.spent, seat, self.spent[seat] + chips)
            self.behind = _with(self.behind, seat, self.behind[seat] - chips)
        return chips

    def count_raise(self, seat: int, to: int) -> None:
        increase = to - self.highest
        if increase >= self._largest_raise:
            self._largest_raise, self._acted = increase, 0
        self._short_raises = 0 if self.behind[seat] else self._short_raises + increase
        if self._short_raises >= self._largest_raise:
            self._short_raises = 0
        self.highest, self.raises = to, self.raises + 1
        self._waiting = self.seats_with_chips() & ~(1 << seat)

    def seats_with_chips(self) -> int:
        seats, folded = 0, self.folded
        for seat, chips in enumerate(self.behind):
            if chips and not folded[seat]:
                seats |= 1 << seat
        return seats

    def pass_turn(self, first: int) -> None:
        """Give the turn to the first waiting seat from `first` onwards, round the table."""
        waiting = (self._waiting >> first << first) or self._waiting
        self.actor = (waiting & -waiting).bit_length() - 1

    def open_round(self, first: int) -> None:
        self.raises = self._acted = self._largest_raise = self._short_raises = 0
        self._waiting = self.seats_with_chips()
        if self.highest:  # a blind that already covers everyone else has nothing left to decide
            reach = list(map(operator.add, self.bets, self.behind))
            top, second = reach.index(max(reach)), sorted(reach)[-2]
            if self.bets[top] >= second:
                self._waiting &= ~(1 << top)
        elif self._waiting.bit_count() < 2:
            self._waiting = 0
        if self._waiting:
            self.pass_turn(first)
        else:
            self.close_round(first)

    def close_round(self, closer: int) -> None:
        rules = self.rules
        if self.round == len(rules.bet_sizes) - 1:
            self.actor = None
            return
        self.round, self.notation = self.round + 1, self.notation + "/"
        self.bets, self.highest = (0,) * len(self.bets), 0
        self.open_round(closer + 1 if rules.turn_order == "continuing" else rules.first_to_act[self.round])


def forced_dead(rules: Rules, seat: int) -> int:
    """The ante and dead blind that `seat` owes. They do not count towards a call."""
    return (rules.antes[seat] if rules.antes else 0) + (rules.dead[seat] if rules.dead else 0)


def _with(values: tuple[Any, ...], index: int, value: object) -> tuple[Any, ...]:
    changed = list(values)
    changed[index] = value
    return tuple(changed)


_states_made = 0


def _count_state() -> None:
    global _states_made
    _states_made += 1
    if _states_made >= _REMEMBERED_STATES:
        _states_made = 0
        Betting._starts.clear()
