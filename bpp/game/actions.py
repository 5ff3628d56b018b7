"""What a player can do."""

from typing import NamedTuple

KINDS = ("fold", "call", "raise")
KIND_INDEX = {kind: index for index, kind in enumerate(KINDS)}


class Action(NamedTuple):
    """`kind` is `fold`, `call` (or check) or `raise` (or bet).

    `to` is the raiser's total for this street. Without it a raise is the least allowed, as always in limit.
    """

    kind: str
    to: int | None = None

    def __str__(self) -> str:
        return self.kind if self.to is None else f"{self.kind} to {self.to}"


FOLD, CALL, RAISE = Action("fold"), Action("call"), Action("raise")
