import json

import pytest
from helpers.chat_servers import completion, scripted_server

from bnqa.errors import BnqaError
from bnqa.long_context.generate import generate
from bnqa.params.benchmark import Generator
from bnqa.params.passages import Curate
from bnqa.records import Passage

pytestmark = pytest.mark.usefixtures("empty_cache")

TEXT = "নীলখারি সেতু অমল সেন নির্মাণ করেন। লোহার সাতটি খিলান বন্যার পানি থেকে বাজার রক্ষা করে।"
PASSAGE = Passage("7#1", TEXT, "নীলখারি সেতু", licence="CC0")


def written(question="নীলখারি সেতু কে বানান?", answer="অমল সেন"):
    return json.dumps({"question": question, "answer": answer}, ensure_ascii=False)


def run(reply, closed_book="জানি না"):
    with scripted_server(lambda prompt: reply if TEXT in prompt else closed_book) as server:
        return generate([PASSAGE], Generator(chat=server.spec()), Curate(), "bn", 1)[0], server.prompts


def test_a_question_that_the_model_fails_closed_book_is_kept():
    [question], prompts = run(f"Here it is:\n```json\n{written()}\n```")
    assert (question.answers, question.context, question.licence) == (("অমল সেন",), TEXT, "CC0")
    assert question.question in prompts[1]
    assert "অমল" not in prompts[1]


@pytest.mark.parametrize(
    ("reply", "closed_book", "reason"),
    [
        ("I cannot.", "", "unreadable_reply"),
        (completion('{"question": "নীল', "length"), "", "cut_off"),
        (written(answer="কমল রায়"), "", "answer_not_in_passage"),
        (written(answer="লোহার সাতটি খিলান বন্যার পানি থেকে বাজার"), "", "answer_too_long"),
        (written("নীলখারি সেতু সেন বংশের কোন অমল বানান?"), "", "answer_in_question"),
        (written("এটি কে বানান?"), "", "needs_passage"),
        (written("Who built the Nilkhari bridge?"), "", "other_language"),
        (written(), "এটি অমল সেনের তৈরি।", "known_closed_book"),
        (written(), completion("ভাবছি", "length"), "closed_book_unclear"),
    ],
)
def test_each_reject_has_its_reason(reply, closed_book, reason):
    with pytest.raises(BnqaError, match=rf"\(1 {reason}\)"):
        run(reply, closed_book)
