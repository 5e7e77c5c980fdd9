import pandas as pd
import pytest
from helpers.simulated_readers import simulated_answers

from bnqa.long_context.position_views import curves, summary
from bnqa.long_context.positions import position_effect, position_metrics, scored
from bnqa.params.profiles import flatten

U_CURVE = {1: 0.7, 3: 0.5, 5: 0.4, 7: 0.45, 10: 0.6}


def metrics_of(answers, **columns):
    usual = {"hard": False, "language": "bn", "finish": "stop", "unasked": 0, "signature": "test"}
    whole = answers.drop(columns="em").assign(answers=[["ঢাকা"]] * len(answers), **usual | columns)
    return position_metrics(scored(whole), "em")


def test_a_planted_curve_is_recovered():
    result = metrics_of(simulated_answers(U_CURVE, seed=1, passages=500))
    for position, accuracy in U_CURVE.items():
        cell = result["documents_10"][f"position_{position}"]
        assert cell["em"] == pytest.approx(100 * accuracy, abs=5)  # About three standard errors.
        assert 5 < cell["em_high"] - cell["em_low"] < 9
    dip = result["documents_10"]["effect"]["first_minus_middle"]
    assert dip["difference_low"] < 30 < dip["difference_high"] and dip["p"] < 0.001
    assert result["effect"]["shape"] == "lost_in_the_middle"


@pytest.mark.parametrize(
    ("curve", "shape"),
    [
        ({1: 0.7, 5: 0.5, 10: 0.3}, "primacy"),
        ({1: 0.3, 5: 0.3, 10: 0.7}, "recency"),
        ({1: 0.3, 5: 0.7, 10: 0.3}, "best_in_the_middle"),
        ({1: 0.7, 10: 0.3}, "primacy"),
        ({1: 0.7}, "untested"),
    ],
)
def test_other_shapes_are_named(curve, shape):
    assert position_effect(simulated_answers(curve, seed=1, passages=200), "em")["shape"] == shape


def test_a_reader_with_no_curve_is_called_flat_about_95_percent_of_the_time():
    runs = [simulated_answers({1: 0.5, 5: 0.5, 10: 0.5}, seed) for seed in range(300)]
    flat = sum(position_effect(run, "em")["shape"] == "flat" for run in runs) / len(runs)
    assert 0.92 <= flat <= 0.985
    unclustered = [position_effect(run.assign(passage_id=run["item"]), "em")["shape"] for run in runs[:100]]
    assert unclustered.count("flat") < 88


@pytest.mark.parametrize(
    ("reply", "finish", "references", "expected"),
    [
        ("উত্তর: ঢাকা।", "stop", ["খুলনা", "ঢাকা"], {"em", "f1", "inflected", "contains"}),
        ("ঢাকায়", "stop", ["ঢাকা"], {"inflected", "contains"}),
        ("রাজধানী হলো ঢাকা এবং", "length", ["ঢাকা"], {"f1", "contains", "cut_off"}),
        ("নাম", "stop", ["না"], set()),
        ("Dhaka", "stop", ["ঢাকা"], {"english"}),
        ("NASA", "stop", ["NASA"], {"em", "f1", "inflected", "contains"}),
        ("1971", "stop", ["১৯৭১"], {"em", "f1", "inflected", "contains"}),
        ("", "stop", ["ঢাকা"], {"empty"}),
        ("", "filtered", ["ঢাকা"], {"filtered"}),
    ],
)
def test_each_reply_is_scored_and_its_oddities_marked(reply, finish, references, expected):
    answers = pd.DataFrame([{"reply": reply, "finish": finish, "answers": references, "language": "bn"}])
    marks = scored(answers).drop(columns=answers.columns).iloc[0]
    assert {name for name, value in marks.items() if value} == expected


def test_the_hard_subset_is_scored_apart():
    answers = simulated_answers(U_CURVE, seed=1)
    hard = answers["passage_id"] < 20
    result = metrics_of(answers.assign(reply=hard.map({True: "", False: "ঢাকা"})), hard=hard)
    assert result["hard"]["passages"] == 20
    assert result["hard"]["documents_10"]["position_1"]["em"] == 0
    assert result["documents_10"]["position_1"]["em"] == round(100 * (1 - hard.mean()), 2)
    assert summary(result)["hard"] == {"questions": hard.sum() / 5, "em": 0, "f1": 0, "shape": "flat", "p": 1}


def test_the_summary_is_short_and_the_curves_carry_the_intervals():
    result = metrics_of(simulated_answers(U_CURVE, seed=1))
    cell = result["documents_10"]["position_5"]
    assert len(flatten(summary(result))) < 25
    assert summary(result)["documents_10"]["position_5"] == {"em": cell["em"], "f1": cell["f1"]}
    point = {
        "series": "10 documents",
        "x": 5,
        "y": cell["em"],
        "low": cell["em_low"],
        "high": cell["em_high"],
    }
    assert curves(result)[2] == point
