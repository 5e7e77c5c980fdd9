import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnqa import parallel
from bnqa.models.translators import UNFINISHED
from bnqa.text.languages import LANGUAGES
from bnqa.translation.checks import FLAGS, flags, flags_of_each

LONG = "The old ferry crossed the river every morning, and the farmers took their rice to the market."


@pytest.mark.parametrize(
    ("flag", "source", "translation"),
    [
        ("empty", "Who?", " ।"),
        ("untranslated", "Who came?", "Who came?"),
        ("untranslated", "Paris", "Paris"),
        ("untranslated", "没有可能", "没有可能"),
        (
            "untranslated",
            LONG,
            "পুরনো ফেরিটি রোজ সকালে নদী পার হত, and the farmers took their rice to the market.",
        ),
        ("wrong_script", "Who came?", "कौन आया?"),
        ("wrong_script", "Who came?", "Ke esechilo?"),
        ("wrong_script", "He went to his house.", "সে তার घर গেল।"),
        ("wrong_script", "His house", "তেওঁৰ ঘৰ"),
        ("mixed_script_word", "He went to school.", "সে স্কুool গেল।"),
        ("loop", "I am sorry.", "আমি দুঃখিত, আমি দুঃখিত, আমি দুঃখিত।"),
        ("loop", "He laughed.", "সে হাসলললললললল।"),
        ("loop", "Dhaka.", "ঢাকা। ঢাকা।"),
        ("dropped_content", LONG, "পুরনো ফেরিটি রোজ সকালে নদী পার হত।"),
        ("dropped_content", "He bought rice and fish.", "সে বাজার থেকে চাল এবং"),
        ("dropped_content", "Was he at your wedding? The town wants him.", "সে কি তোমার বিয়েতে ছিল?"),
        ("dropped_content", "Who came?", f"কে এসেছিল {UNFINISHED}"),
        ("dropped_content", "She forgave her brother.", "সে তার ভাইকে।"),
        ("dropped_content", "We planted some trees behind the school.", "পেছনে গাছ লাগিয়েছি।"),
        ("dropped_content", "Does the ferry stop at this village?", "ফেরিটি কি থামে।"),
        ("dropped_content", "Tom didn't go home.", "টম বাড়ি ফিরে গেল।"),
        ("dropped_content", "They danced.", "ওরা খুব জোরে নাচ"),
        ("changed_number", "in 1971", "১৯৭২ সালে"),
        ("changed_number", "2.5 kg", "২৫ কেজি"),
        ("changed_number", "5 million", "৫ লাখ"),
        ("changed_number", "$1.153 billion", "১ বিলিয়ন ডলার"),
        ("changed_number", "three cats", "চারটি বিড়াল"),
        ("changed_number", "four to six", "ছয় থেকে ছয়"),
        ("changed_number", "He left in 1990.", "সে সেই বছর চলে যায়।"),
        ("changed_number", "He left.", "সে ১৯৯০ সালে যায়।"),
        ("changed_number", "at 7:30", "৭:৪৫-এ"),
        ("placeholder", "Ask Tom.", "<ID1> কে জিজ্ঞেস করো।"),
        ("placeholder", "Ask Tom.", "⁇ কে জিজ্ঞেস করো।"),
        ("chatter", "Who came?", "অনুবাদ: কে এসেছিল?"),
    ],
)
def test_faults_are_named(flag, source, translation):
    assert flag in flags(source, translation)


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("", ""),
        ("NASA", "NASA"),
        ("1971", "1971"),
        ("iPhone 12", "iPhone 12"),
        ("www.example.org", "www.example.org"),
        ("NASA's rocket", "NASA-র রকেট"),
        ("the BBC's news", "BBCর খবর"),
        ("Google made it.", "Google এটি বানিয়েছে।"),
        ("Mary Jones", "মেরি জোন্স"),
        ("in the garden.", "বাগানে"),
        ("With her mother and father.", "তার মা ও বাবার সাথে।"),
        ("He lives in Khulna.", "সে খুলনায় থাকে।"),
        ("I understand.", "বুঝেছি।"),
        ("slowly", "ধীরে ধীরে"),
        ("No, no, no!", "না, না, না!"),
        ("1.5 million", "১৫ লাখ"),
        ("150,000", "দেড় লাখ"),
        ("2-3 million", "২০ থেকে ৩০ লাখ"),
        ("$5m", "৫০ লাখ ডলার"),
        ("twenty-five", "২৫"),
        ("nineteen ninety-five", "১৯৯৫"),
        ("the 1960s", "ষাটের দশক"),
        ("20th century", "বিংশ শতাব্দী"),
        ("1995-96", "১৯৯৫-১৯৯৬"),
        ("at 7:30", "সাড়ে সাতটায়"),
        ("a quarter to two", "পৌনে দুটো"),
        ("World War II", "২য় বিশ্বযুদ্ধ"),
        ("Not two.", "দুটি নয়।"),
        ("10 miles", "১৬ কিলোমিটার"),
        ('He said "go".', "সে বলল &quot;যাও&quot;।"),
        ("Press <Enter>.", "<Enter> চাপুন।"),
        ("उसके पास पाँच किताबें हैं।", "তার কাছে ৫টি বই আছে।"),
    ],
)
def test_good_bangla_passes(source, translation):
    assert flags(source, translation) == []


