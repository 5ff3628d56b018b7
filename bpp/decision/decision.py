"""A decision, with the numbers that made it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bpp.cards.hand_types import HAND_TYPES
from bpp.game.actions import Action

Beliefs = dict[str, dict[str, float]]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What `explain` returns and `bpp advise` prints. Actions are keyed `fold`, `call` and `raise`."""

    action: Action  # what `act` would return next
    probabilities: dict[str, float]  # averaged over the bluffing mode
    expected_winnings: dict[str, float]  # in big blinds, folding = 0
    p_win: float  # the honest chance, even when bluffing; ties count half
    bluffing: bool
    beliefs: Beliefs  # `opponent_current`, `opponent_final` and `own_final`, each by hand type
    steps: dict[str, Any] = field(default_factory=dict)  # the agent's own working, in plain JSON values

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return vars(self) | {"action": self.action.kind}


def by_hand_type(chances: np.ndarray) -> dict[str, float]:
    return dict(zip(HAND_TYPES, chances.tolist(), strict=True))
