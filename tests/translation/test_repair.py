import pytest
from helpers.conversations import recorded

from bnqa.params.conversations import Estimate, Repair
from bnqa.text.normalize import tidy
from bnqa.text.numerals import regrouped
from bnqa.translation import quality
from bnqa.translation.evidence import closest_words, respelt
from bnqa.translation.repair import Candidate, judge, repair


@pytest.fixture
def best(tmp_path, monkeypatch):
    """Repairs one segment with the real checks. Scores are given, so that each rule shows by itself."""

    def of(source, scores, evidence="", unoffered=(), checks=True, **settings):
        monkeypatch.setattr(quality, "score_pairs", lambda _, pairs: [scores[text] for _, text in pairs])
        offered = [text for text in scores if text not in unoffered]
        specs = [
            recorded(tmp_path / f"{number}.parquet", {source: text}) for number, text in enumerate(offered)
        ]
        systems = {f"system{number}": spec for number, spec in enumerate(specs) if number}
        first = Candidate(offered[0], *judge([source], offered[:1], Estimate(checks=checks), "bn")[0])
        chosen = Repair(below=0.5, systems=systems, **settings)
        (found,) = repair([source], [first], specs[0], chosen, Estimate(checks=checks), "bn", [evidence])
        return found.translation, found.origin

    return of


def test_a_sound_translation_is_left_alone(best):
    assert best("the river", {"নদী": 0.6, "নদীটি": 0.9}) == ("নদী", "first")


def test_a_low_score_gets_the_best_unflagged_candidate(best):
    scores = {"পাখি": 0.2, "the wide river": 0.99, "নদী": 0.6, "বিশাল নদী": 0.8}
    assert best("the wide river", scores) == ("বিশাল নদী", "system3")
    assert best("the wide river", scores, checks=False) == ("বিশাল নদী", "system3")
    assert best("the wide river", scores, enabled=False) == ("পাখি", "first")


def test_a_flag_is_repaired_at_any_score_but_not_by_another_flag(best):
    assert best("in 1971", {"১৯৭২ সালে": 0.99, "১৯৭১ সালে": 0.4}) == ("১৯৭১ সালে", "system1")
    assert best("in 1971", {"১৯৭২ সালে": 0.3, "১৯৭৩ সালে": 0.9}) == ("১৯৭২ সালে", "first")


def test_the_evidence_decides_between_near_scores_only(best):
    assert best("May", {"পারে": 0.9, "মে": 0.8}, "তার বন্ধু মে এসেছিল।") == ("মে", "system1")
    assert best("Her friend May", {"তার বন্ধু পারে": 0.9, "তার বন্ধু": 0.6}, "তার বন্ধু মে এসেছিল।")[1] == "first"


def test_a_name_takes_its_storys_spelling(best):
    scores = {"মার্গারিট": 0.9, "মার্গারেট": 0.85}
    assert best("Margaret", scores, "বইটি মার্গারেটের ছিল।", unoffered=["মার্গারেট"]) == ("মার্গারেট", "evidence")


@pytest.mark.parametrize(
    ("answer", "evidence"), [("১৯৭১", "সেটা ১৯৭২ সাল।"), ("তার কন্যা", "তার মেয়ের বই।"), ("", "বই"), ("বই", "")]
)
def test_other_words_and_numbers_are_no_respelling(answer, evidence):
    assert respelt(tidy(answer), tidy(evidence), "bn") is None


def test_closest_words_are_whole_words_without_punctuation():
    evidence = 'Sie wohnte in der "alten Mühle", am Fluss.'
    assert evidence[slice(*closest_words(evidence, "alte Mühle."))] == "alten Mühle"


def test_a_sentence_that_loses_a_clause_is_translated_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(quality, "score_pairs", lambda _, pairs: [0.9] * len(pairs))
    parts = {
        "Yes, the mill opened in 1971,": "Ja, die Mühle öffnete 1971.",
        "and it closed in 1980.": "und sie schloss 1980.",
    }
    source, spec = " ".join(parts), recorded(tmp_path / "parts.parquet", parts)
    first = Candidate("Ja, die Mühle öffnete 1971.", 0.9, ["dropped_content"])
    assert repair([source], [first], spec, Repair(), Estimate(), "de") == [
        Candidate("Ja, die Mühle öffnete 1971, und sie schloss 1980.", 0.9, [], "clauses")
    ]
    assert repair([source], [first], spec, Repair(by_clause=False), Estimate(), "de") == [first]


@pytest.mark.parametrize(
    ("english", "written", "language", "expected"),
    [
        ("It cost $8,000.50, or 7,000.", "$8,000.50, oder 7.000.", "de", "$8.000,50, oder 7.000."),
        ("It weighs 1.500 kg.", "1,500 kg", "de", "1,500 kg"),
        ("1,500 bags of 1.500 kg", "1.500 zu 1,500 kg", "de", "1.500 zu 1,500 kg"),
        ("It cost 8,000.", "8,000 টাকা", "bn", "8,000 টাকা"),
    ],
)
def test_a_copied_numeral_gets_the_languages_own_marks(english, written, language, expected):
    assert regrouped(written, english, language) == expected
