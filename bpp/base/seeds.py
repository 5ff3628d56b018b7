"""The seeds that users give."""

import numpy as np

from bpp.base.errors import UsageError


def checked_seed(seed: int | None) -> int:
    """`seed`, or a fresh one in place of None."""
    try:
        return np.random.SeedSequence(seed).entropy  # type: ignore[return-value]
    except (TypeError, ValueError):
        raise UsageError(f"a seed is a whole number from 0 up, not {seed!r}") from None
