"""The intervals cover known means, even for an experimenter who stops as soon as they do not."""

import numpy as np
import pytest
from scipy import stats

from jaywalk.attribution.noise.bounds import Sample, rate_interval

WEIGHTS, SIZES = np.array([0.5, 0.5, -0.5, -0.5]), np.array([4, 4, 2, 2])


def sample(chances, rounds, rng):
    source = np.tile(np.repeat(np.arange(4), SIZES), rounds)
    number, guess = np.repeat(np.arange(rounds), SIZES.sum()), chances[source]
    return Sample(
        np.tile(SIZES, (rounds, 1)), number, source, 1.0 * (rng.random(len(source)) < chances[source]), guess, 0, 1
    )


def first_rounds(whole, rounds):
    draws = (column[whole.round < rounds] for column in (whole.round, whole.source, whole.value, whole.guess))
    return Sample(whole.counts[:rounds], *draws, 0, 1)


@pytest.mark.parametrize("chances", [[0.5, 0.5, 0.5, 0.5], [1, 1, 0.1, 0.1], [0.9, 0.97, 0.03, 0.3]])
def test_a_bound_seldom_passes_the_truth_in_any_round(chances):
    rng, chances = np.random.default_rng(0), np.array(chances)
    samples = [sample(chances, 12, rng) for _ in range(300)]
    bounds = np.array([[first_rounds(each, n).lower_bound(WEIGHTS, 0.1) for n in range(1, 13)] for each in samples])
    assert (bounds.max(axis=1) > WEIGHTS @ chances).mean() <= 0.1
    assert bounds[:, -1].mean() > WEIGHTS @ chances - 0.4


def test_draws_that_never_vary_leave_room_for_what_they_could_have_missed():
    bound = sample(np.array([1.0, 1, 0, 0]), 5, np.random.default_rng(0)).lower_bound(WEIGHTS, 0.05)
    # Ten draws of one source are all 0 one time in twenty if its mean is 0.26, which takes 0.13 off the sum.
    assert 0.75 < bound < 1 - 0.13


@pytest.mark.parametrize(("events", "trials"), [(0, 8), (8, 8), (11, 40)])
def test_a_rate_interval_is_a_little_wider_than_the_exact_one_for_a_fixed_number_of_trials(events, trials):
    fixed, found = stats.binomtest(events, trials).proportion_ci(), rate_interval(events, trials)
    assert fixed.low - 0.1 < found.low <= fixed.low and fixed.high <= found.high < fixed.high + 0.1
