import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.conversations.scoring import score_turns
from bnqa.files import write_parquet
from bnqa.formats.conversations import Answer, Conversation, Turn
from bnqa.formats.tables import write_sheet


def turn_score(prediction, references, rules="bnqa", language="bn"):
    gold = [Conversation("a", "", (Turn(1, "?", tuple(map(Answer, references))),))]
    scores = score_turns(gold, {("a", 1): prediction}, language, rules, "answers")
    return scores.values["em"][0], scores.values["f1"][0]


def write_gold(answers):
    stories = [
        {
            "id": name,
            "story": "একটি গল্প।",
            "questions": [{"question": "কী?"} for _ in texts],
            "answers": [{"turn_id": number, "answer": text} for number, text in enumerate(texts, 1)],
        }
        for name, texts in answers
    ]
    Path("gold.json").write_text(json.dumps(stories))


def write_answers(answers, path="answers.json"):
    rows = [
        {"id": name, "turn_id": at, "answer": text}
        for name, texts in answers
        for at, text in enumerate(texts, 1)
    ]
    Path(path).write_text(json.dumps(rows))


@pytest.fixture
def score(bnqa):
    def run(*options):
        status, output, errors = bnqa(
            "score", "--gold", "gold.json", "--predictions", "answers.json", "--out", "s.json", *options
        )
        return json.loads(Path("s.json").read_text()) if status == 0 else None, output, errors

    return run


@pytest.mark.parametrize(
    ("prediction", "reference", "ours", "bcoqa", "coqa"),
    [
        ("1971", "2024", 0, 1, 0),
        ("2.5", "25", 0, 1, 1),
        ("৩.৫", "৩৫", 0, 1, 1),
        ("", "NASA", 0, 1, 0),
        ("তিনি", "সে", 0, 1, 0),
        ("১৯৭১", "1971", 1, 0, 0),
        ("ঢাকা-চট্টগ্রাম", "ঢাকা চট্টগ্রাম", 1, 0, 0),
        ("সম\u09df", "সময\u09bc", 1, 0, 0),
        ("হ্যাঁ", "হ্যাঁ।", 1, 1, 0),
        ("হ্যাঁ", "না", 0, 0, 0),
        ("তিনি যান না", "তিনি যান", 0, 0, 0),
        ("ঢাকা থেকে", "ঢাকা", 1, 1, 0),
    ],
)
def test_exact_match_under_each_set_of_rules(prediction, reference, ours, bcoqa, coqa):
    assert [turn_score(prediction, [reference], rules)[0] for rules in ("bnqa", "bcoqa", "coqa")] == [
        ours,
        bcoqa,
        coqa,
    ]


def test_matching_one_of_four_references_gives_three_quarters():
    assert turn_score("The cat!", ["cat", "a dog", "fish", "black cat"], "coqa", "en") == (
        0.75,
        pytest.approx(11 / 12),
    )


ANSWERS = st.lists(st.sampled_from(["নদী", "না", "তিনি", "১২", "cat", "।"]), max_size=3).map(" ".join)


@given(ANSWERS, st.lists(ANSWERS, min_size=2, max_size=5), st.sampled_from(["bnqa", "coqa", "bcoqa"]))
def test_leaving_one_out_follows_its_definition(prediction, references, rules):
    alone = [turn_score(prediction, [reference], rules) for reference in references]
    for measure, value in enumerate(turn_score(prediction, references, rules)):
        rest = [max(pair[measure] for pair in alone[:at] + alone[at + 1 :]) for at in range(len(alone))]
        assert value == pytest.approx(sum(rest) / len(rest))


def test_scores_by_answer_type_with_a_missing_prediction_wrong(score):
    write_gold([("a", ["হ্যাঁ।", "অজানা", "লাল বড় বাড়ি"]), ("b", ["লাল নীল সবুজ হলুদ", "না"])])
    write_answers([("a", ["হ্যাঁ", "না", "লাল"]), ("b", ["লাল নীল সবুজ হলুদ"])])
    result, output, errors = score()
    assert (result["em"], result["f1"], result["turns"], result["missing"]) == (40, 50, 5, 1)
    assert result["f1_low"] < 50 < result["f1_high"]
    by_type = {name: (row["turns"], row["f1"]) for name, row in result["by_type"].items()}
    assert by_type == {"yes_no": (2, 50), "unknown": (1, 0), "short": (1, 50), "long": (1, 100)}
    assert "50.0" in output
    assert "1 turns have no prediction, and count as wrong" in errors

    theirs, _, errors = score("--rules", "bcoqa")
    assert (theirs["em"], theirs["turns"], theirs["by_type"]["long"]["turns"]) == (50, 4, 2)
    assert "left out" in errors