@pytest.mark.parametrize(
    ("language", "source", "translation", "expected"),
    [
        ("de", "Paris", "Paris", []),
        ("de", "in Paris", "in Paris", []),
        ("de", "Bank of America", "Bank of America", []),
        ("de", "1,200.5 at 7 pm", "1.200,5 um 19 Uhr", []),
        ("de", "10,000 men", "10 000 Männer", []),
        ("de", "2 billion", "zwei Milliarden", []),
        ("de", "2 billion", "2 Billionen", ["changed_number"]),
        ("de", "Where is Tom?", "Where is Tom?", ["untranslated"]),
        ("de", "in the garden", "in the garden", ["untranslated"]),
        ("de", "the garden", "বাগানটি", ["wrong_script"]),
        ("hi", "He has 5 books.", "उसके पास पाँच किताबें हैं।", []),
        ("hi", "in 1971", "१९७२ में", ["changed_number"]),
        ("en", "সে ১৯৭১ সালে আসে।", "He came in 1971.", []),
    ],
)
def test_other_languages(language, source, translation, expected):
    assert flags(source, translation, language) == expected


TEXT = st.text("কািরa B১2.:/?।<>\n-\u200d", max_size=30) | st.text(max_size=20)


@settings(max_examples=500)
@given(TEXT, TEXT, st.sampled_from(list(LANGUAGES)))
def test_any_pair_gets_known_flags_in_order(source, translation, language):
    found = flags(source, translation, language)
    assert found == [name for name in FLAGS if name in found]


@pytest.mark.parametrize("system", ["google", "microsoft"])
def test_real_output_is_seldom_flagged(mirror, system):
    names = ("flores-dev.en", f"flores-dev.{system}.bn")
    pairs = list(
        zip(*((mirror / "mt" / name).read_text("utf-8").splitlines() for name in names), strict=True)
    )
    assert sum(bool(flags(*pair)) for pair in pairs) <= 0.02 * len(pairs)


@pytest.mark.parametrize(
    ("language", "source", "translation", "expected"),
    [
        ("bn", "3 p.m.", "বিকেল ৩টা", []),
        ("bn", "At 10 a.m.", "সকাল দশটা", []),
        ("bn", "A red kite string.", "একটি লাল ঘুড়ির সুতা", []),
        ("bn", "Two red apples.", "দুটি লাল আপেল", []),
        ("bn", "half a dozen", "ছয়টি", []),
        ("bn", "half a million", "৫ লাখ", []),
        ("bn", "half a million", "অর্ধ মিলিয়ন", []),
        ("bn", "half an hour", "৩০ মিনিট", []),
        ("bn", "both", "দুজনেই", []),
        ("bn", "nine", "নয়", []),
        ("bn", "half a million", "৫০ লাখ", ["changed_number"]),
        ("bn", "three", "একটি", ["changed_number"]),
        ("bn", "second", "প্রথম", ["changed_number"]),
        ("bn", "twice", "তিনবার", ["changed_number"]),
        ("de", "3 p.m.", "15 Uhr", []),
        ("de", "three pm", "15 Uhr", []),
        ("de", "in the 1990s", "in den Neunzigern", []),
        ("de", "3 p.m.", "16 Uhr", ["changed_number"]),
        ("de", "eighteen", "eighteen", ["untranslated"]),
    ],
)
def test_short_answers(language, source, translation, expected):
    assert flags(source, translation, language) == expected


@pytest.mark.slow
def test_workers_flag_as_one_process_does(monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_CHARACTERS", 200)
    pairs = [(f"She has {number} books.", f"তার {number + number % 2}টি বই আছে।") for number in range(2, 80)]
    assert list(flags_of_each(pairs, "bn")) == [[], ["changed_number"]] * 39
