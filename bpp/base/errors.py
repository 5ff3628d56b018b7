"""The errors that bad input raises. Each message is one line that names the cause and, if it can, the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class BppError(Exception):
    """The base of every error that `bpp` raises on purpose."""


class CardError(BppError, ValueError):
    """A card or range is unreadable or repeated, or there are too few or too many cards."""


class NotationError(BppError, ValueError):
    """Betting that cannot be read at all."""


class IllegalActionError(BppError, ValueError):
    """An action that is understood, but that the rules forbid at that point."""


class RulesError(BppError, ValueError):
    """Rules that make no game, or a situation that the rules cannot reach."""


class UnsupportedError(BppError):
    """A sound request that this agent, format or installation cannot serve."""


class FileError(BppError):
    """A file that cannot be read, understood or written."""


class UsageError(BppError, ValueError):
    """An unknown name, or an argument out of range."""


class AgentError(BppError):
    """An agent could not be built, raised an exception or broke the rules."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """The message for a name that is not among `choices`, with the nearest one if it looks like a typo."""
    names = list(choices)
    by_lower_case = {choice.lower(): choice for choice in names}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1)
    suggestion = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    return f"unknown {kind} {name!r}.{suggestion} Choose from: {', '.join(names)}"
