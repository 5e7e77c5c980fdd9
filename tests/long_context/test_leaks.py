from dataclasses import replace

import pytest

from bnqa.long_context.leaks import Leaks
from bnqa.records import Passage, Question

GOLD = "নীলখারি সেতু ১৯৬২ সালে অমল সেন নির্মাণ করেন। লোহার সাতটি খিলান বন্যার পানি থেকে বাজার রক্ষা করে।"
QUESTION = Question("q", "নীলখারি সেতু কবে হয়?", ("১৯৬২ সালে", "শালমুড়া"), GOLD, "নীলখারি সেতু")


@pytest.mark.parametrize(
    ("text", "leaks"),
    [("1962 সালে বন্যা হয়।", True), ("১৯৬২-র বন্যা।", True), ("শালমুড়ার হাট।", True), ("১৯৬২৫ সালে।", False)],
)
def test_the_answer_is_seen_in_any_form(text, leaks):
    assert Leaks(QUESTION, "bn").holds_answer(text) == leaks


@pytest.mark.parametrize(
    ("gold_title", "title", "is_own"),
    [
        ("নীলখারি সেতু", "নীলখারি_সেতু", True),
        ("নীলখারি সেতু ইতিহাস", "নীলখারি সেতু", True),
        ("নীলখারি সেতু", "নীলখারি নদী", False),
        ("", "নীলখারি সেতু (শহর)", True),
        ("", "ধবলেশা সেতু", False),
        ("", "", False),
    ],
)
def test_the_own_article_is_known_by_title(gold_title, title, is_own):
    leaks = Leaks(replace(QUESTION, title=gold_title), "bn")
    assert leaks.is_own_article(Passage("7#2", "অন্য কথা।", title)) == is_own


def test_a_copy_of_the_gold_bars_its_whole_article():
    leaks = Leaks(QUESTION, "bn")
    leaks.bar_if_copy(Passage("7#1", GOLD.replace("১৯৬২", "১৯৭০")))
    leaks.bar_if_copy(Passage("8#1", "ধবলেশা সেতু ১৯৭০ সালে কাঠ দিয়ে বানানো হয়।"))
    assert leaks.is_own_article(Passage("7#2", "অন্য কথা।"))
    assert not leaks.is_own_article(Passage("8#2", "অন্য কথা।"))


@pytest.mark.parametrize("text", ["১৯৯২/৯৩ মৌসুমে", "২৬.০৩.১৯৯২ তারিখে", "২৬.৩.1992 তারিখে"])
def test_a_year_leaks_from_a_season_or_a_date(text):
    assert Leaks(Question("1", "সেতু কবে হয়?", ("১৯৯২ সালে",), "সেতু হয় ১৯৯২ সালে।"), "bn").holds_answer(text)
