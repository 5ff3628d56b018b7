"""An exponential that the compiler can vectorise, which the one in the C library is not."""

import numpy as np

from bpp.base.jit import kernel_with

_LIMIT, _SHRINK, _HALF, _ONE = map(np.float32, (30, 1 / 256, 0.5, 1))


@kernel_with(fastmath=True, forceinline=True)
def fast_exp(power: np.float32) -> np.float32:
    """Within 0.3% for powers from −10 to 10. Powers beyond ±30 count as ±30."""
    small = min(max(power, -_LIMIT), _LIMIT) * _SHRINK
    result = _ONE + small + _HALF * small * small
    for _ in range(8):
        result *= result
    return result
