import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.text.languages import LANGUAGES, language
from bnqa.text.normalize import ascii_digits, is_normalized, normalize, tidy

TRICKY = st.text("তরযঅডকোৗ়্\u09dc\u09df৷৶১ \n\u200c\u200d\u200b\u00ad\u00a0\ufeffe\u0301क्👩\ufe0f", max_size=14)


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("সম\u09df", "সময\u09bc"),
        ("ক\u09c7\u09beন", "ক\u09cbন"),
        ("ক\u09c7\u200b\u09beন", "ক\u09cbন"),
        ("হঠাত্\u200d", "হঠাৎ"),
        ("অামি", "আমি"),
        ("১৯৭১\u09f7 শেষ\u09f7", "১৯৭১। শেষ।"),
        ("\ufeffএক\u00a0দুই\u00adটি", "এক দুইটি"),
        ("বল্\u200cচ্\u200c\u200c", "বল্\u200cচ্"),
        ("\u200dক\u200cলম a\u200db", "কলম ab"),
        ("র\u200c্যাব র্\u200dযাব", "র\u200d্যাব র\u200d্যাব"),
    ],
)
def test_look_alikes_get_one_spelling(typed, normal):
    assert normalize(typed) == normal
    assert not is_normalized(typed)


@pytest.mark.parametrize(
    "text",
    [
        "র\u200d্যাব",
        "কার্য",
        "অ্যাপ",
        "১২ 12 কিমি² ½ NASA",
        " দুই  ফাঁক\t\r\n",
        "৷৶",
        "می\u200cروم",
        "क्\u200dष",
        "👩🏽\u200d🔬",
    ],
)
def test_meaning_is_kept(text):
    assert normalize(text) == text


@settings(max_examples=1500)
@given(TRICKY | st.text())
def test_normal_form_is_idempotent_nfc_and_keeps_lines(text):
    normal = normalize(text)
    assert normalize(normal) == normal
    assert unicodedata.is_normalized("NFC", normal)
    assert normal.count("\n") == text.count("\n")
    assert tidy(tidy(text)) == tidy(text)


def test_tidy_and_digits():
    assert tidy(" এক \n\u00a0 দুই ") == "এক দুই"
    assert ascii_digits("১৯৭১ १२ 10²") == "1971 12 10²"


@pytest.mark.parametrize("row", LANGUAGES.values(), ids=LANGUAGES)
def test_the_table_is_in_normal_form(row):
    listed = row.stop_words | row.case_endings | row.abbreviations | set(row.number_words.cardinals)
    assert all(is_normalized(word, row.code) for word in (*listed, row.yes, row.no, row.unknown))
    assert row.stop_words.isdisjoint([row.yes, row.no, row.unknown])
    assert ascii_digits(row.digits) == "0123456789"


def test_an_unknown_language_names_the_known_ones():
    with pytest.raises(BnqaError, match=r"'xx'.*bn, en, de"):
        language("xx")
