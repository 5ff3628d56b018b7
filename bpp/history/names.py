"""Finding the player that a user asks for."""

from collections.abc import Collection
from difflib import get_close_matches
from itertools import islice

from bpp.base.errors import UsageError

_LISTED = 8


def find_player(wanted: str, names: Collection[str]) -> str:
    """`wanted` if the logs have that name, or else the one name that differs from it only in case."""
    alike = [wanted] if wanted in names else [name for name in names if name.casefold() == wanted.casefold()]
    if len(alike) != 1:
        raise no_such_player(wanted, names)
    return alike[0]


def no_such_player(wanted: str, names: Collection[str]) -> UsageError:
    """`names` should have the players with most hands first."""
    by_folded = {name.casefold(): name for name in names}
    nearest = get_close_matches(wanted.casefold(), by_folded, n=1)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(map(repr, islice(names, _LISTED)))
    more = f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
    return UsageError(f"there is no player {wanted!r} in these hands.{hint} They have {listed}{more}")
