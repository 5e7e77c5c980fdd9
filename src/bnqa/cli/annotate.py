"""`bnqa annotate`"""

import threading
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from bnqa.annotation.answering import AnsweringTask
from bnqa.annotation.rating import RatingTask
from bnqa.annotation.study import sole_writer
from bnqa.cli.options import add_language, refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.progress import note

_FILES = {  # What each task reads, and where it saves.
    "rate": (Path("data/calibration/sample.csv"), Path("annotations/ratings.jsonl")),
    "answer": (Path("data/splits/test.jsonl"), Path("annotations/answers.jsonl")),
}
_VERSIONED_SAMPLE = Path("data/calibration/drawn.csv")  # Unlike its copy, it follows a pull or a checkout.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        help="a table of source and translation, or conversations (default: the pipeline's own)",
    )
    parser.add_argument("--task", choices=_FILES, default="rate", help="default: %(default)s")
    parser.add_argument(
        "--out", type=Path, help="JSON Lines to add to (default: annotations/ratings.jsonl or answers.jsonl)"
    )
    parser.add_argument(
        "--per-person", type=int, metavar="N", help="default: every translation, or 5 conversations"
    )
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this computer only")
    parser.add_argument("--port", type=int, help="default: the first free one from 7860")
    add_language(parser)


def run(options: Namespace) -> None:
    file, out = _files(options)
    with sole_writer(out):
        kind = RatingTask if options.task == "rate" else AnsweringTask
        _serve(kind(file, out, options.per_person, options.language), options)


def _serve(task: RatingTask | AnsweringTask, options: Namespace) -> None:
    if find_spec("gradio") is None:
        raise BnqaError("The app needs Gradio, from the extra bnqa[annotate]. Run: pip install 'gradio>=5'")
    from bnqa.annotation.app import serve

    try:
        address = serve(task, options.host, options.port)
    except OSError as error:
        place = f"{options.host}, port {options.port or '7860 and up'}"
        raise BnqaError(f"Cannot listen on {place}. Give another --port or --host.") from error
    if isinstance(task, AnsweringTask):
        note(f"Finished conversations are exported to {task.predictions}.")
    if options.host not in ("127.0.0.1", "localhost"):
        note("There is no login: anyone who can reach this address can read the texts and take part.")
    print(f"Open {address} in a browser. Work is saved to {task.journal.path}. Ctrl+C stops.", flush=True)
    with suppress(KeyboardInterrupt):
        threading.Event().wait()


def _files(options: Namespace) -> tuple[Path, Path]:
    default_file, default_out = _FILES[options.task]
    file, out = options.file or default_file, options.out or default_out
    if options.file is None and options.task == "rate" and _VERSIONED_SAMPLE.exists():
        file = _VERSIONED_SAMPLE
    if options.file is None and not file.exists():
        raise BnqaError(f"{file}: not there yet. Run `dvc repro` first, or name a file.")
    if options.per_person is not None and options.per_person < 1:
        raise BnqaError(f"--per-person is {options.per_person}. Give 1 or more.")
    if options.port is not None and not 0 < options.port < 2**16:
        raise BnqaError(f"--port is {options.port}. Give one from 1 to 65535.")
    if out.suffix.lower() != ".jsonl":
        raise BnqaError(f"{out}: give --out a name that ends in .jsonl.")
    refuse_overwriting(out, file)
    if any(out.resolve().is_relative_to(made.parent.resolve()) for made, _ in _FILES.values()):
        raise BnqaError(f"{out}: the pipeline replaces what is in that folder. Give --out another place.")
    return file, out
