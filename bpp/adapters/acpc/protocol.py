"""The lines that a dealer and a player exchange, and the socket that carries them."""

import re
import socket
from contextlib import suppress
from itertools import pairwise
from time import monotonic

from bpp.adapters.guest import seat_view
from bpp.base.errors import BppError, CardError, IllegalActionError, NotationError, RulesError, UnsupportedError
from bpp.cards.notation import CARD_BY_NAME, Cards, format_cards
from bpp.game.actions import CALL, FOLD, RAISE, Action
from bpp.game.betting import Betting
from bpp.game.notation import earlier_streets, parse_betting
from bpp.game.rules import Rules
from bpp.game.view import View

VERSION = "VERSION:2.0.0"
MAX_LINE_BYTES = 65_536  # the stock dealer stops at 4,096

_ACTIONS_IN_A_ROUND = 64  # all that the dealer has room for
_MOVE = re.compile(r"[fc]|r[0-9]{0,18}")
_PLAIN = {"f": FOLD, "c": CALL, "r": RAISE}
_STATE = re.compile(r"MATCHSTATE:([0-9]{1,9}):([0-9]{1,18}):([fcr0-9/]*):([0-9A-Za-z|/]*)")


class ProtocolError(BppError):
    """The other end cannot be reached, went away, or sent what the protocol or the game does not allow."""


class Lines:
    """Whole lines over a socket, however the packets split or join them. Comments and blank lines are skipped."""

    def __init__(self, connection: socket.socket) -> None:
        # The lines are tiny, and each waits for an answer: holding one back to fill a packet costs 40 ms.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = connection
        self._unread = b""

    def send(self, *lines: str, timeout: float | None = None) -> None:
        """Raises `TimeoutError`. If the other end has gone, the next `receive` tells."""
        self._wait_at_most(timeout)
        try:
            self._socket.sendall("".join([f"{line}\r\n" for line in lines]).encode("ascii"))
        except OSError as error:
            if isinstance(error, TimeoutError):
                raise

    def receive(self, deadline: float | None = None) -> str | None:
        """The next line, or None once the other end has closed. Raises `TimeoutError` at a `monotonic` deadline."""
        while True:
            while b"\n" not in self._unread:
                if len(self._unread) > MAX_LINE_BYTES:
                    raise ProtocolError(f"a line is longer than the limit of {MAX_LINE_BYTES:,} bytes")
                if not self._read_more(deadline):
                    if not self._unread:
                        return None
                    self._unread += b"\n"
            raw, _, self._unread = self._unread.partition(b"\n")
            line = raw.decode("ascii", errors="replace").strip()
            if line and line[0] not in "#;":
                return line

    def _read_more(self, deadline: float | None) -> bool:
        self._wait_at_most(None if deadline is None else deadline - monotonic())
        try:
            packet = self._socket.recv(MAX_LINE_BYTES)
        except TimeoutError:
            raise
        except OSError:  # a reset or a lost route ends the conversation just as a close does
            return False
        self._unread += packet
        return bool(packet)

    def _wait_at_most(self, seconds: float | None) -> None:
        if seconds is not None and seconds <= 0:
            raise TimeoutError
        if seconds != self._socket.gettimeout():
            self._socket.settimeout(seconds)

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()


def quoted(line: str, longest: int = 160) -> str:
    """Text from the other end, fit for an error message."""
    return repr(line if len(line) <= longest else f"{line[:longest]}...")


def continued(earlier: Betting, betting: str) -> Betting:
    """`parse_betting`, but quick when `betting` goes on from `earlier`."""
    state = earlier
    if betting.startswith(state.notation):
        try:
            for move in _MOVE.findall(betting, len(state.notation)):
                action = _PLAIN.get(move) or Action("raise", int(move[1:]) - earlier_streets(state))
                state = state.after(action, remember=state.rules.structure == "limit")  # few sized lines recur
        except IllegalActionError:
            pass  # the full replay explains it
    return state if state.notation == betting else parse_betting(state.rules, betting)


