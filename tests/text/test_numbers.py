import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.text.numbers import numbers, unmatched


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        ("en", "two hundred and six thousand", [206_000]),
        ("en", "$1.153 billion, then twenty-first", [1_153_000_000, 21]),
        ("en", "between 5 and 10", [5, 10]),
        ("en", "two and a half", [2.5]),
        ("bn", "২ লাখ ৫০ হাজার", [250_000]),
        ("bn", "দেড় লাখ, আড়াই কোটি, সাড়ে তিন হাজার", [150_000, 25_000_000, 3500]),
        ("bn", "দুই হাজার কোটি", [2e10]),
        ("bn", "উনিশশো একাত্তর সালের তৃতীয় দিনে নয়টি", [1971, 3, 9]),
        ("bn", "১,২০,০০০ ও নিরানব্বইজন", [120_000, 99]),
        ("de", "1.200 oder 2,5 Milliarden, dreihundertvierundzwanzig, zwölfjährige", [1200, 2.5e9, 324, 12]),
        ("hi", "५ करोड़", [5e7]),
    ],
)
def test_values(language, text, values):
    assert [number.value for number in numbers(text, language)] == values


@given(
    st.lists(
        st.sampled_from(
            [
                "১২",
                "0",
                "1/0",
                "7:30",
                "1.2.3",
                "-",
                "সাড়ে",
                "লাখ",
                "শত",
                "দুই",
                "and",
                "a",
                "half",
                "to",
                "past",
                "hundred",
                "½",
                ",",
                "s",
            ]
        )
    )
)
def test_any_text_matches_itself(tokens):
    for language in ("bn", "en", "de"):
        found = numbers(" ".join(tokens), language)
        assert unmatched(found, found) == []


@pytest.mark.parametrize(
    ("written", "is_same"), [("123", True), ("১২৩", True), ("१२३", True), ("১২৪", False)]
)
def test_digits_are_compared_across_scripts(written, is_same):
    assert (not unmatched(numbers("She has 123 books.", "en"), numbers(f"তার {written}টি বই আছে।"))) == is_same
