"""Give every question its distractors, and audit the benchmark for shortcuts."""

from collections.abc import Mapping

from bnqa.files import write_json, write_jsonl
from bnqa.formats.benchmark import read_benchmark
from bnqa.formats.passage_tables import read_passage_table
from bnqa.formats.plain import read_json
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.params.benchmark import QuestionSource
from bnqa.params.passages import PassageSource
from bnqa.params.schema import Params
from bnqa.release.benchmark_card import Origins, benchmark_card, write_benchmark_release
from bnqa.release.licences import Licensed, Model
from bnqa.stages import paths
from bnqa.validation.gate import validate


def run(params: Params) -> None:
    questions, finished = [], []
    imported: dict[str, Licensed] = {}
    for key in (*params.questions.sources, *params.questions.generators):
        path, source = paths.QUESTIONS / f"{key}.jsonl", params.questions.sources.get(key)
        if source and source.as_is:
            finished += (instances := read_benchmark(path))
            imported |= {instance["id"]: Licensed(key, source.licence) for instance in instances}
        else:
            questions += read_questions(path)
    passages = list(read_passage_table(paths.PASSAGES))
    built = build(passages, questions, params.build, params.curate, params.language, params.seed, finished)
    del passages  # A whole wiki's would not fit beside the gate.
    validate("benchmark", built.instances, paths.BENCHMARK, params.language, params.build.documents)
    origins = Origins(
        _credits(params.collect.passages), imported, _generators(params), _credits(params.questions.sources)
    )
    card = benchmark_card(
        built.instances, built.metrics(), params.build, params.language, params.seed, origins
    )
    write_jsonl(paths.BENCHMARK, built.instances)
    write_benchmark_release(paths.BENCHMARK, built.instances, card, params.language)
    write_jsonl(paths.LONG_CONTEXT / "rejected_questions.jsonl", built.rejects)
    write_json(paths.METRICS / "build.json", built.metrics())
    write_json(paths.METRICS / "audit.json", audit(built.instances, params.build.dense, params.seed))


def _credits(sources: Mapping[str, PassageSource | QuestionSource]) -> dict[str, str]:
    return {key: source.credit for key, source in sources.items()}


def _generators(params: Params) -> list[Model]:
    return [
        Model(
            f"Writing questions ({key})",
            str(generator.chat.resolved().model),
            read_json(paths.METRICS / "generate" / f"{key}.json")["signature"],
        )
        for key, generator in params.questions.generators.items()
    ]
