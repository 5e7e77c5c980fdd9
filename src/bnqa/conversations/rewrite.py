"""Turning spans into short free-form answers with a chat model, before translation."""

import re
from collections.abc import Sequence

import pandas as pd

from bnqa.conversations.segments import fixed_word
from bnqa.formats.conversations import Conversation
from bnqa.params.chat import ChatSpec
from bnqa.text.normalize import tidy
from bnqa.text.words import terms, words

# The context comes first, so that a server can reuse it for every turn of a conversation.
_PROMPT = """Below are a context, a question about it, and the span of the context that answers it. \
Write the answer in as few words as will do, using only words from the span. Reply with the answer alone.

Context: {story}

Question: {question}
Answer span: {span}
Answer:"""
_MAX_TOKENS = 64
_WRAPPING = re.compile(r"^(?:[*_\s]*answer\s*:)?[*_`\s]*|[*_`\s]*$", re.IGNORECASE)
_NEGATED = re.compile(
    r"(?:\b(?:not|no|never|none|neither|nor|cannot|without)\b|n['’]t\b)(.*?)(?=[,;:.] |\bbut\b|$)", re.I
)


def rewrite_spans(
    segments: pd.DataFrame, conversations: Sequence[Conversation], spec: ChatSpec | None
) -> pd.DataFrame:
    """Replace each span by its rewrite, and keep it in `span`. Without a model, spans stay.

    So does the span of a refused rewrite, which is kept in `refused_rewrite` beside the `refusal`.
    """
    table = segments.assign(span="", refused_rewrite="", refusal="")
    spans = table[(table["form"] == "span") & ~table["fixed"] & (table["source"] != "")]
    if spec is None or spans.empty:
        return table
    from bnqa.models.chat import complete  # Slow to import, and seldom needed.

    by_id = {conversation.id: conversation for conversation in conversations}
    questions = [by_id[row.conversation].turns[row.turn - 1].question for row in spans.itertuples()]
    prompts = [
        _PROMPT.format(story=tidy(by_id[row.conversation].story, "en"), question=question, span=row.source)
        for row, question in zip(spans.itertuples(), questions, strict=True)
    ]
    rows = []
    for span, question, reply in zip(
        spans["source"], questions, complete(spec, prompts, _MAX_TOKENS), strict=True
    ):
        rewrite = _WRAPPING.sub("", tidy(reply.text, "en"))
        refusal = why_unsupported(rewrite, span, question) if reply.finish == "stop" else "unfinished"
        rows.append((span, "span", "", rewrite, refusal) if refusal else (rewrite, "rewrite", span, "", ""))
    table.loc[spans.index, ["source", "form", "span", "refused_rewrite", "refusal"]] = rows
    return table


def why_unsupported(rewrite: str, span: str, question: str) -> str:
    """Why the span does not support the rewrite, or "" if it does. A rewrite may also echo the question."""
    said, given, asked = (set(terms(text, "en")) for text in (rewrite, span, question))
    if not words(rewrite):
        return "empty"
    first, *others = words(rewrite.lower())
    if fixed_word(first, "en") and not (others and first in words(span.lower())):
        return "yes_no_or_unknown"  # Words cannot show that a span means yes, nor "no one" that it means no.
    if said - given - asked:
        return "new_words"
    if not said & (given - asked or given):
        return "nothing_from_span"
    denied = set(terms(" ".join(_NEGATED.findall(span)), "en"))
    if not _NEGATED.search(span) if _NEGATED.search(rewrite) else said & denied:
        return "negation_changed"
    return ""
