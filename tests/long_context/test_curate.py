import json
import random
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa import parallel
from bnqa.errors import BnqaError
from bnqa.formats.passages import read_passages
from bnqa.long_context.curate import article_of, curate, curation_metrics
from bnqa.long_context.cut import count_words, cut
from bnqa.long_context.duplicates import near_duplicates, similarity, sketches
from bnqa.long_context.gold import gold_passage
from bnqa.params.passages import Curate
from bnqa.records import Passage, Question
from bnqa.stages.__main__ import run_stage
from bnqa.text.answers import holds_answer
from bnqa.text.normalize import normalize, tidy

SYLLABLES = [consonant + vowel for consonant in "কগচজতদনপবমরলস" for vowel in "ািুে"]
BIJOY = "Avgvi †mvbvi evsjv Avwg †Zvgvq fv‡jvevwm| wPiw`b †Zvgvi AvKvk †Zvgvi evZvm|"


def prose(seed, sentences=10, length=10):
    pick = random.Random(seed).choices
    words = [["".join(pick(SYLLABLES, k=3)) for _ in range(length)] for _ in range(sentences)]
    return " ".join(" ".join(sentence) + "।" for sentence in words)


def with_words_changed(text, count):
    words = text.split()
    for at in range(count):
        words[7 * at + 3] = f"বদল{at}" + "।" * words[7 * at + 3].endswith("।")
    return " ".join(words)


@given(st.lists(st.tuples(st.integers(1, 300), st.sampled_from(" \n")), min_size=1, max_size=25))
def test_cutting_keeps_every_word_and_only_a_lone_sentence_is_too_long(sentences):
    text = "".join(prose(0, 1, length) + gap for length, gap in sentences).strip()
    passages = cut(text, Curate(), "bn")
    assert " ".join(passages) == text.replace("\n", " ")
    assert all(passage.endswith("।") for passage in passages)
    assert all(count_words(passage) <= 250 or passage.count("।") == 1 for passage in passages)


def test_passages_are_even_and_prefer_to_end_with_a_paragraph():
    assert [count_words(passage) for passage in cut(prose(0, 54), Curate(), "bn")] == [180] * 3
    assert cut(f"{prose(1, 16)}\n{prose(2, 20)}", Curate(), "bn") == [prose(1, 16), prose(2, 20)]


def test_every_article_is_kept_or_rejected_with_its_reason(capsys):
    texts = {
        "long": prose(1, 36),
        "empty": " ",
        "bijoy_encoding": BIJOY,
        "other_script": "This page is in English. " * 20,
        "no_prose": "সূচি\n১ ইতিহাস\n২ ভূগোল",
        "too_short": prose(2, 2),
        "too_long": prose(3, 1, 300),
        "near_duplicate": with_words_changed(prose(1, 18), 2),
    }
    kept, rejects = curate([Passage(name, text) for name, text in texts.items()], Curate(), "bn")
    assert [(passage.id, article_of(passage)) for passage in kept] == [("long#1", "long"), ("long#2", "long")]
    assert list(rejects["id"]) == [f"{reason}#1" for reason in rejects["reason"]]
    assert rejects["duplicate_of"].iloc[-1] == "long#1"
    metrics = curation_metrics(kept, rejects)
    assert (metrics["articles"], metrics["passages"], set(metrics["rejected"].values())) == (8, 9, {1})
    assert "Bijoy" in capsys.readouterr().err


def test_passages_keep_their_details_and_get_distinct_ids():
    article = Passage("a", "", " ব\u09dc  নদী", "url", "7", "নদী", "CC0", "mine")
    articles = [replace(article, id=name, text=prose(seed)) for seed, name in enumerate(["a", "a", "a~2"])]
    kept, _ = curate(articles, Curate(), "bn")
    assert kept[0] == replace(article, id="a#1", text=prose(0), title="বড\u09bc নদী")
    assert len({passage.id for passage in kept}) == 3


@pytest.mark.parametrize(
    ("texts", "message"),
    [([], "No articles"), ([BIJOY], "Bijoy"), (["All in English here."], "Set the language")],
)
def test_nothing_left_is_an_error_that_says_why(texts, message):
    with pytest.raises(BnqaError, match=message):
        curate([Passage("a", text) for text in texts], Curate(), "bn")


def test_near_duplicates_agree_with_comparing_every_pair():
    originals = [prose(seed, 15) for seed in range(200)]
    copies = [with_words_changed(text, seed % 16) for seed, text in enumerate(originals)]
    texts = originals + copies
    expected = {200 + at: at for at in range(200) if similarity(originals[at], copies[at]) >= 0.7}
    assert 100 < len(expected) < 150
    assert near_duplicates(texts, sketches(texts), 0.7) == expected


