"""Baselines that need no fine-tuning: the majority answer, word overlap, and a chat model zero-shot."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bnqa.conversations.baselines.answers import Run
from bnqa.conversations.baselines.inputs import turn_examples
from bnqa.formats.conversations import Conversation
from bnqa.long_context.keyword_reader import keyword_answer
from bnqa.long_context.prompts import without_label
from bnqa.models.chat import chat_signature, complete
from bnqa.models.training import Prompt
from bnqa.params.chat import ChatSpec
from bnqa.progress import progress
from bnqa.text import languages
from bnqa.text.answers import answer_tokens
from bnqa.text.words import terms

_REPLY_TOKENS = 256  # Many tokenizers spend several on each Bangla letter.
_INSTRUCTION = (
    "Read the passage, and answer the last question of the conversation in {row.name}, in as few words "
    'as you can. Where it fits, answer just "{row.yes}" or "{row.no}". If the passage does not say, '
    'answer "{row.unknown}".'
)


def majority(train: Iterable[Conversation], test: Sequence[Conversation], language: str) -> Run:
    """The training split's most common answer, to every question."""
    spellings = Counter(turn.answer for each in progress(train, "Counting answers") for turn in each.turns)
    meanings = {
        answer: " ".join(answer_tokens(answer, language))
        for answer in progress(spellings, "Merging spellings")
    }
    counts: Counter[str] = Counter()
    for answer, count in spellings.items():
        counts[meanings[answer]] += count
    commonest = max(spellings, key=lambda answer: (counts[meanings[answer]], spellings[answer]))
    turns = ((conversation.id, turn.turn_id) for conversation in test for turn in conversation.turns)
    return Run(dict.fromkeys(turns, commonest), "majority")


def word_overlap(test: Sequence[Conversation], language: str) -> Run:
    """Words near the question's, from the sentence most like it."""

    def answer(prompt: Prompt) -> str:
        question = prompt.question
        # A follow-up such as "Why?" shares no word with the passage, so it borrows the turn before.
        if prompt.history and set(terms(question, language)).isdisjoint(terms(prompt.passage, language)):
            question = " ".join((*prompt.history[-1], question))
        found = keyword_answer(question, [{"title": "", "content": prompt.passage}], language)
        return found or languages.language(language).unknown

    examples = (
        item for each in progress(test, "Answering") for item in turn_examples([each], language).items()
    )
    return Run({key: answer(example.prompt) for key, example in examples}, "word overlap")


def zero_shot(spec: ChatSpec, test: Sequence[Conversation], language: str) -> Run:
    examples = turn_examples(test, language)
    prompts = [chat_prompt(example.prompt, language) for example in examples.values()]
    replies = complete(spec, prompts, _REPLY_TOKENS, first_line=True)
    endings = Counter(reply.finish for reply in replies)
    counts = {
        "inputs": len(replies),
        "answers_cut": endings["length"],
        "answers_refused": endings["filtered"],
    }
    answers = (without_label(reply.text) for reply in replies)
    return Run(dict(zip(examples, answers, strict=True)), chat_signature(spec), counts={"test": counts})


def chat_prompt(prompt: Prompt, language: str) -> str:
    """Each text is on one line, so none can pose as another turn."""
    turns = "".join(f"Question: {question}\nAnswer: {answer}\n" for question, answer in prompt.history)
    instruction = _INSTRUCTION.format(row=languages.language(language))
    return f"{instruction}\n\nPassage: {prompt.passage}\n\n{turns}Question: {prompt.question}\nAnswer:"
