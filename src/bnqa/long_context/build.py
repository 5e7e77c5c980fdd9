"""From curated passages and questions to a benchmark."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np

from bnqa.errors import BnqaError
from bnqa.formats.benchmark import Instance, content_id
from bnqa.long_context.as_is import adopt
from bnqa.long_context.audit import is_hard, shown
from bnqa.long_context.distractors import Pool, Search
from bnqa.long_context.questions import WITHOUT_SPAN, Reject, distinct_ids, reject, screen
from bnqa.models.embeddings import embed
from bnqa.params.benchmark import Build, Dense
from bnqa.params.passages import Curate
from bnqa.progress import progress
from bnqa.records import Passage, Question

_REMEDIES = {
    "too_few_distractors": "Give more passages from other articles, or ask for fewer documents.",
    "other_language": "Set the language to that of the questions.",
    "not_reviewed": "Write accept in the decision column of the rows to keep.",
    "other_document_count": "Set build.documents to the number that the benchmark has.",
}


class Built(NamedTuple):
    instances: list[Instance]
    rejects: list[Reject]

    def metrics(self) -> dict[str, Any]:
        reasons = Counter(each.reason for each in self.rejects)
        questions = len(self.instances) + len(self.rejects)
        with_span = questions - sum(reasons[reason] for reason in WITHOUT_SPAN)
        return {
            "questions": questions,
            "with_span": with_span,
            "kept": len(self.instances),
            "kept_percent_of_with_span": round(100 * len(self.instances) / with_span, 2),
            "hard": sum(instance["metadata"]["hard"] for instance in self.instances),
            "rejected": dict(sorted(reasons.items())),
        }


def build(
    passages: Sequence[Passage],
    questions: Sequence[Question],
    settings: Build,
    curation: Curate,
    language: str,
    seed: int,
    finished: Sequence[Instance] = (),
) -> Built:
    """An instance or a reject for each question. `finished` instances keep their own documents."""
    usable, rejects = screen(questions, curation, language)
    instances, faulty = adopt(finished, settings.documents, language)
    rejects += faulty
    if usable:
        pool = Pool([*passages, *_other_golds(usable)], usable, language)
        topical = _topical(pool, usable, settings.dense) if settings.dense.enabled else {}
        for question in progress(usable, "Choosing distractors"):
            random = Random(f"{seed} {question.id}")
            distractors = Search(pool, question).distractors(settings, topical.get(question.id, []), random)
            if len(distractors) < settings.documents - 1:
                rejects.append(reject(question, "too_few_distractors"))
            else:
                instances.append(_instance(question, distractors, settings, language, random))
    if not instances:
        raise BnqaError(_why_nothing(rejects))
    for instance, name in zip(instances, distinct_ids(each["id"] for each in instances), strict=True):
        instance.update(id=name, metadata={**instance["metadata"], "hard": is_hard(instance)})
    return Built(instances, rejects)


def _gold(question: Question) -> Passage:
    return Passage(
        id=f"{content_id(question.context)}#1",
        text=question.context,
        title=question.title,
        url=question.url,
        licence=question.licence,
        source=question.source,
    )


def _other_golds(questions: Sequence[Question]) -> list[Passage]:
    """Golds serve other questions as distractors, unless a missing title hides their article."""
    return list({question.context: _gold(question) for question in questions if question.title}.values())


def _topical(pool: Pool, questions: Sequence[Question], dense: Dense) -> dict[str, list[int]]:
    """Each question's shortlist, ordered by closeness to the question and its gold together."""
    shortlists = [
        Search(pool, each).shortlist(dense.shortlist) for each in progress(questions, "Shortlisting")
    ]
    places = sorted({at for shortlist in shortlists for at in shortlist})
    passages = [*(pool.passages[at] for at in places), *map(_gold, questions)]
    vectors = embed(dense, [shown(passage.title, passage.text) for passage in passages], "document")
    topics = vectors[len(places) :] + embed(dense, [each.question for each in questions], "query")
    ordered = {}
    for question, shortlist, topic in zip(questions, shortlists, topics, strict=True):
        closeness = vectors[np.searchsorted(places, shortlist)] @ topic
        ordered[question.id] = [shortlist[at] for at in np.argsort(-closeness, kind="stable")]
    return ordered


def _instance(
    question: Question, distractors: list[Passage], settings: Build, language: str, random: Random
) -> Instance:
    gold = _gold(question)
    passages = [gold, *distractors]
    random.shuffle(passages)
    titles = [passage.title for passage in passages]
    # A field that some document lacks would mark that one out, so then none shows it.
    has_titles = settings.titles and all(titles) and _mostly_distinct(titles)
    documents = [
        {"title": passage.title if has_titles else "", "content": passage.text, "source": source}
        for passage, source in zip(passages, _sources(passages), strict=True)
    ]
    return {
        "id": question.id,
        "question": question.question,
        "language": language,
        "documents": documents,
        "answer": question.answers[0],
        "answers": list(question.answers),
        "relevant_document_index": passages.index(gold),
        "context_length": len(passages),
        "metadata": {
            "source_dataset": question.source,
            "retrieval_method": "bm25+dense" if settings.dense.enabled else "bm25",
            "passage_id": content_id(question.context),
            "credits": list(map(_credit, passages)),
        },
    }


def _sources(passages: Sequence[Passage]) -> list[str]:
    """Each document's address if all are on one site, and otherwise the same list of sources for all."""
    urls = [passage.url for passage in passages]
    sites = {urlsplit(url).netloc for url in urls}
    if len(sites) == 1 and all(sites) and _mostly_distinct(urls):
        return urls
    return [", ".join(sorted({passage.source for passage in passages} - {""}))] * len(passages)


def _mostly_distinct(names: Sequence[str]) -> bool:
    """Where a few articles give all the distractors, the gold's name is the one that is not repeated."""
    return 2 * list(Counter(names).values()).count(1) >= len(names)


def _credit(passage: Passage) -> dict[str, str]:
    names = ("id", "title", "source", "url", "revision", "topic", "licence")
    return {name: getattr(passage, name) for name in names if getattr(passage, name)}


def _why_nothing(rejects: Sequence[Reject]) -> str:
    reasons = Counter(each.reason for each in rejects).most_common()
    counts = ", ".join(f"{count} {reason}" for reason, count in reasons) or "there are no questions"
    remedy = "Give questions whose answer is a span of their passage."
    remedy = next((_REMEDIES[reason] for reason, _ in reasons if reason in _REMEDIES), remedy)
    return f"No instance could be built ({counts}). {remedy}"
