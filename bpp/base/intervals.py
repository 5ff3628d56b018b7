"""95% intervals, by Student's t."""

import math


def t95(freedom: float) -> float:
    """The half-width of the interval, in standard errors."""
    from scipy.special import stdtrit

    return float(stdtrit(min(max(freedom, 1), 1e9), 0.975))


def ci95_of_mean(count: int, total: float, squares: float) -> float:
    """The half-width around the mean of two or more samples, from their sum and the sum of their squares."""
    variance = max(squares * count - total**2, 0) / (count * (count - 1))
    return t95(count - 1) * math.sqrt(variance / count)
