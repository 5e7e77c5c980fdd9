"""Give every question its distractors, and audit the benchmark for shortcuts."""

from bnqa.files import write_json, write_jsonl
from bnqa.formats.benchmark import read_benchmark
from bnqa.formats.passage_tables import read_passage_table
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    questions, finished = [], []
    for key in (*params.questions.sources, *params.questions.generators):
        path = paths.QUESTIONS / f"{key}.jsonl"
        if key in params.questions.sources and params.questions.sources[key].as_is:
            finished += read_benchmark(path)
        else:
            questions += read_questions(path)
    passages = list(read_passage_table(paths.PASSAGES))
    built = build(passages, questions, params.build, params.curate, params.language, params.seed, finished)
    del passages  # A whole wiki's would not fit beside the gate.
    validate("benchmark", built.instances, paths.BENCHMARK, params.language, params.build.documents)
    write_jsonl(paths.BENCHMARK, built.instances)
    write_jsonl(paths.LONG_CONTEXT / "rejected_questions.jsonl", built.rejects)
    write_json(paths.METRICS / "build.json", built.metrics())
    write_json(paths.METRICS / "audit.json", audit(built.instances, params.build.dense, params.seed))
