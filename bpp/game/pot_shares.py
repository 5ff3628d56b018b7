"""Side pots for kernels, which settle imagined showdowns by the thousand. Real hands go through `showdown`."""

import numpy as np

from bpp.base.jit import kernel_with


@kernel_with(inline="always")
def add_nets(stakes: np.ndarray, live: np.ndarray, ranks: np.ndarray, weight: float, nets: np.ndarray) -> None:
    """Add `weight` times each seat's net to `nets`. The lowest rank wins, and ties split exactly."""
    seats, paid = len(ranks), 0.0
    for seat in range(seats):
        nets[seat] -= weight * stakes[seat]
    while True:
        best, winners, level = 1 << 30, 0, 0.0
        for seat in range(seats):
            if live[seat] and stakes[seat] > paid and ranks[seat] <= best:
                if ranks[seat] < best:
                    best, winners, level = ranks[seat], 0, stakes[seat]
                winners, level = winners + 1, min(level, stakes[seat])
        if not winners:
            return
        pot = 0.0
        for seat in range(seats):
            pot += max(min(stakes[seat], level) - paid, 0.0)
        for seat in range(seats):
            if live[seat] and stakes[seat] > paid and ranks[seat] == best:
                nets[seat] += weight * pot / winners
        paid = level
