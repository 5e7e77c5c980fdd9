from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.long_context.keyword_reader import keyword_answer
from bnqa.text.answers import holds_answer

DOCUMENTS = [
    {"title": "নীলপুর সেতু", "content": "এটি লোহার তৈরি। সেতুটি ১৯২৪ সালে চালু হয়। এর নকশা করেন রমেশ পাল।"},
    {"title": "লালপুর সেতু", "content": "এটি কাঠের তৈরি। সেতুটি ১৯৫৭ সালে চালু হয়। এর নকশা করেন আয়েশা বেগম।"},
    {"title": "সোনাবিল", "content": "শীতকালে এখানে অনেক পাখি আসে।"},
]


@pytest.mark.parametrize(
    ("question", "answer"),
    [("নীলপুর সেতু কত সালে চালু হয়?", "১৯২৪"), ("লালপুর সেতুর নকশা করেন কে?", "আয়েশা বেগম")],
)
def test_it_answers_from_the_matching_passage_wherever_that_stands(question, answer):
    (reply,) = {keyword_answer(question, order, "bn") for order in permutations(DOCUMENTS)}
    assert holds_answer(reply, answer) and len(reply.split()) <= 3


def test_it_knows_nothing_closed_book():
    assert keyword_answer("নীলপুর সেতু কত সালে চালু হয়?", [], "bn") == ""


@given(*[st.text("কত সেতু।১?a-\n", max_size=30)] * 2)
def test_any_text_gives_a_short_reply(question, content):
    assert len(keyword_answer(question, [{"title": "সেতু", "content": content}], "bn").split()) <= 3
