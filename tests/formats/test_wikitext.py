import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.formats.wiki_templates import GAP
from bnqa.formats.wikitext import first_category, strip_markup, to_prose


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("'''ঢাকা''' [[বাংলাদেশ]]ের [[রাজধানী|প্রধান শহর]]।", "ঢাকা বাংলাদেশের প্রধান শহর।"),
        ("{{Infobox\n| a = {{b|[[c|d]]}}\n| e = {x}\n}}\nText.", "Text."),
        ('A.<ref name="a/b">{{cite|x}}</ref><ref name=a /> B.<REF>y</REF>', "A. B."),
        ("A.<ref>never closed. B.<ref>x</ref>", "A.never closed. B."),
        ("[[চিত্র:a.jpg|থাম্ব|A [[b|c]] and [http://x.example y]]]Text.", "Text."),
        ("[[Datei:a.PNG|mini|Bild]]Text.[[en:Text]][[বিষয়শ্রেণী:ক]]", "Text."),
        (
            "[[Star Wars: Episode I]] and [[:en:Dhaka|Dhaka]], [[St. Louis]].",
            "Star Wars: Episode I and Dhaka, St. Louis.",
        ),
        ("A.\n{| class=x\n|-\n| b\n{|\n| c\n|}\n| d\n|}\nE.", "A.\n\nE."),
        ("A.\n{|\n| never closed\n== B ==\nC.", "A.\n\nB\n\nC."),
        ("{{table start}}\n|-\n| cell\n! head\n|}\nA.", "A."),
        ("It is {{convert|5|km|mi|abbr=on}} or {{convert|2|to|3|km2}}.", "It is 5 km or 2–3 km²."),
        ("{{lang|de|Spree}} {{nowrap|[[a|b]] c}} {{formatnum:1200}} {{frac|1|2}}", "Spree b c 1200 1/2"),
        ("10<sup>-3</sup> of H<sub>2</sub>O, ১০<sup>২</sup>", "10⁻³ of H₂O, ১০²"),
        ("So <math>x^{2}</math> holds.", f"So {GAP} holds."),
        ("a &lt; b&nbsp;&amp; c < d > e, AT&T", "a < b\u00a0& c < d > e, AT&T"),
        ("<nowiki>[[as is]]</nowiki><!-- hidden -->__NOTOC__", "[[as is]]"),
        ("== Head ==\nOne line\nruns on.\n* item\n* other", "Head\n\nOne line runs on.\n\nitem\n\nother"),
        ("An {{unclosed template keeps the article.", "An unclosed template keeps the article."),
        ("See [https://x.example the site][https://y.example].", "See the site."),
    ],
)
def test_to_prose(wikitext, prose):
    assert to_prose(wikitext) == prose


def test_first_category_in_either_spelling():
    assert first_category("x [[বিষ\u09dfশ্রেণী:বড়_নদী|ক]] [[Category:B]]") == "বড় নদী"
    assert first_category("x [[বিষয\u09bcশ্রেণী: নদী]]") == "নদী"
    assert first_category("[[নদী]]") == ""


def test_strip_markup_keeps_lines_and_reads_escaped_html():
    assert strip_markup("== A ==\nb\n&lt;br&gt;<b>c</b>") == "A\nb\n c"


PIECES = [
    "{{",
    "}}",
    "[[",
    "]]",
    "|",
    "{|",
    "|}",
    "\n",
    "<ref>",
    "</ref>",
    "''",
    "=",
    "convert",
    "frac",
    ":",
    "ক",
    " ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_broken_markup_never_costs_the_text_before_it(markup):
    assert to_prose(f"First.\n\n{markup}").startswith("First.")


@given(st.text("কখি্ ab,।১", min_size=1).filter(str.strip))
def test_plain_text_is_left_alone(text):
    assert to_prose(text) == text.strip()
    assert strip_markup(text) == text
