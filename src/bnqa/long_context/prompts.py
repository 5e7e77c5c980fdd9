"""What a reader is asked, in each language that has instructions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bnqa.long_context.grid import Document
from bnqa.params.reading import Reader
from bnqa.text import languages


class Wording(NamedTuple):
    open_book: str
    closed_book: str
    document: str
    question: str
    answer: str


_WORDINGS = {
    "bn": Wording(
        "নিচের নথিগুলো পড়ে প্রশ্নের উত্তর দিন। সব নথি প্রাসঙ্গিক নয়। নথিতে যেভাবে আছে সেভাবে, যত কম শব্দে সম্ভব, "
        "শুধু উত্তরটি লিখুন।",
        "যত কম শব্দে সম্ভব, বাংলায় শুধু প্রশ্নের উত্তরটি লিখুন।",
        "নথি",
        "প্রশ্ন",
        "উত্তর",
    ),
    "en": Wording(
        "Read the documents and answer the question. Not every document is relevant. "
        "Write only the answer, in as few words as possible, in {language} as the document has it.",
        "Answer the question. Write only the answer, in as few words as possible, in {language}.",
        "Document",
        "Question",
        "Answer",
    ),
    "de": Wording(
        "Lies die Dokumente und beantworte die Frage. Nicht jedes Dokument ist relevant. "
        "Schreibe nur die Antwort, so kurz wie möglich und so, wie sie im Dokument steht.",
        "Beantworte die Frage. Schreibe nur die Antwort, so kurz wie möglich.",
        "Dokument",
        "Frage",
        "Antwort",
    ),
}
_SLOT = re.compile(r"\{(documents|question|language)\}")
_ANSWER_LABEL = re.compile(
    rf"\A[*\s]*(?:{'|'.join(wording.answer for wording in _WORDINGS.values())})\**\s*[:ঃ][*\s]*",
    re.IGNORECASE,
)


def question_prompt(reader: Reader, question: str, documents: Sequence[Document], language: str) -> str:
    """The question comes last, so that a server can reuse its work on a prefix."""
    words = _WORDINGS.get(reader.prompt_language or language, _WORDINGS["en"])
    ending = f"{words.question}: {{question}}\n{words.answer}:"
    if not documents:
        return fill(reader.closed_book_prompt or f"{words.closed_book}\n\n{ending}", question, "", language)
    lines = [f"{words.question}: {_one_line(question)}", ""] if reader.question_first else []
    for number, document in enumerate(documents, 1):
        title = f" ({document['title']})" if document["title"] else ""
        lines.append(_one_line(f"{words.document} {number}{title}: {document['content']}"))
    template = reader.prompt or f"{words.open_book}\n\n{{documents}}\n\n{ending}"
    return fill(template, question, "\n".join(lines), language)


def fill(template: str, question: str, documents: str, language: str) -> str:
    """Fill every slot in one pass, so that braces in a passage or a question stay text."""
    name = languages.language(language).name
    values = {"documents": documents, "question": _one_line(question), "language": name}
    return _SLOT.sub(lambda slot: values[slot[1]], template)


def without_label(reply: str) -> str:
    """The reply without the "Answer:" that models copy from the prompt."""
    return _ANSWER_LABEL.sub("", reply)


def _one_line(text: str) -> str:
    """With line breaks, a passage could pass for several documents, or for the question."""
    return " ".join(text.splitlines()).strip()
