"""Having a reader answer every question in every cell of the grid."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from bnqa.formats.benchmark import Instance
from bnqa.long_context import keyword_reader
from bnqa.long_context.grid import Cell, Document, contexts, grid, seeded_sample
from bnqa.long_context.key_value import key_value_prompt
from bnqa.long_context.prompts import question_prompt
from bnqa.models.chat import Reply, chat_signature, complete, workload
from bnqa.params.reading import Reader
from bnqa.progress import note, progress
from bnqa.text.bijoy import refuse_bijoy
from bnqa.text.languages import language
from bnqa.text.words import script_share

_QUESTIONS_A_ROUND = 100  # The prompts of a whole benchmark would fill gigabytes.


class _Trial(NamedTuple):
    item: int  # The instance's place in the sample, since an imported file may repeat an id.
    instance: Instance
    cell: Cell
    documents: list[Document]


@dataclass(frozen=True)
class DryRun:
    requests: int
    cached: int
    prompt_tokens: int
    most_reply_tokens: int
    dollars: float | None  # None where prices are not known.


def read(instances: Sequence[Instance], reader: Reader, seed: int) -> pd.DataFrame:
    """One row for each question in each cell, with the reply and all that scoring it needs."""
    rows = []
    for trials in _rounds(instances, reader, seed):
        rows += [
            {
                "item": item,
                "id": instance["id"],
                "passage_id": str(instance["metadata"]["passage_id"]),
                "hard": bool(instance["metadata"].get("hard")),
                "language": instance["language"],
                **cell._asdict(),
                "question": instance["question"],
                "answers": instance["answers"],
                "reply": reply.text,
                "finish": reply.finish,
                "prompt_tokens": reply.prompt_tokens,
            }
            for (item, instance, cell, _), reply in zip(trials, _replies(trials, reader), strict=True)
        ]
    answers = pd.DataFrame(rows).sort_values(["item", "documents", "position"], ignore_index=True)
    if reader.chat and (answers["prompt_tokens"] == 0)[answers["finish"] != "filtered"].any():
        note("The server did not report prompt tokens, so a prompt that it cut could not be detected.")
    # With no controls, an instance that is too short for every size has no row.
    unasked = len(instances[: reader.questions]) - answers["item"].nunique()
    return answers.assign(unasked=unasked, signature=_signature(reader, answers["language"].unique(), seed))


def dry_run(instances: Sequence[Instance], reader: Reader, seed: int) -> DryRun:
    """What `read` would still have to ask, and what that would cost."""
    if not reader.chat:
        return DryRun(0, 0, 0, 0, 0.0)
    parts = [
        workload(reader.chat, _prompts(trials, reader), reader.max_tokens, first_line=True)
        for trials in _rounds(instances, reader, seed)
    ]
    requests, prompt_tokens = sum(part.requests for part in parts), sum(part.prompt_tokens for part in parts)
    reply_tokens, chat = requests * reader.max_tokens, reader.chat.resolved()
    dollars = None if chat.base_url else 0.0
    if chat.prompt_price is not None and chat.reply_price is not None:
        dollars = (prompt_tokens * chat.prompt_price + reply_tokens * chat.reply_price) / 1e6
    return DryRun(requests, sum(part.cached for part in parts), prompt_tokens, reply_tokens, dollars)


def _rounds(instances: Sequence[Instance], reader: Reader, seed: int) -> Iterator[list[_Trial]]:
    sample = seeded_sample(instances, reader.questions, seed)
    cells = grid(reader, max(len(instance["documents"]) for instance in sample))
    _check_text(sample)
    if short := sum(len(instance["documents"]) < cells[-1].documents for instance in sample):
        note(f"{short:,} instances have under {cells[-1].documents} documents, and skip the larger cells.")

    def longest_context(item: int) -> int:
        shown = contexts(sample[item], cells, seed).values()
        return sum(len(document["content"]) for document in max(shown, key=len, default=[]))

    # The longest go first, so that a window that is too small shows before anything is spent.
    items = sorted(range(len(sample)), key=longest_context, reverse=True)
    starts = range(0, len(items), _QUESTIONS_A_ROUND)
    for start in progress(starts, f"Rounds of {_QUESTIONS_A_ROUND} questions") if starts[1:] else starts:
        yield [
            _Trial(item, sample[item], cell, documents)
            for item in items[start : start + _QUESTIONS_A_ROUND]
            for cell, documents in contexts(sample[item], cells, seed).items()
        ]


def _check_text(sample: Sequence[Instance]) -> None:
    for instance in sample:
        language(str(instance["language"]))
        gold = instance["documents"][instance["relevant_document_index"]]["content"]
        for text in (instance["question"], gold, *instance["answers"]):
            refuse_bijoy(text, f"question {instance['id']}")
    # A file that names no language gets its layout's, and with it the wrong prompt and word rules.
    if sum(script_share(item["question"], item["language"]) < 0.2 for item in sample) > len(sample) / 2:
        note(
            f"The questions do not look like `{sample[0]['language']}`. Give their language with --language."
        )


def _replies(trials: Sequence[_Trial], reader: Reader) -> list[Reply]:
    if reader.chat:
        return complete(reader.chat, _prompts(trials, reader), reader.max_tokens, first_line=True)
    return [
        Reply(keyword_reader.keyword_answer(instance["question"], documents, instance["language"]))
        for _, instance, _, documents in trials
    ]


def _prompts(trials: Sequence[_Trial], reader: Reader) -> list[str]:
    write = key_value_prompt if reader.key_value else question_prompt
    return [
        write(reader, instance["question"], shown, instance["language"]) for _, instance, _, shown in trials
    ]


def _signature(reader: Reader, languages: Sequence[str], seed: int) -> str:
    if not reader.chat:
        return f"{keyword_reader.SIGNATURE}|seed:{seed}"
    write = key_value_prompt if reader.key_value else question_prompt
    blanks: list[list[Document]] = [[], [{"title": "t", "content": "c"}]]
    wording = "".join(write(reader, "q", shown, code) for code in sorted(languages) for shown in blanks)
    task = f"key-value-{reader.key_value}" if reader.key_value else "questions"
    return (
        f"{chat_signature(reader.chat)}|task:{task}|prompt:{hashlib.sha256(wording.encode()).hexdigest()[:8]}"
        f"|max_tokens:{reader.max_tokens}|seed:{seed}"
    )
