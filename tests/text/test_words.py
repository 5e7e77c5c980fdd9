import pytest

from bnqa.text.words import script_share, stem, terms, words


def test_words_keep_signs_and_decimals():
    assert words("“র\u200d্যাব” ঢাকা-চট্টগ্রাম, ৩.৫ কিমি। don't") == [
        *("র\u200d্যাব", "ঢাকা", "চট্টগ্রাম", "৩.৫", "কিমি", "don't")
    ]


@pytest.mark.parametrize(
    "forms",
    [
        "ঢাকা ঢাকায় ঢাকার ঢাকাতে ঢাকাকে",
        "ভারত ভারতে ভারতের",
        "সরকার সরকারের সরকারকে",
        "নদী নদীটি নদীগুলোর নদীতেও",
        "ছাত্র ছাত্ররা ছাত্রদের",
        "বিদ্যালয় বিদ্যালয়ে বিদ্যালয়ের",
    ],
)
def test_inflections_share_a_stem(forms):
    assert len({stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize(("one", "other"), [("চা", "চার"), ("মা", "মাটি"), ("ভার", "ভারতে"), ("না", "নাকে")])
def test_different_words_keep_apart(one, other):
    assert stem(one) != stem(other)


def test_terms():
    assert terms("ঢাকায় ১১০টি NASA এবং কোথায় ছিল?") == ["ঢাকা", "110", "nasa"]
    assert terms("Where are the rivers?", "en") == ["river"]


def test_script_share():
    assert script_share("ঢাকা ১২ Dhak.", "bn") == 0.5
    assert script_share("Größe", "de") == 1
    assert script_share("১২", "bn") == 0
