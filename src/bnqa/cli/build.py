"""`bnqa build`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from bnqa.cli.options import add_language, refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.files import write_json, write_jsonl, write_parquet
from bnqa.formats.passages import read_source
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.long_context.curate import curate, curation_metrics
from bnqa.params.benchmark import Build, Dense
from bnqa.params.load import checked
from bnqa.params.passages import Curate, PassageSource
from bnqa.progress import note
from bnqa.records import Passage
from bnqa.validation.gate import validate


def add_arguments(parser: ArgumentParser) -> None:
    add_passages(parser)
    add_questions(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="the benchmark, as JSON Lines"
    )
    parser.add_argument(
        "--documents", type=int, default=Build().documents, metavar="N", help="in each (default: %(default)s)"
    )
    parser.add_argument(
        "--dense",
        nargs="?",
        const=Dense().model,
        metavar="MODEL",
        help="add dense retrieval with a sentence-transformers model (default: %(const)s)",
    )
    parser.add_argument("--no-titles", action="store_true", help="leave the documents' titles empty")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    add_language(parser)


def run(options: Namespace) -> None:
    dense = {"enabled": True, "model": options.dense} if options.dense else {}
    values = {"documents": options.documents, "titles": not options.no_titles, "dense": dense}
    settings = checked(Build, values, "bnqa build")
    check_out(options.out, [*options.passages, *options.questions])
    questions = [question for path in options.questions for question in read_questions(path)]
    passages, dropped = curate(articles(options.passages), Curate(), options.language)
    curation = curation_metrics(passages, dropped)
    built = build(passages, questions, settings, Curate(), options.language, options.seed)
    del passages  # A whole wiki's would not fit beside the gate.
    validate("benchmark", built.instances, options.out, options.language, settings.documents)
    report = {
        "curate": curation,
        "build": built.metrics(),
        **audit(built.instances, settings.dense, options.seed),
    }
    write_jsonl(options.out, built.instances)
    write_jsonl(options.out.with_suffix(".rejects.jsonl"), built.rejects)
    write_parquet(options.out.with_suffix(".rejected-passages.parquet"), dropped)
    write_json(options.out.with_suffix(".audit.json"), report)
    note(
        f"{options.out}: {len(built.instances)} instances from {len(questions)} questions, "
        f"{report['build']['hard']} of them hard. The rejects and the audit are beside it."
    )


def add_passages(parser: ArgumentParser) -> None:
    _add_sources(parser, "--passages", "a dump, a folder or archive of text, or a table")


def add_questions(parser: ArgumentParser) -> None:
    _add_sources(parser, "--questions", "SQuAD, BanglaRQA, a benchmark, a table or a reviewed sheet")


def check_out(out: Path, inputs: Sequence[Path]) -> None:
    """Refuse a bad name before the work, and not after it."""
    if out.is_dir() or out.suffix.lower() not in ("", ".jsonl", ".ndjson", ".json"):
        raise BnqaError(f"{out}: the output is a file of JSON Lines. Give a name that ends in .jsonl.")
    refuse_overwriting(out, *inputs)


def articles(paths: Sequence[Path]) -> Iterator[Passage]:
    for path in paths:
        yield from read_source(PassageSource(path=str(path)), path.name.partition(".")[0])


def _add_sources(parser: ArgumentParser, flag: str, kinds: str) -> None:
    parser.add_argument(
        flag,
        type=Path,
        action="extend",
        nargs="+",
        required=True,
        metavar="PATH",
        help=f"{kinds}; repeatable",
    )