def test_workers_give_the_same_result_as_one_core(monkeypatch):
    articles = [Passage(str(number), prose(number % 25, 30)) for number in range(30)]
    kept, rejects = curate(articles, Curate(), "bn")
    monkeypatch.setattr(parallel, "BATCH_CHARACTERS", 4000)
    monkeypatch.setattr(parallel, "BATCHES_BEFORE_WORKERS", 1)
    kept_by_workers, rejects_of_workers = curate(articles, Curate(), "bn")
    assert (kept_by_workers, len(rejects)) == (kept, 10)
    assert rejects_of_workers.equals(rejects)


def gold(context, *answers, question="কোনটি?", language="bn"):
    return gold_passage(Question("q", question, answers, context), Curate(), language)


def test_a_gold_passage_is_the_one_that_curation_makes():
    context = f"{prose(1, 25)} নদীর (ইংরেজি: River) নাম নীলা।[3] {prose(2, 25)}"
    kept, _ = curate([Passage("a", context)], Curate(), "bn")
    assert gold(context, "পদ্মা", "নীলা[3]") == (kept[1].text, ("নীলা", "পদ্মা"))


@pytest.mark.parametrize(
    ("evidence", "answer"),
    [
        ("নদীটি (ইংরেজি: Blue River) সাগরে মিশেছে।", "Blue River"),
        ("নীলা (Blue) নদী সাগরে মিশেছে।", "নীলা (Blue) নদী"),
        ("দৈর্ঘ্য ১২০ মাইল", "120 মাইল"),
        ("তথ্যসূত্র\nএটি ১৯৭১[2] সালে খনন করা হয়।", "১৯৭১ সালে"),
        ("শাখাগুলি হল নীলা ও লীলা:", "নীলা ও লীলা"),
        ("The river is called Nila.", "Nila"),
    ],
)
def test_the_answer_survives_what_would_be_cleaned_away(evidence, answer):
    text, _ = gold(f"{prose(1)}\n{evidence}", answer)
    assert holds_answer(text, answer)
    assert text == tidy(text)
    assert text.startswith(prose(1))
    assert text[-1] in "।."


def test_the_place_that_answers_the_question_is_chosen():
    context = f"মেলা বসে ১৯৭১ সালে। {prose(1, 50)} সেতুটি নির্মিত হয় ১৯৭১ সালে।"
    assert "সেতুটি" in gold(context, "১৯৭১", question="সেতুটি কবে নির্মিত হয়?").text


def test_no_gold_without_the_answer():
    assert gold(prose(1), "নীলা", "") is None


@given(st.integers(0, 380), st.integers(1, 20))
def test_any_span_survives_cutting(start, length):
    context = prose(1, 40)
    answer = " ".join(context.split()[start : start + length])
    assert holds_answer(gold(context, answer).text, answer)


NOISE = st.lists(st.sampled_from([*"()।.;|↑*\n ", "http://a.b/", "দেখুন ", "তথ্যসূত্র", "River ", "১. ", "নদী "]))


@given(NOISE.map("".join), NOISE.map("".join))
def test_the_answer_survives_any_surroundings(before, after):
    assert holds_answer(gold(f"{before}Nila 12 {after}", "Nila 12").text, "Nila 12")


def test_the_stages_keep_the_whole_sample_and_a_wiki_that_is_off_is_not_asked(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BNQA_CONTACT", raising=False)
    collect = {
        "passages": {"sample": {"path": str(sample / "passages.jsonl")}},
        "wikis": {"off": {"api": "http://127.0.0.1/api.php"}},
    }
    (tmp_path / "params.yaml").write_text(json.dumps({"collect": collect}))
    for stage in (("collect", "sample"), ("crawl", "off"), ("curate",)):
        run_stage(*stage)
    passages = pd.read_parquet("data/long_context/passages.parquet")
    assert list(passages["id"]) == [f"{each.id}#1" for each in read_passages(sample / "passages.jsonl")]
    assert set(passages["source"]) == {"sample"}
    assert json.loads((tmp_path / "metrics/curate.json").read_text())["kept"] == len(passages)


def test_the_real_archive_comes_out_clean_at_the_papers_length(mirror):
    kept, rejects = curate(read_passages(mirror / "wikipedia/bnwiki-crawl-2018.tar.gz"), Curate(), "bn")
    assert len(kept) > 5500
    assert 160 < curation_metrics(kept, rejects)["mean_words"] < 190
    everything = "\n".join(passage.text for passage in kept)
    for debris in ("↑", "{{", "[[", "|", "http", "সংগ্রহের তারিখ", "উইকিপিডিয়াকে সাহায্য", "()"):
        assert normalize(debris) not in everything
