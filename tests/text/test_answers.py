import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa.text.answers import (
    answer_tokens,
    answer_type,
    exact_match,
    f1,
    find_answer,
    holds_answer,
    inflected_match,
)
from bnqa.text.normalize import normalize


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ঢাকা।", "“ঢাকা”|"),
        ("১৯৭১", "1971"),
        ("NASA", "nasa."),
        ("1,200", "১২০০"),
        ("১,২০,০০০", "120000"),
        ("সম\u09df", "সময\u09bc"),
        ("ঢাকা-চট্টগ্রাম", "ঢাকা চট্টগ্রাম"),
        ("১১০ টি", "110টি"),
        ("(3.14)", "৩.১৪"),
        ("১৯৭১-১৯৭৫", "১৯৭১ – ১৯৭৫"),
        ("০৬ মার্চ", "৬ মার্চ"),
    ],
)
def test_same_answer(one, other):
    assert exact_match(one, other) == f1(one, other) == inflected_match(one, other) == 1


@pytest.mark.parametrize(
    "pair",
    [
        "2.5 25",
        "-5 5",
        "1/2 12",
        "1/2 2/1",
        "10² 102",
        "10² 10",
        ".5 5",
        "1971 2024",
        "৫টি ১০টি",
        "10:30 1030",
        "+ ।",
        "না নাম",
    ],
)
def test_different_answers(pair):
    one, other = pair.split()
    assert exact_match(one, other) == f1(one, other) == inflected_match(one, other) == 0
    assert not holds_answer(one, other)
    assert not holds_answer(other, one)


def test_german_numerals():
    assert answer_tokens("1.200 und 2,5", "de") == ["1200", "und", "2.5"]


def test_stop_words_and_articles():
    assert answer_tokens("তিনি ঢাকায় ছিলেন না", drop_stop_words=True) == ["ঢাকায়", "না"]
    assert exact_match("তিনি", "সে", drop_stop_words=True) == 0
    assert answer_tokens("The U.S. cat's toy", "en") == ["us", "cats", "toy"]
    assert answer_tokens("A", "en") == ["a"]


def test_partial_credit():
    assert f1("কাজী নজরুল ইসলাম", "নজরুল") == 0.5
    assert f1("", "নজরুল") == 0
    assert (exact_match("ঢাকায়", "ঢাকা"), inflected_match("ঢাকায়", "ঢাকার")) == (0, 1)


@pytest.mark.parametrize(
    ("text", "answer", "found"),
    [
        ("মোট ১১০টি গ্রাম", "110", "১১০টি"),
        ("মোট 110 গ্রাম", "১১০টি গ্রাম", "110 গ্রাম"),
        ("সে ঢাকার লোক", "ঢাকায়।", "ঢাকার"),
        ("সে গুজরাতে থাকে", "গুজরাত", "গুজরাতে"),
        ("গত ২৬শে মার্চ, ১৯৭১", "২৬ মার্চ ১৯৭১", "২৬শে মার্চ, ১৯৭১"),
        ("এটি NASA-র যান", "nasa", "NASA-র"),
        ("প্রায় ১,২০,০০০ লোক", "120000", "১,২০,০০০"),
        ("তারিখ ২৬/০৩/১৯৭১", "১৯৭১", "১৯৭১"),
        ("১৯৭১ সালে ১৯.৫ ও ২,০১৯", "১৯", None),
        ("কাজী ও নজরুল", "কাজী নজরুল", None),
        ("এলটন এলেন", "এলটন জন", None),
        ("কিছু", " ।", None),
        ("এটি সত্যজিতের ছবি", "সত্যজিৎ", "সত্যজিতের"),
        ("সেখানে বিদ্যুৎ নেই", "বিদ্যুতের", "বিদ্যুৎ"),
        ("এটি দার্জিলিঙের চা", "দার্জিলিং", "দার্জিলিঙের"),
        ("এটি হংকংয়ের বন্দর", "হংকং", "হংকংয়ের"),
        ("তিনি কবিগণকে ডাকেন", "কবি", "কবিগণকে"),
    ],
)
def test_find_answer(text, answer, found):
    span = find_answer(text, answer)
    assert (span and text[slice(*span)]) == found
    assert holds_answer(text, answer) == bool(found)


@settings(max_examples=500)
@given(
    st.text("ঢাকয়রটিে১2.,-/:'ßA² \u200d", max_size=12) | st.text(max_size=8),
    st.sampled_from(["bn", "en", "de"]),
)
def test_an_answer_matches_itself(answer, language):
    assert exact_match(answer, answer, language) == f1(answer, answer, language) == 1
    if any(map(str.isalpha, answer)) and any(map(str.isalnum, "".join(answer_tokens(answer, language)))):
        assert holds_answer(f"x; {answer} ; y", answer, language)


def test_answer_types():
    answers = ["হ্যাঁ।", "না", "অজানা।", "না জানি", "এক দুই তিন", "এক দুই তিন চার"]
    assert list(map(answer_type, answers)) == ["yes_no", "yes_no", "unknown", "short", "short", "long"]
    assert answer_type("Nein.", "de") == "yes_no"


def test_real_spans_are_found(mirror):
    def read(name):
        return json.loads((mirror / "questions" / name).read_bytes())["data"]

    tydi = [
        (paragraph["context"], answer["text"])
        for article in read("tydiqa-goldp-dev-bengali.json")
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
        for answer in question["answers"]
    ]
    banglarqa = [
        (passage["context"], answer)
        for passage in read("banglarqa-validation.json")
        for question in passage["qas"]
        for answer, kind in zip(
            question["answers"]["answer_text"], question["answers"]["answer_type"], strict=True
        )
        if kind == "single span" and answer and normalize(answer) in normalize(passage["context"])
    ]
    for spans in (tydi, banglarqa):
        assert sum(holds_answer(*span) for span in spans) >= 0.98 * len(spans) > 100
