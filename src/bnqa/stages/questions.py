"""Import one file of questions, or a finished benchmark."""

from pathlib import Path

from bnqa.files import write_jsonl
from bnqa.formats.benchmark import read_benchmark
from bnqa.formats.questions import read_questions
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    source = params.questions.sources[key]
    path = Path(source.path)
    records = read_benchmark(path) if source.as_is else read_questions(path, key, source.licence)
    write_jsonl(paths.QUESTIONS / f"{key}.jsonl", records)
