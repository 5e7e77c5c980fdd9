import numpy as np
import pandas as pd
import pytest
from helpers.simulated_ratings import corpus, coverage
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bnqa.errors import BnqaError
from bnqa.translation.calibration.agreement import correlations, distribution, rater_agreement
from bnqa.translation.calibration.sample import stratified
from bnqa.translation.calibration.scores import language_of
from bnqa.translation.calibration.threshold import FEWEST_KEPT, Ranking, fit_threshold


def rated(scores, good, **columns):
    table = {"score": scores, "rating": np.where(good, 71, 70), "weight": 1.0, "flagged": False}
    return pd.DataFrame({"source": range(len(scores)), **table, **columns})


@pytest.fixture
def noisy():
    random = np.random.default_rng(3)
    x = random.random(80).round(1)
    return x, (x + random.normal(0, 0.6, 80)).round(1), random.integers(1, 5, 80)


@pytest.mark.parametrize(
    ("name", "reference"),
    [("pearson", stats.pearsonr), ("spearman", stats.spearmanr), ("kendall", stats.kendalltau)],
)
def test_correlations_are_scipys_and_a_weight_counts_as_copies(noisy, name, reference):
    x, y, weights = noisy
    plain, expected = correlations(x, y, np.ones(80)), reference(x, y)
    assert plain[name] == pytest.approx(expected.statistic, abs=1e-4)
    assert plain[f"{name}_p"] == pytest.approx(expected.pvalue, rel=0.01)
    weighted = correlations(x, y, weights)
    assert weighted[name] == pytest.approx(
        reference(x.repeat(weights), y.repeat(weights)).statistic, abs=1e-4
    )
    assert weighted[f"{name}_p"] == correlations(x, y, weights * 1000)[f"{name}_p"]


def test_constant_scores_have_no_correlation():
    assert "no variation" in correlations(np.ones(9), range(9), np.ones(9))["reason"]


def test_distribution(noisy):
    x, expected = noisy[1], pd.Series(noisy[1]).describe()
    found = distribution(x, np.ones(80))
    ours = [found[name] for name in ("count", "mean", "std", "min", "q25", "median", "q75", "max")]
    assert ours == pytest.approx(expected.tolist(), abs=1e-4)
    shares = distribution([-0.3, 0.7, 0.71, 1], [1, 2, 3, 4])["percent"]
    assert {name: share for name, share in shares.items() if share} == {
        "0-0.1": 10, "0.6-0.7": 20, "0.7-0.8": 30, "0.9-1": 40
    }  # fmt: skip


def test_alpha_follows_its_definition():
    lists = [[90, 80], [20, 75, 40], [60, 65], [99]]
    values = np.concatenate(lists[:3])
    observed = sum(np.square(np.subtract.outer(each, each)).sum() / (len(each) - 1) for each in lists[:3]) / 7
    by_chance = np.square(np.subtract.outer(values, values)).sum() / (7 * 6)
    found = rater_agreement(pd.Series(lists), pd.Series([1.0] * 4))
    assert found == {"count": 3, "alpha": round(1 - observed / by_chance, 4), "same_verdict": 77.78}


@given(st.lists(st.tuples(st.integers(0, 12), st.booleans(), st.integers(1, 4)), min_size=20, max_size=60))
def test_the_threshold_is_the_lowest_that_reaches_the_target(rows):
    def reaches(threshold):
        kept = [(good, weight) for score, good, weight in rows if score >= threshold]
        return len(kept) >= FEWEST_KEPT and sum(w * (2 * good - 1) for good, w in kept) >= 0

    scores, good, weights = zip(*rows, strict=True)
    expected = min(filter(reaches, scores), default=None)
    assert Ranking.of(rated(scores, good, weight=weights)).threshold(0.5) == expected


def test_flagged_segments_are_never_kept():
    scores = np.arange(100) / 100
    table = rated(scores, (scores >= 0.4) & (scores < 0.9))
    assert "out of reach" in fit_threshold(table, 0.9, 1)["reason"]
    fit = fit_threshold(table.assign(flagged=scores >= 0.9), 0.9, 1)
    assert (fit["threshold"], fit["kept"]) == (0.35, 55)
    assert fit["threshold_low"] < 0.35 < fit["threshold_high"]


def test_too_few_ratings_and_no_need_of_a_threshold_are_said():
    scores = np.linspace(0.3, 1, 60)
    table = rated(scores, scores > 0)
    assert (
        "too few ratings: 49 segments (11 more"
        in fit_threshold(table.assign(flagged=table.index < 11), 0.9, 1)["reason"]
    )
    fit = fit_threshold(table, 0.9, 1)
    assert (fit["threshold_low"], fit["threshold"]) == (0, 0.3)
    assert "met with no threshold" in fit["warning"]
    assert "too few ratings to be sure" in fit_threshold(table, 0.99, 1)["warning"]


def test_held_out_precision_shows_a_threshold_fitted_to_noise():
    random = np.random.default_rng(0)
    fits = [fit_threshold(rated(random.random(100), random.random(100) < 0.75), 0.8, 1) for _ in range(30)]
    fits = [fit for fit in fits if "held_out_precision" in fit]
    assert min(fit["precision"] for fit in fits) >= 80 > np.mean([fit["held_out_precision"] for fit in fits])


def test_weights_undo_the_strata():
    table = corpus("even")
    drawn = stratified(table, 400, 1)
    assert drawn["source"].nunique() == 400
    assert drawn["flagged"].mean() > 2 * table["flagged"].mean()
    assert (
        drawn.groupby("stratum")["weight"].sum().round().to_dict()
        == table["stratum"].value_counts().to_dict()
    )
    assert stratified(table[:30], 400, 1)["weight"].tolist() == [1] * 30


@pytest.mark.parametrize(("shape", "weighted"), [("two humps", True), ("weak, with ties", False)])
def test_the_interval_covers_the_true_threshold(shape, weighted):
    assert coverage(shape, 200, weighted, 60)[0] >= 0.9


def test_language_goes_by_script():
    assert language_of(pd.Series(["WBC কে জিতেছিল?"]), "bn", "f") == "bn"
    assert [language_of(pd.Series(["कौन जीता?"]), likely, "f") for likely in ("bn", "mr")] == ["hi", "mr"]
    with pytest.raises(BnqaError, match="no one script"):
        language_of(pd.Series(["Кто победил?"]), "bn", "f")
