"""Have one chat model write questions about the curated passages."""

from collections import Counter

from bnqa.files import write_json, write_jsonl
from bnqa.formats.passage_tables import read_passage_table
from bnqa.long_context.generate import generate
from bnqa.models.chat import chat_signature
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    settings = params.questions.generators[key]
    passages = list(read_passage_table(paths.PASSAGES))
    kept, rejects = generate(passages, settings, params.curate, params.language, params.seed)
    write_jsonl(paths.QUESTIONS / f"{key}.jsonl", kept)
    write_jsonl(paths.LONG_CONTEXT / "rejected_generated" / f"{key}.jsonl", rejects)
    rejected = dict(sorted(Counter(each.reason for each in rejects).items()))
    metrics = {"kept": len(kept), "rejected": rejected, "signature": chat_signature(settings.chat)}
    write_json(paths.METRICS / "generate" / f"{key}.json", metrics)
