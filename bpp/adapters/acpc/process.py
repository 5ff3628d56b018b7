"""Starting an outside bot's program, and making sure that it ends."""

import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from bpp.adapters.acpc.lines import Lines, ProtocolError, quoted
from bpp.base.errors import AgentError
from bpp.game.gamedef import format_gamedef
from bpp.game.rules import Rules

_POLL_SECONDS = 0.05
_TAIL_BYTES = 2000


def split_command(command: str) -> list[str]:
    """The words of `command`, with places for the host and the port. No shell ever sees them."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise AgentError(f"cannot read the bot's command {command!r}: {str(error).lower()}") from None
    if not words:
        raise AgentError("an outside bot needs the command that starts it, as in 'acpc:./bot.sh'")
    words[0] = os.path.expanduser(words[0])  # noqa: PTH111 (a Path would drop the ./ of ./bot.sh)
    if shutil.which(words[0]) is None:
        cause = "it is not executable" if Path(words[0]).exists() else "there is no such program"
        hint = f" (write ./{words[0]})" if shutil.which(f"./{words[0]}") else ""
        raise AgentError(f"cannot start the bot {words[0]!r}: {'it is not on the PATH' + hint if hint else cause}")
    return words if "{port}" in command else [*words, "{host}", "{port}"]


class BotProcess:
    """A running bot and the connection to it. Its output goes to a scratch file, which only errors quote."""

    def __init__(self) -> None:
        self._scratch = TemporaryDirectory(prefix="bpp-bot-", ignore_cleanup_errors=True)
        self._output = Path(self._scratch.name, "output")
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: Lines | None = None

    def start(self, words: list[str], rules: Rules, seed: int, host: str, seconds: float) -> Lines:
        """Run the command, and wait for it to connect."""
        game = Path(self._scratch.name, "match.game")
        game.write_text(format_gamedef(rules), encoding="ascii")
        with _listen(host) as server:
            reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            for name, value in {"host": reachable, "port": server.getsockname()[1], "seed": seed, "game": game}.items():
                words = [word.replace(f"{{{name}}}", str(value)) for word in words]
            try:
                with self._output.open("wb") as output:
                    # In a session of its own, so that what a wrapper script starts can be ended with it.
                    self._process = subprocess.Popen(
                        words, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
                    )
            except OSError as error:
                raise ProtocolError(f"could not be started: {error.strerror or error}") from None
            self._lines = Lines(_accept(server, self._process, seconds))
        return self._lines

    def last_words(self) -> str:
        """The end of an error message: the last line that the bot printed, if any."""
        with suppress(OSError), self._output.open("rb") as output:
            output.seek(max(self._output.stat().st_size - _TAIL_BYTES, 0))
            if lines := output.read(_TAIL_BYTES).decode("utf-8", errors="replace").strip().splitlines():
                return f". Its last output was {quoted(lines[-1], longest=500)}"
        return ""

    def wait(self, seconds: float) -> None:
        if self._process is not None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(seconds)

    def stop(self, seconds: float) -> None:
        """End the match as a dealer does, by closing. A bot that has not left after `seconds` is killed."""
        try:
            if self._lines is not None:
                self._lines.close()
            self.wait(seconds)
        finally:
            if self._process is not None:
                if sys.platform != "win32":
                    with suppress(OSError):
                        os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
                self._process.wait()
            self._process = self._lines = None
            self._scratch.cleanup()


def _listen(host: str) -> socket.socket:
    try:
        return socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise ProtocolError(f"has no dealer, for {host!r} is not an address of this machine ({error})") from None


def _accept(server: socket.socket, process: subprocess.Popen[bytes], seconds: float) -> socket.socket:
    server.settimeout(_POLL_SECONDS)
    deadline = monotonic() + seconds
    while monotonic() < deadline:
        status = process.poll()
        with suppress(TimeoutError):
            return server.accept()[0]
        if status is not None and not _left_children(process):
            raise ProtocolError(f"exited with status {status} before it connected")
    raise ProtocolError(f"did not connect within {seconds:g} s")


def _left_children(process: subprocess.Popen[bytes]) -> bool:
    """Whether a script that ended well has put the real bot in the background."""
    if process.returncode or sys.platform == "win32":
        return not process.returncode
    try:
        os.killpg(process.pid, 0)
    except OSError:
        return False
    return True
