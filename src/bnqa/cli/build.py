"""`bnqa build`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from bnqa.cli.options import add_language, refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.files import write_json, write_jsonl, write_parquet, write_text
from bnqa.long_context.from_files import build_from_files
from bnqa.params.benchmark import Build, Dense
from bnqa.params.load import checked
from bnqa.progress import note
from bnqa.release.benchmark_card import Origins, benchmark_card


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
    language, seed, out = options.language, options.seed, options.out
    built = build_from_files(options.passages, options.questions, settings, language, seed, out)
    counts = built.report["build"]
    card = benchmark_card(built.instances, counts, settings, language, seed, Origins())
    write_jsonl(out, built.instances)
    write_text(out.with_suffix(".card.md"), card)
    write_jsonl(out.with_suffix(".rejects.jsonl"), built.rejects)
    write_parquet(out.with_suffix(".rejected-passages.parquet"), built.rejected_passages)
    write_json(out.with_suffix(".audit.json"), built.report)
    note(
        f"{out}: {counts['kept']} instances from {counts['questions']} questions, "
        f"{counts['hard']} of them hard. The card, the rejects and the audit are beside it."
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
