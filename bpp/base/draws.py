"""Random draws inside kernels: SplitMix64, whose whole state is one number that the caller owns."""

import numpy as np

from bpp.base.jit import kernel

_STEP, _FIRST_MIX, _SECOND_MIX = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


@kernel
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST_MIX
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND_MIX
    return bits ^ bits >> np.uint64(31)


@kernel
def new_stream(seed: int) -> np.ndarray:
    """The state of a generator. Neighbouring seeds give unrelated streams."""
    stream = np.empty(1, np.uint64)
    stream[0] = _scramble(np.uint64(seed))
    return stream


@kernel
def uniform(stream: np.ndarray) -> float:
    """A number from 0 up to, but never, 1."""
    stream[0] += _STEP
    return np.int64(_scramble(stream[0]) >> np.uint64(11)) * 2.0**-53


@kernel
def below(stream: np.ndarray, limit: int) -> int:
    """A whole number from 0 up to, but never, `limit`."""
    return int(uniform(stream) * limit)


@kernel
def spread_draws(stream: np.ndarray, weights: np.ndarray, drawn: np.ndarray) -> None:
    """Fill `drawn` with indices in proportion to `weights`, evenly spread over them and then shuffled."""
    step = weights.sum() / len(drawn)
    mark, passed, count = uniform(stream) * step, 0.0, 0
    last = 0
    for index in range(len(weights)):
        passed += weights[index]
        last = index if weights[index] > 0 else last
        while mark < passed and count < len(drawn):
            drawn[count] = index
            mark, count = mark + step, count + 1
    drawn[count:] = last  # rounding can leave one over
    for place in range(len(drawn) - 1, 0, -1):
        other = below(stream, place + 1)
        drawn[place], drawn[other] = drawn[other], drawn[place]
