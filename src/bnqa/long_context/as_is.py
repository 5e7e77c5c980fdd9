"""Taking a finished benchmark with its own distractors. Only its encoding is changed."""

from collections.abc import Sequence

from bnqa.formats.benchmark import Instance
from bnqa.long_context.questions import Reject
from bnqa.text.answers import holds_answer
from bnqa.text.languages import LANGUAGES
from bnqa.text.normalize import normalize
from bnqa.validation.facts import benchmark_facts


def adopt(
    instances: Sequence[Instance], documents: int, language: str
) -> tuple[list[Instance], list[Reject]]:
    """The instances that can pass the gate, and the others, so that one fault does not stop a whole file."""
    normal = [_normalized(instance, language) for instance in instances]
    kept, rejects = [], []
    for instance, facts in zip(normal, benchmark_facts(normal, language), strict=True):
        faults = {
            "other_document_count": facts["documents"] != documents,
            "answer_not_in_passage": not facts["gold_holds_answer"],
            "answer_in_distractor": facts["answer_in_distractor"],
            "repeated_document": facts["repeated_documents"],
            "bijoy_encoding": not facts["normalized"],
        }
        if reason := next((name for name, found in faults.items() if found), ""):
            source = str(instance["metadata"].get("source_dataset", ""))
            rejects.append(
                Reject(instance["id"], source, reason, instance["question"], tuple(instance["answers"]))
            )
        else:
            kept.append(instance)
    return kept, rejects


def _normalized(instance: Instance, language: str) -> Instance:
    code = instance["language"] if instance["language"] in LANGUAGES else language
    gold = instance["documents"][instance["relevant_document_index"]]["content"]
    answers = [normalize(answer, code) for answer in instance["answers"]]
    # Lost in the Middle promises only that the gold holds one of the references.
    held = next((answer for answer in answers if holds_answer(gold, answer, code)), answers[0])
    return {
        **instance,
        "question": normalize(instance["question"], code),
        "language": code,
        "documents": [
            {**document, **{key: normalize(document[key], code) for key in ("title", "content")}}
            for document in instance["documents"]
        ],
        "answer": held,
        "answers": answers,
        "context_length": len(instance["documents"]),
    }
