import random

import pytest
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest
from scipy.stats import ttest_rel

from bnqa.errors import BnqaError
from bnqa.params.comparison import Scoring
from bnqa.stats import holm
from bnqa.translation.comparison import compare, summary
from bnqa.translation.metrics import Texts

WORDS = "নদী সেতু নৌকা রাত বৃষ্টি বাজার পথ গাছ মাঠ ঘর আলো মেঘ".split()  # noqa: SIM905


def corpus(size=60, seed=1, **error_rates):
    draw = random.Random(seed)
    references = [draw.choices(WORDS, k=draw.randint(3, 15)) for _ in range(size)]
    translations = {
        name: [
            " ".join(draw.choice(WORDS) if draw.random() < rate else w for w in line) for line in references
        ]
        for name, rate in error_rates.items()
    }
    return Texts([f"Line {number}." for number in range(size)], list(map(" ".join, references)), translations)


def report(texts, **settings):
    return compare({"set": texts}, Scoring(**settings), "bn", 12345)["set"].report


@pytest.fixture(scope="module")
def texts():
    return corpus(good=0.2, close=0.22, fair=0.27, poor=0.6)


@pytest.fixture(scope="module")
def result(texts):
    return report(texts)


def test_scores_intervals_and_p_values_are_sacrebleus(texts, result, monkeypatch):
    monkeypatch.delenv("SACREBLEU_SEED", raising=False)
    references = [texts.references]
    metrics = {"BLEU": BLEU(references=references), "chrF2++": CHRF(word_order=2, references=references)}
    _, expected = PairedTest(list(texts.translations.items()), metrics, None, test_type="bs")()
    for ours, theirs in {"bleu": "BLEU", "chrf": "chrF2++"}.items():
        for scores, their in zip(result["systems"].values(), expected[theirs], strict=True):
            assert scores[ours] == pytest.approx(their.score, abs=1e-4)
            assert (scores[f"{ours}_high"] - scores[f"{ours}_low"]) / 2 == pytest.approx(their.ci, rel=0.02)
        p = [
            pair["bootstrap_p"]
            for pair in result["pairs"]
            if (pair["metric"], pair["first"]) == (ours, "good")
        ]
        assert p == pytest.approx([their.p_value for their in expected[theirs][1:]], rel=1e-3)
        assert min(p) < 0.05 < max(p)


def test_the_signatures_are_the_papers(result):
    assert result["signatures"]["bleu"].startswith("nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:")
    assert result["signatures"]["chrf"].startswith("nrefs:1|case:mixed|eff:yes|nc:6|nw:2|space:no|version:")


@pytest.mark.parametrize(
    ("name", "metric"), [("bleu", BLEU(effective_order=True)), ("chrf", CHRF(word_order=2))]
)
def test_the_t_test_is_scipys_on_sentence_scores(texts, result, name, metric):
    scores = {
        system: [metric.sentence_score(a, [b]).score for a, b in zip(lines, texts.references, strict=True)]
        for system, lines in texts.translations.items()
    }
    pairs = [pair for pair in result["pairs"] if pair["metric"] == name]
    expected = [ttest_rel(scores[pair["first"]], scores[pair["second"]]).pvalue for pair in pairs]
    assert [pair["t_test_p"] for pair in pairs] == pytest.approx(expected, rel=1e-3)
    assert [pair["t_test_p_corrected"] for pair in pairs] == pytest.approx(holm(expected), rel=1e-3)


@pytest.mark.parametrize("test", ["bootstrap", "t-test"])
def test_a_win_needs_the_corrected_p_value(texts, result, test):
    key = f"{test.replace('-', '_')}_p"
    closest = max(result["pairs"][:6], key=lambda pair: pair[key] if pair[key] < 0.05 else 0)
    alpha = (closest[key] + closest[f"{key}_corrected"]) / 2
    pairs = report(texts, metrics=["bleu"], test=test, alpha=alpha)["pairs"]
    assert any(pair[key] < alpha and pair["better"] is None for pair in pairs)
    for pair in pairs:
        leader = pair["first" if pair["difference"] > 0 else "second"]
        assert pair["better"] == (leader if pair[f"{key}_corrected"] < alpha else None)


def test_a_copy_or_a_single_segment_proves_nothing(texts):
    twins = Texts(texts.sources, texts.references, dict.fromkeys("ab", texts.translations["good"]))
    single = Texts(["A."], ["নদী সেতু নৌকা রাত"], {"a": ["নদী সেতু নৌকা রাত"], "b": ["ঘর"]})
    for each in (twins, single):
        assert {(p["bootstrap_p"], p["t_test_p"], p["better"]) for p in report(each)["pairs"]} == {
            (1, 1, None)
        }
    assert report(twins)["differences"] == []


def test_a_difference_of_encoding_is_no_error():
    line = "সে বা{}ি ফিরে ভাত খেল"
    scores = report(Texts(["A."], [line.format("\u09dc")], {"a": [line.format("\u09a1\u09bc")]}))["systems"][
        "a"
    ]
    assert scores["bleu"] == scores["chrf"] == 100
    assert scores["bleu_as_given"] < 50


def test_blank_lines_are_counted_and_line_numbers_kept():
    outputs = {"a": ["নদী", "", "সেতু ঘর", "Road"], "b": ["নদী", " ", "", "পথে"]}
    found = report(Texts(["River", "", "Bridge", "Road"], ["নদী", "", "সেতু ঘর", "পথ"], outputs))
    assert (found["segments"], found["blank_lines"]) == (3, 1)
    assert [(scores["empty"], scores["copied"]) for scores in found["systems"].values()] == [(0, 1), (1, 0)]
    assert [(row["line"], row["metric"]) for row in found["differences"]] == [(3, "chrf"), (4, "chrf")]


def test_sets_scored_together_score_as_alone():
    sets = {"one": corpus(20, 1, a=0.1, b=0.7), "two": corpus(30, 2, a=0.7, b=0.1)}
    together = compare(sets, Scoring(resamples=100), "bn", 12345)
    assert together["two"].report == report(sets["two"], resamples=100)
    assert [figures["systems"]["a"]["chrf_wins"] for figures in summary(together).values()] == [1, 0]


def test_too_few_resamples_for_the_pairs_are_pointed_out(texts, capsys):
    report(texts, metrics=["bleu"], resamples=100)
    assert "Raise resamples to 1200" in capsys.readouterr().err


def test_unequal_counts_and_empty_references_are_refused():
    with pytest.raises(BnqaError, match="source has 2 lines and a has 1"):
        report(Texts(["A", "B"], ["ক", "খ"], {"a": ["ক"]}))
    with pytest.raises(BnqaError, match="every reference is empty"):
        report(Texts(["A"], [""], {"a": ["ক"]}))
