"""The sheet in which a person accepts, edits or rejects questions. Once saved, it is a question source."""

from collections.abc import Sequence

import pandas as pd

from bnqa.long_context.questions import decision, examine
from bnqa.params.passages import Curate
from bnqa.progress import progress
from bnqa.records import Question


def review_sheet(questions: Sequence[Question], curation: Curate, language: str) -> pd.DataFrame:
    """A row for each question. `problem` says what a build would reject it for."""
    return pd.DataFrame(_row(each, curation, language) for each in progress(questions, "Screening questions"))


def _row(question: Question, curation: Curate, language: str) -> dict[str, str]:
    outcome = examine(question, curation, language)
    return {
        "decision": decision(question).replace("pending", ""),
        "question": question.question,
        "answers": "\n".join(" ".join(answer.split()) for answer in question.answers),
        "problem": outcome if isinstance(outcome, str) else "",
        **{name: getattr(question, name) for name in ("title", "context", "id", "url", "licence", "source")},
    }
