import numpy as np
import pytest
from scipy import stats

from bnqa.stats import holm, mean_score, paired_difference


def test_independent_answers_get_about_the_exact_binomial_interval():
    estimate = mean_score([1] * 60 + [0] * 140)
    exact = stats.binomtest(60, 200).proportion_ci()
    assert (estimate.low, estimate.high) == pytest.approx(exact, abs=0.001)


def test_a_perfect_score_keeps_its_uncertainty():
    estimate = mean_score([1] * 20)
    assert (estimate.low, estimate.high) == pytest.approx((0.832, 1), abs=0.001)


def test_interval_covers_the_truth_when_questions_share_a_passage():
    random = np.random.default_rng(0)
    clusters = np.repeat(np.arange(40), 5)
    estimates = [
        mean_score(random.random(200) < random.beta(0.6, 0.4, 40)[clusters], clusters) for _ in range(400)
    ]
    assert np.mean([estimate.low <= 0.6 <= estimate.high for estimate in estimates]) >= 0.93


def test_without_clusters_it_is_the_paired_t_test():
    first, second = np.random.default_rng(0).random((2, 50))
    ours, theirs = paired_difference(first, second), stats.ttest_rel(first, second)
    assert (ours.p, ours.low, ours.high) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))


def test_equal_systems_do_not_differ():
    assert paired_difference([1, 0, 1], [1, 0, 1]).p == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
