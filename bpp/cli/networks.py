"""What the `network` commands share: choosing a network, and drawing it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

if TYPE_CHECKING:
    from bpp.belief.network import Network

Round = Annotated[
    str, Argument(metavar="ROUND", help="preflop, flop, turn or river; in stud, second-street to fifth-street.")
]


def chosen_network(round_name: str | int, game: str, opponent: Path | None) -> "Network":
    if opponent is None:
        from bpp.belief.store import load_network

        return load_network(round_name, game)
    from bpp.opponents.profile import load_profile

    return load_profile(opponent).network(round_name, game)
