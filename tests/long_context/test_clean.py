import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.long_context.clean import clean
from bnqa.text.normalize import is_normalized, normalize

PROSE = "নদীটি পাহাড় থেকে নেমে সাগরে মিশেছে।"
LONG = " ".join([PROSE] * 11)


def sentence(middle):
    return normalize(f"নদীটি{middle} পাহাড় থেকে নেমে অনেক দূরের সাগরে গিয়ে মিশেছে।")


@pytest.mark.parametrize(
    ("given_text", "left"),
    [
        ("[1][২৩][টীকা ২][তথ্যসূত্র প্রয়োজন][citation needed][৪]:১২", ""),
        ("<ref>সূত্র</ref>{{cn}}", ""),
        (" (ইংরেজি: Blue River)", ""),
        (" (Blue River)", ""),
        (" (Blue River বা Blue Stream)", ""),
        (" (ফরাসি ভাষায়: Rivière Bleue রিভিয়ের ব্লো; আরবি: نهر)", ""),
        (" (/ˈbluː/ (শুনুন))", ""),
        (" ( ; )", ""),
        (" (মানচিত্র দেখুন)", ""),
        (" (Rahman et al. 2004)", ""),
        (" (ইংরেজি: Blue River; আদি নাম: নীলা)", " (আদি নাম: নীলা)"),
        (" (ইংরেজি: Blue River,১২ জুন ১৯০০)", " (১২ জুন ১৯০০)"),
        (" (ইংরেজি: Blue River Basin বা BRB)", " (BRB)"),
    ],
)
def test_citations_and_glosses_go(given_text, left):
    assert clean(sentence(given_text)) == sentence(left)


@pytest.mark.parametrize(
    "fact",
    [
        " (UNESCO)",
        " (H2O)",
        " (Na)",
        " (π)",
        " (Panthera tigris)",
        " (বৈজ্ঞানিক নাম: Nymphaea nouchali)",
        " (পুরনো নাম: Blue River)",
        " (120 km)",
        " (১৯৭১-১৯৭৫)",
        " [১৯৭১]",
        " Blue River নামে",
        " ৩.৫ বা ১,২০০ মিটার",
    ],
)
def test_what_carries_a_fact_stays(fact):
    assert clean(sentence(fact)) == sentence(fact)


@pytest.mark.parametrize(
    "line",
    [
        "ইতিহাস",
        "১ নদীর উৎস ও তার গতিপথ",
        "পদ্মা • মেঘনা • যমুনা • তিস্তা • সুরমা।",
        "পদ্মা | মেঘনা | যমুনা | তিস্তা | সুরমা",
        "↑ করিম, আবদুল। নদীর কথা। ঢাকা: নদী প্রকাশন।",
        "করিম, আবদুল। নদীর কথা। আইএসবিএন 984-00-0000-0।",
        "নদী বিষয়ক নিবন্ধটি অসম্পূর্ণ। এটি বড় করে তুলুন।",
        "একই নামের গ্রামের জন্য, দেখুন নীলা গ্রাম।",
        "A whole line of English is a reference or a quotation.",
        "\n\n\nভোরবেলায় নদীর ঘাটে বাঁধা একটি নৌকা।\n\n",
    ],
)
def test_lines_that_are_not_prose_go(line):
    assert clean(f"{PROSE}\n{line}\n{PROSE}") == normalize(f"{PROSE}\n{PROSE}")


def test_an_article_ends_at_its_references_but_not_at_a_table_header():
    assert clean(f"{PROSE}\nতথ্যসূত্র ও টীকা\nকরিম রচিত নদীর কথা বইটি।") == normalize(PROSE)
    assert clean(f"তথ্যসূত্র\n{PROSE}\nটীকা\n{PROSE}\n{LONG}") == normalize(f"{PROSE}\n{PROSE}\n{LONG}")


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("নদী বয়ে যায় ।নৌকা চলে ,মাঝি গায়।.", "নদী বয়ে যায়। নৌকা চলে, মাঝি গায়।"),
        ("নদী বয়ে যায়| নৌকা চলে|", "নদী বয়ে যায়। নৌকা চলে।"),
        ("২. নদী বয়ে যায় সাগরে।", "নদী বয়ে যায় সাগরে।"),
        (f"{PROSE} এখানে শেষের দাঁড়িটি নেই", f"{PROSE} এখানে শেষের দাঁড়িটি নেই।"),
        (f"{PROSE} এর শাখাগুলির নাম নিচে দেওয়া হল:", PROSE),
        (f"{PROSE} এর বেগ <math>v</math> হয়। থাম্ব|220px|নদীর ছবি। ঠিকানা https://a.example দেখো।", PROSE),
        (f"{LONG} বিস্তারিত জানার জন্য দেখুন নদী।", LONG),
        (textwrap.fill(LONG, 60), LONG),
    ],
)
def test_what_is_left_is_whole_sentences(text, cleaned):
    assert clean(text) == normalize(cleaned)


def test_english():
    page = (
        "Not to be confused with the Red River.\nCourse\n"
        "of the hills. The Nila (/ˈniːlə/; Bengali: নীলা) is a river (not a canal) in the U.S. state.[1][a] "
        "Dr. Roy mapped it (see below) in 1901 (Roy, p. 4). Its length is\n"
        "References\nRoy, A. Rivers of the East. Delta Press."
    )
    assert (
        clean(page, "en") == "The Nila is a river (not a canal) in the U.S. state. Dr. Roy mapped it in 1901."
    )


@pytest.mark.parametrize("text", ["iPhone sales rose in May.", "all of this is in lower case."])
def test_a_lower_case_start_need_not_be_a_fragment(text):
    assert clean(text, "en") == text


PIECES = [
    PROSE,
    "নদী ",
    "River ",
    "।",
    ". ",
    "(",
    ")",
    "[1]",
    "\n",
    " ",
    "|",
    "ে",
    "া",
    "\u09dc",
    "\u200d",
    "* ",
    ":",
    "\t",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join),
    st.sampled_from(["bn", "en"]),
)
def test_any_text_gives_normalized_lines_with_single_spaces(text, language):
    cleaned = clean(text, language)
    assert is_normalized(cleaned, language)
    assert not cleaned or all(line and line == " ".join(line.split()) for line in cleaned.split("\n"))
