"""The protocol of the Annual Computer Poker Competition, version 2.0.0, from both ends."""

from bpp.adapters.acpc.client import AcpcClient
from bpp.adapters.acpc.outside import OutsideBot

__all__ = ["AcpcClient", "OutsideBot"]
