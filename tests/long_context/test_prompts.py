import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.long_context.key_value import key_value_instances, key_value_prompt
from bnqa.long_context.prompts import question_prompt, without_label
from bnqa.params.load import checked
from bnqa.params.reading import Reader

DOCUMENTS = [{"title": "ঢাকা", "content": "প্রথম লেখা।"}, {"title": "", "content": "দ্বিতীয় লেখা।"}]


def reader(**settings):
    return Reader(chat={"model": "any"}, **settings)


def test_the_question_follows_the_numbered_documents():
    prompt = question_prompt(reader(), "কে?", DOCUMENTS, "bn")
    assert prompt.endswith("নথি 1 (ঢাকা): প্রথম লেখা।\nনথি 2: দ্বিতীয় লেখা।\n\nপ্রশ্ন: কে?\nউত্তর:")
    assert prompt.count("কে?") == 1


def test_the_question_can_also_come_first():
    prompt = question_prompt(reader(question_first=True), "কে?", DOCUMENTS, "bn")
    assert prompt.index("কে?") < prompt.index("প্রথম লেখা") < prompt.rindex("কে?")


@pytest.mark.parametrize("documents", [DOCUMENTS, []])
def test_english_instructions_name_the_language_of_the_answer(documents):
    assert "in Bangla" in question_prompt(reader(prompt_language="en"), "কে?", documents, "bn")
    assert "in Tamil" in question_prompt(reader(), "யார்?", documents, "ta")


def test_own_prompts_may_hold_other_braces():
    own = reader(prompt='{documents}|{question} as {"a": 1}', closed_book_prompt="{question}!")
    assert question_prompt(own, "q", DOCUMENTS[1:], "en") == 'Document 1: দ্বিতীয় লেখা।|q as {"a": 1}'
    assert question_prompt(own, "q", [], "en") == "q!"


@given(st.lists(st.sampled_from(["{question}", "{documents}", "\\1", "{", "\n", "\u2028", "ক"])).map("".join))
def test_a_passage_stays_text_on_one_line(text):
    content = f"<{text}>"
    prompt = question_prompt(
        reader(prompt="{documents}\n{question}"), content, [{"title": "", "content": content}], "en"
    )
    flat = content.replace("\n", " ").replace("\u2028", " ")
    assert prompt.splitlines() == [f"Document 1: {flat}", flat]


@pytest.mark.parametrize("reply", ["ঢাকা", "উত্তর: ঢাকা", "উত্তরঃ ঢাকা", "**Answer:** ঢাকা", "**উত্তর**: ঢাকা"])
def test_a_copied_label_is_no_part_of_the_answer(reply):
    assert without_label(reply) == "ঢাকা"


def test_north_is_not_a_label():
    assert without_label("উত্তর দিকে") == "উত্তর দিকে"


@pytest.mark.parametrize("kind", ["uuids", "words"])
def test_key_value_pairs_are_distinct_and_seeded(kind):
    settings = reader(key_value=kind, documents=[75], questions=3)
    instances = key_value_instances(settings, 1)
    assert instances == key_value_instances(settings, 1) != key_value_instances(settings, 2)
    for instance in instances:
        pairs = instance["documents"]
        assert len({text for pair in pairs for text in (pair["title"], pair["content"])}) == 150
        assert f"{instance['question']}: {instance['answer']}\n" in key_value_prompt(
            settings, "k", pairs, "en"
        )
    assert kind == "words" or uuid.UUID(instances[0]["answer"]).version == 4


def test_too_many_word_pairs_are_refused():
    with pytest.raises(BnqaError, match="use uuids"):
        key_value_instances(reader(key_value="words", documents=[140]), 1)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "either"),
        ({"baseline": "keyword", "key_value": "words"}, "needs a chat model"),
        ({"baseline": "keyword", "prompt": "{question}"}, "must hold"),
        ({"baseline": "keyword", "closed_book_prompt": "{documents} {question}"}, "closed-book"),
    ],
)
def test_a_reader_that_makes_no_sense_is_refused(values, message):
    with pytest.raises(BnqaError, match=message):
        checked(Reader, values, "params.yaml")
