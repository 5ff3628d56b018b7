"""An outside ACPC bot as one of our agents."""

import logging
import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Self

from bpp.adapters.acpc.lines import Lines, ProtocolError, quoted
from bpp.adapters.acpc.process import BotProcess, split_command
from bpp.adapters.acpc.protocol import format_state, require_holdem
from bpp.base.errors import AgentError, UsageError
from bpp.game.actions import CALL, FOLD, RAISE, Action
from bpp.game.betting import Betting
from bpp.game.notation import earlier_streets
from bpp.game.rules import Rules
from bpp.game.view import View

DEFAULT_HOST = "127.0.0.1"
DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 86_400

_START_IN_TIMEOUTS = 10  # a bot may have tables to load before it connects
_LAST_WORDS_SECONDS = 0.5
_RAISE = re.compile(r"[rb]([0-9]{0,18})")

_log = logging.getLogger(__name__)


class OutsideBot:
    """Runs `command` and plays dealer to it. It must `observe` every hand, and be closed at the end.

    `{host}`, `{port}`, `{seed}` and `{game}` (a `.game` file) in the command are filled in. Without `{port}`, the
    host and the port are added at the end. The program starts with the first hand. It has `timeout` seconds for
    each reply, and ten times as long to connect.
    """

    def __init__(
        self, command: str, *, seed: int | None = None, host: str = DEFAULT_HOST, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        if not 0 < timeout <= MAX_TIMEOUT:
            raise UsageError(f"the time for a reply must be above 0 and at most {MAX_TIMEOUT:,} s, not {timeout}")
        self.command, self.host, self.timeout = command, host, timeout
        self.mended = 0  # illegal replies, which were changed as the stock dealer changes them
        self._words = split_command(command)
        self._seed = (seed or 0) % 2**31  # it must fit a C int
        self._process: BotProcess | None = None
        self._lines: Lines | None = None
        self._number = 0
        self._told = 0  # how many states of this hand the bot has had

    def check_rules(self, rules: Rules) -> None:
        require_holdem(rules)

    def act(self, view: View) -> Action:
        view.require_turn()
        with self._blaming_the_bot():
            lines = self._lines or self._start(view.rules)
            reply = self._await_reply(lines, self._tell(lines, view))
        action, was_legal = read_action(view.state, reply)
        if not was_legal:
            self.mended += 1
            if self.mended == 1:
                message = "The bot %r answered %s after %r, which is illegal. As a dealer does, bpp plays '%s' instead."
                _log.warning(
                    message + " Later ones are not reported.", self.command, quoted(reply), view.betting, action
                )
        return action

    def observe(self, view: View) -> None:
        with self._blaming_the_bot():
            self._tell(self._lines or self._start(view.rules), view)
        self._number, self._told = self._number + 1, 0

    def close(self) -> None:
        """End the match. The bot has `timeout` seconds to save its work and leave."""
        self._stop(self.timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _start(self, rules: Rules) -> Lines:
        require_holdem(rules)
        self._process = BotProcess()
        weakref.finalize(self, self._process.stop, 0)
        seconds = _START_IN_TIMEOUTS * self.timeout
        self._lines = lines = self._process.start(self._words, rules, self._seed, self.host, seconds)
        greeting = self._receive(lines, monotonic() + self.timeout)
        if not greeting.startswith("VERSION:2."):
            raise ProtocolError(f"began with {quoted(greeting)}, not with VERSION:2.0.0")
        return lines

    def _stop(self, seconds: float) -> None:
        process, self._process, self._lines = self._process, None, None
        self._number = self._told = 0
        if process is not None:
            process.stop(seconds)

    def _tell(self, lines: Lines, view: View) -> str:
        """Send every state that the bot has not had, up to `view`, and return the last."""
        moves = view.state.moves
        if self._told > len(moves):
            raise UsageError("an outside bot must observe the end of each hand before it plays the next")
        views = [*(view.at(move.before) for move in moves[self._told :]), view]
        states = [format_state(self._number, each) for each in views]
        lines.send(*states, timeout=self.timeout)
        self._told = len(moves) + 1
        return states[-1]

    def _await_reply(self, lines: Lines, state: str) -> str:
        """The action in the reply to `state`. Like the dealer, this discards any other line."""
        deadline, line = monotonic() + self.timeout, ""
        try:
            while not (line := self._receive(lines, deadline)).startswith(f"{state}:"):
                pass
        except TimeoutError:
            instead = line and f" (it sent {quoted(line)}; a reply repeats the state and adds :action)"
            raise ProtocolError(f"did not answer {state} within {self.timeout:g} s{instead}") from None
        return line[len(state) + 1 :]

    def _receive(self, lines: Lines, deadline: float) -> str:
        try:
            line = lines.receive(deadline)
        except ProtocolError as error:
            raise ProtocolError(f"broke the protocol: {error}") from None
        if line is None:
            assert self._process is not None
            self._process.wait(_LAST_WORDS_SECONDS)
            raise ProtocolError(f"closed the connection in hand {self._number}")
        return line

    @contextmanager
    def _blaming_the_bot(self) -> Iterator[None]:
        try:
            yield
        except (ProtocolError, TimeoutError) as error:
            fault = str(error) if isinstance(error, ProtocolError) else f"did not respond within {self.timeout:g} s"
            last_words = self._process.last_words() if self._process else ""
            self._stop(0)
            raise AgentError(f"the bot {self.command!r} {fault}{last_words}") from None


def read_action(state: Betting, reply: str) -> tuple[Action, bool]:
    """What the stock dealer plays for this reply, and whether the reply was legal as it stood."""
    reply = reply.partition(":")[0].strip().lower()
    if reply == "f" and FOLD in state.legal_actions:
        return FOLD, True
    match, sizes = _RAISE.fullmatch(reply), state.raise_range
    if match and sizes and state.rules.structure == "limit":
        return RAISE, True
    if match and sizes and match[1]:
        wanted = int(match[1]) - earlier_streets(state)
        to = min(max(wanted, sizes[0]), sizes[1])
        return Action("raise", to), to == wanted
    return CALL, reply in ("c", "k")