def test_no_predictions_score_nothing_and_only_answered_leaves_conversations_out(score):
    write_gold([("a", ["নদী", "বাড়ি"]), ("b", ["নদী"])])
    write_answers([])
    assert score()[0]["f1"] == 0
    write_answers([("a", ["নদী", None])])
    assert (score()[0]["em"], score("--only-answered")[0]["em"]) == (33.333333, 50)
    assert score("--only-answered")[0]["signature"].endswith("|only-answered")


def test_the_paired_test_finds_a_better_model_and_not_an_equal_one(score):
    names = [f"story-{number}" for number in range(20)]
    write_gold([(name, ["নদী", "বাড়ি"]) for name in names])
    write_answers([(name, ["নদী", "বাড়ি"]) for name in names])
    write_answers(
        [(name, ["নদী", "মাঠ" if number % 2 else "বাড়ি"]) for number, name in enumerate(names)], "b.json"
    )
    result, output, _ = score("--against", "b.json")
    gap = result["difference"]
    assert (result["against"]["f1"], gap["f1"]) == (75, 25)
    assert 0 < gap["f1_low"] < 25
    assert gap["f1_p"] < 0.001
    assert "Paired test" in output
    assert score("--against", "answers.json")[0]["difference"]["f1_p"] == 1


def test_predictions_as_people_save_them(score):
    write_gold([("7", ["১৯৭১", "নদী"])])
    lines = [
        '{"id": 7, "turn_id": "1", "answer": 1971}',
        "",
        '{"id": "7", "turn_id": 2, "answer": "নদী", "p": 1}',
    ]
    Path("answers.json").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert score()[0]["em"] == 100


@pytest.mark.parametrize(
    ("gold", "answers", "message"),
    [
        ([("a", ["নদী"])], [("b", ["নদী"])], "answers.json: the gold file has no b turn 1"),
        ([("a", ["নদী"])], [("a", ["নদী", "মাঠ"])], "has no a turn 2"),
        ([("a", ["নদী"])], [("b", [None])], "has no b turn 1"),
        ([("a", ["নদী"] * 3)], [("a", ["Avgvi", "evsjv‡`k", "XvKv"])], "Bijoy"),
        ([(name, ["নদী"]) for name in "abc"], [("a", ["Avgvi"]), ("b", ["evsjv"]), ("c", ["XvKv"])], "Bijoy"),
        ([("a", ["নদী"])], [("a", ["নদী"]), ("a", ["মাঠ"])], "record 2: a second answer to turn 1 of a"),
        ([("a", ["নদী"])], [("a", [["নদী"]])], "answers.json, record 1: `answer`"),
        ([("a", ["নদী"]), ("a", ["মাঠ"])], [], "gold.json: more than one a turn 1"),
    ],
)
def test_bad_files_are_refused(score, gold, answers, message):
    write_gold(gold)
    write_answers(answers)
    result, _, errors = score()
    assert result is None
    assert message in errors
    assert not Path("s.json").exists()


@pytest.mark.parametrize("name", ["answers.csv", "answers.xlsx", "answers.parquet"])
def test_predictions_in_a_table(score, name):
    write_gold([("007", ["১৯৭১", "নদী, মাঠ", "NA", "বাড়ি"])])
    table = pd.DataFrame({"ID": "007", "Turn ID": [1, 2, 3, 4], "Answer": ["1971", "নদী, মাঠ", "NA", ""]})
    (write_parquet if name.endswith("parquet") else write_sheet)(Path(name), table)
    assert score("--predictions", name)[0]["em"] == 75


def test_swapped_files_and_a_gold_file_in_bijoy_are_named(score):
    write_gold([("a", ["নদী"])])
    assert "gold.json, record 1: not a prediction" in score("--predictions", "gold.json")[2]
    [story] = json.loads(Path("gold.json").read_text())
    Path("gold.json").write_text(json.dumps([story | {"story": "Avgvi †mvbvi evsjv Avwg †Zvgvq fvjevwm"}]))
    assert "Bijoy" in score()[2]


@pytest.mark.parametrize(("labels", "yes_no"), [(["হ্যাঁ।", "না"], 1), (["হ্যাঁ", "না"], 2)])
def test_bcoqas_rules_find_the_labels_of_a_file_that_has_no_danda(score, labels, yes_no):
    write_gold([("a", labels)])
    write_answers([("a", labels)])
    assert score("--rules", "bcoqa")[0]["by_type"]["yes_no"]["turns"] == yes_no


def test_an_input_is_not_written_over(score):
    write_gold([("a", ["নদী"])])
    write_answers([("a", ["নদী"])])
    assert "is also an input" in score("--out", "answers.json")[2]
