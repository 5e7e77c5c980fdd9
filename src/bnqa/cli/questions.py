"""`bnqa questions generate` and `bnqa questions export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bnqa.cli.build import add_passages, add_questions, check_out
from bnqa.cli.chat_options import add_chat_options, chat_values
from bnqa.cli.options import add_language
from bnqa.errors import BnqaError
from bnqa.files import write_jsonl
from bnqa.formats.questions import read_questions
from bnqa.formats.tables import SHEET_SUFFIXES, write_sheet
from bnqa.long_context.curate import curate
from bnqa.long_context.from_files import articles
from bnqa.long_context.generate import generate
from bnqa.long_context.review import review_sheet
from bnqa.params.benchmark import Generator
from bnqa.params.chat import PRESETS, ChatSpec
from bnqa.params.load import checked
from bnqa.params.passages import Curate
from bnqa.progress import note


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    defaults = Generator(chat=ChatSpec())

    writer = actions.add_parser("generate", help="have a chat model write questions about passages")
    add_passages(writer)
    writer.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="the questions, as JSON Lines"
    )
    writer.add_argument(
        "--count",
        type=int,
        default=defaults.passages,
        metavar="N",
        help="passages to use (default: %(default)s)",
    )
    writer.add_argument(
        "--max-tokens",
        type=int,
        default=defaults.max_tokens,
        metavar="N",
        help="a reply (default: %(default)s)",
    )
    writer.add_argument("--preset", choices=PRESETS, help="a known model, in place of --base-url and --model")
    writer.add_argument("--seed", type=int, default=1, metavar="N")
    add_language(writer)
    add_chat_options(writer)
    writer.set_defaults(action=_generate)

    exporter = actions.add_parser("export", help="write questions to a spreadsheet for review")
    add_questions(exporter)
    exporter.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new .xlsx, .csv or .tsv")
    add_language(exporter)
    exporter.set_defaults(action=_export)


def run(options: Namespace) -> None:
    options.action(options)


def _generate(options: Namespace) -> None:
    chat = {"preset": options.preset, **chat_values(options)}
    values = {"chat": chat, "passages": options.count, "max_tokens": options.max_tokens}
    settings = checked(Generator, values, "bnqa questions generate")
    check_out(options.out, options.passages)
    passages, _ = curate(articles(options.passages), Curate(), options.language)
    kept, rejects = generate(passages, settings, Curate(), options.language, options.seed)
    write_jsonl(options.out, kept)
    write_jsonl(options.out.with_suffix(".rejects.jsonl"), rejects)
    note(f"{options.out}: {len(kept)} questions. The {len(rejects)} rejects are beside it.")


def _export(options: Namespace) -> None:
    if options.out.suffix.lower() not in SHEET_SUFFIXES:
        raise BnqaError(f"{options.out}: not the name of a spreadsheet. End it in .xlsx, .csv or .tsv.")
    if options.out.exists():
        raise BnqaError(
            f"{options.out} exists, and may hold someone's decisions. Move it or use another name."
        )
    questions = [question for path in options.questions for question in read_questions(path)]
    write_sheet(options.out, review_sheet(questions, Curate(), options.language))
    note(
        f"{options.out}: {len(questions)} questions. Write accept, edit or reject under `decision`, "
        "correct questions and answers in place, and give the sheet to `bnqa build --questions`."
    )
