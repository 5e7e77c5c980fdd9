import pytest

from bnqa.text.chatter import has_chatter, strip_chatter

SOURCE, TRANSLATION = "Where does she live?", "সে কোথায় থাকে?"


@pytest.mark.parametrize(
    "reply",
    [
        "Sure! Here is the Bengali translation:\n\n{}",
        "Here's the translation.\n{}",
        '**Bangla:** "{}"',
        "বাংলা অনুবাদ: {}",
        "বাংলায়: {}",
        "English: Where does she live?\nBengali: {}",
        "```text\n{}\n```",
        "<think>Translation: hmm\nno</think>\n{}",
        "{}\n\n(Note: সে has no gender.)",
        "{}\n\nThis translation is informal.",
        "{} Let me know if you need more!",
    ],
)
def test_chatter_is_seen_and_stripped(reply):
    assert has_chatter(reply.format(TRANSLATION), SOURCE)
    assert strip_chatter(reply.format(TRANSLATION), SOURCE) == TRANSLATION


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ('"Go home."', "“বাড়ি যাও।”"),
        ("Oak or Ash", '"ওক" বা "অ্যাশ"'),
        ("Translation: a hard art.", "অনুবাদ: একটি কঠিন শিল্প।"),
        ("Go. Note: it rains.", "যাও। দ্রষ্টব্য: বৃষ্টি হচ্ছে।"),
        ("He said, come at 5:30.", "তিনি বললেন: ৫:৩০-এ এসো।"),
        ("Of course, he left.", "অবশ্যই, সে চলে গেছে।"),
        ("One.\nTwo.", "এক।\nদুই।"),
    ],
)
def test_what_the_source_says_stays(source, translation):
    assert not has_chatter(translation, source)
    assert strip_chatter(translation, source) == translation


def test_german():
    assert strip_chatter("Gerne! Hier ist die Übersetzung: „Wo wohnt sie?“", SOURCE, "de") == "Wo wohnt sie?"


def test_a_refusal_is_left_to_be_flagged():
    reply = "As an AI, I cannot help with that."
    assert has_chatter(strip_chatter(reply, SOURCE), SOURCE)


def test_unfinished_thinking_leaves_nothing():
    assert strip_chatter("<think>The user wants", SOURCE) == ""


@pytest.mark.parametrize(
    "reply",
    [
        "{} (Sē kōthāẏa thākē?)",
        "**{}**\n(Se kothay thake?)\n\nHere's a breakdown:\n* **সে** (se) - she",
        "Here are a few options:\n\n*   **{}** (Se kothay thake?) - Neutral.\n*   **তিনি কোথায় থাকেন?**",
        "Bangla: {}\n\nEnglish: Who came?\nBangla: কে এসেছিল?",
        "{}<end_of_turn>",
    ],
)
def test_glosses_options_and_further_examples_are_stripped(reply):
    assert strip_chatter(reply.format(TRANSLATION), SOURCE) == TRANSLATION


@pytest.mark.parametrize(
    ("source", "translation"),
    [("He left NASA.", "তিনি মহাকাশ সংস্থা (NASA) ছাড়েন।"), ("It (the UN) met.", "সংস্থাটি (U.N.) বৈঠক করে।")],
)
def test_a_name_in_brackets_stays(source, translation):
    assert strip_chatter(translation, source) == translation


def test_a_translation_that_opens_in_latin_letters_is_no_gloss():
    assert "NASA এটি বানিয়েছে।" in strip_chatter("এই নিন:\nNASA এটি বানিয়েছে।", "NASA made it.")