class StateReader:
    """Reads a dealer's lines. Most differ from the last by one action, so it keeps what it can."""

    def __init__(self, rules: Rules) -> None:
        self._state = Betting.start(rules)
        self._cards: tuple[str, str] | None = None  # the position and the cards that `_view` was checked with
        self._view: View | None = None

    def read(self, line: str) -> tuple[int, View]:
        """The number of the hand, and the player's view."""
        match, rules = _STATE.fullmatch(line), self._state.rules
        try:
            if match is None:
                raise NotationError("expected MATCHSTATE:position:hand:betting:cards")
            return int(match[2]), self._view_of(match[1], match[3], match[4])
        except (NotationError, CardError) as error:
            raise ProtocolError(f"the dealer sent a garbled line, {quoted(line)}: {error}") from None
        except BppError as error:
            raise ProtocolError(
                f"the dealer sent {quoted(line)}, which is impossible in {rules.seats}-player {rules.structure} "
                f"hold'em: {error}. Give the dealer's own .game file with --game"
            ) from None

    def _view_of(self, position: str, betting: str, cards: str) -> View:
        last, seats = self._view, self._state.rules.seats
        private, _, public = cards.partition("/")
        if (found := private.count("|") + 1) != seats:
            raise RulesError(f"it has cards for {found} seat{'s' * (found > 1)}")
        self._state = state = continued(self._state, betting)
        if last and (position, cards) == self._cards and last.state.round == state.round and not state.is_showdown:
            return View(state, last.seat, last.hole, last.board, last.players)
        holes = [_cards(text) for text in private.split("|")]
        view = _checked_view(state, int(position), holes, _cards(public.replace("/", "")))
        self._view, self._cards = view, (position, cards)
        return view


def _cards(text: str) -> Cards:
    try:
        return tuple([CARD_BY_NAME[text[start : start + 2]] for start in range(0, len(text), 2)])
    except KeyError as error:
        raise NotationError(f"{error} is not a card") from None


def _checked_view(state: Betting, seat: int, holes: list[Cards], board: Cards) -> View:
    rules = state.rules
    if seat >= rules.seats:
        raise RulesError(f"there is no position {seat}")
    view = seat_view(state, seat, holes[seat], board, holes=holes)
    (view if view.board == board else view._replace(board=board)).checked()
    if view.shown and any(len(holes[other]) != rules.hole_cards for other in state.live):
        raise RulesError("this betting ends in a showdown, yet not every hand is shown")
    return view


def format_state(number: int, view: View) -> str:
    """The line that tells a player of `view`."""
    rules, holes = view.rules, [*(view.shown or [()] * view.rules.seats)]
    holes[view.seat] = view.hole
    dealt = rules.board_by_round[: view.round + 1]
    streets = [format_cards(view.board[start:end]) for start, end in pairwise(dealt)]
    cards = "/".join(["|".join(map(format_cards, holes)), *streets])
    return f"MATCHSTATE:{view.seat}:{number}:{view.betting}:{cards}"


def format_action(state: Betting, action: Action) -> str:
    """`f`, `c` or `r`. Outside limit a raise has its total for the whole hand."""
    return action.kind[0] if action.to is None else f"r{action.to + earlier_streets(state)}"


def round_is_full(state: Betting) -> bool:
    """Whether the dealer refuses another raise, because it could not record the answers to it."""
    if state.rules.seats * (state.raises + 2) <= _ACTIONS_IN_A_ROUND:
        return False
    return sum(move.before.round == state.round for move in state.moves) + state.rules.seats > _ACTIONS_IN_A_ROUND


def require_holdem(rules: Rules) -> None:
    """Refuse a game that no `.game` file of hold'em describes."""
    if not rules.is_holdem or rules.structure == "pot-limit":
        raise UnsupportedError("the ACPC protocol carries limit and no-limit hold'em only")
    if any(rules.antes) or any(rules.dead) or rules.turn_order != "fixed" or rules.free_fold or rules.hand_cap:
        raise UnsupportedError("an ACPC game has no antes, no free folds, no cap on a hand and a fixed turn order")
    deep = [seat for seat, stack in enumerate(rules.stacks) if stack > max(rules.blinds)]
    if len(deep) == 1 and rules.blinds[deep[0]] == max(rules.blinds):  # the dealer gives it a turn with no choice
        raise UnsupportedError("the big blind alone puts every other player all in: give them larger stacks")
