"""Telling whether two hands are the same hand."""

from hashlib import blake2b

from bpp.game.hand import Hand

_DIGITS = b"0123456789"


def hand_key(hand: Hand) -> int:
    """A number below 2**64 that is the same for one hand in any file or format, and in every release of bpp.

    It comes from the match, the hand's number, the players by seat, the betting and the cards. A site's hole cards
    are left out, since each player's history of one hand shows other ones.
    """
    info, state = hand.info, hand.state
    pot = sum(state.spent)
    names = "\0".join((info.get("match", ""), hand.id, *hand.players, str(float(pot * hand.unit))))
    cards = hand.board if "site" in info and hand.id else sum(hand.holes, hand.board)
    data = b"\1".join(
        (
            names.encode("utf-8", "replace"),
            state.notation.encode().translate(None, _DIGITS),
            bytes(sum(hand.upcards, cards)),
        )
    )
    return int.from_bytes(blake2b(data, digest_size=8).digest())
