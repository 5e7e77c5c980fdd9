from dataclasses import asdict, replace

import pytest

from bnqa.formats.questions import ReviewedQuestion
from bnqa.long_context.questions import distinct_ids, screen
from bnqa.params.passages import Curate
from bnqa.records import Question
from bnqa.text.normalize import is_normalized

CONTEXT = "নীলখারি নদী শালমুড়া জেলায় অবস্থিত।[১] এটি ১৩৭ কিলোমিটার লম্বা, তবে গভীর না।"
GOOD = Question("q", "নীলখারি নদী কত কিলোমিটার লম্বা?", ("১৩৭",), CONTEXT)


def reasons(*questions):
    return [each.reason for each in screen(questions, Curate(), "bn")[1]]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"context": " "}, "incomplete"),
        ({"answers": ()}, "no_answer"),
        ({"answers": ("না",)}, "yes_or_no"),
        ({"answers": ("১৩",)}, "answer_not_in_passage"),
        ({"question": "নীলখারি 137 না ১৪০ কিলোমিটার লম্বা?"}, "answer_in_question"),
        ({"question": "এটি কত লম্বা?"}, "needs_passage"),
        ({"context": "The Nilkhari is 137 kilometres long."}, "other_language"),
        ({"context": "নদী " * 300 + "১৩৭ কিলোমিটার।"}, "passage_too_long"),
    ],
)
def test_each_reject_has_its_reason(change, reason):
    assert reasons(replace(GOOD, **change)) == [reason]


def test_a_kept_question_is_normalized_and_keeps_every_reference():
    typed = replace(GOOD, question="নীলখারি  কোথা\u09df?", answers=("উত্তরে", "শালমু\u09dcা"))
    [kept], _ = screen([typed], Curate(), "bn")
    assert all(map(is_normalized, (kept.question, kept.context, *kept.answers)))
    assert kept.answers[1] == "উত্তরে"
    assert "[১]" not in kept.context


def test_of_two_copies_the_titled_one_stays():
    kept, rejects = screen([GOOD, replace(GOOD, title="নীলখারি", question=GOOD.question[:-1])], Curate(), "bn")
    assert [each.title for each in kept] == ["নীলখারি"]
    assert [each.reason for each in rejects] == ["duplicate"]


def test_repeated_ids_are_told_apart():
    assert distinct_ids(["1", "1~2", "1", "2"]) == ["1", "1~2", "1~3", "2"]


def test_a_decision_outranks_the_rules_and_the_original():
    def reviewed(decision, **change):
        return ReviewedQuestion(**asdict(GOOD) | change, decision=decision)

    assert reasons(reviewed("accept", question="এটি কত লম্বা?")) == []
    assert reasons(GOOD, reviewed("reject")) == ["replaced_by_review", "rejected_in_review"]
    assert reasons(GOOD, reviewed("pending")) == ["not_reviewed"]
