import numpy as np
from scipy import stats

from bpp.base.draws import new_stream, spread_draws, uniform


def test_first_draws_from_neighbouring_seeds_are_uniform_and_unrelated():
    draws = np.array([uniform(new_stream(seed)) for seed in range(5000)])
    assert stats.kstest(draws, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 0.05


def test_spread_draws_are_within_one_of_their_share_and_in_no_order():
    weights, drawn = np.array([0, 3, 0, 0.5, 6.5, 0]), np.empty(999, np.int64)
    spread_draws(new_stream(1), weights, drawn)
    assert np.abs(np.bincount(drawn, minlength=6) - 99.9 * weights).max() < 1
    assert abs(np.corrcoef(drawn, np.arange(999))[0, 1]) < 0.1
