"""The options with which `init` and `use` make a profile of the user's own files."""

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from bnqa.errors import BnqaError
from bnqa.params.profiles import OWN
from bnqa.params.sample import default_translator
from bnqa.params.translator import PRESETS
from bnqa.text.languages import LANGUAGES

_FILES = {
    "conversations": "English conversations to translate",
    "passages": "a dump, a folder or archive of text, or a table",
    "questions": "questions with their answers and contexts",
}


def add_own_files(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(f"your own files, in place of a profile (saved as profiles/{OWN}.yaml)")
    for name, summary in _FILES.items():
        group.add_argument(
            f"--{name}", type=Path, action="extend", nargs="+", default=[], metavar="PATH", help=summary
        )
    group.add_argument(
        "--language", choices=LANGUAGES, metavar="CODE", help="one of %(choices)s (default: bn)"
    )
    group.add_argument(
        "--system",
        choices=[name for name, preset in PRESETS.items() if preset.model],
        metavar="NAME",
        help=f"who translates: %(choices)s (default: {default_translator('bn')}; "
        f"{default_translator('de')} for German)",
    )


def own_profile(options: Namespace, project: Path) -> dict[str, Any]:
    """What differs from the defaults, or nothing if the options name no file."""
    _refuse_mismatches(options)
    language = options.language or "bn"
    values: dict[str, Any] = {}
    if options.questions:
        values["collect"] = {"passages": _sources(options.passages or options.questions, project)}
        values["questions"] = {"sources": _sources(options.questions, project)}
        values["read"] = {"readers": {"keyword": {"baseline": "keyword"}}}
    if options.conversations:
        sources = _sources(options.conversations, project)
        if len(sources) == 1:  # Whatever its name suggests, it has to fill every split.
            sources = {key: source | {"role": "mixed"} for key, source in sources.items()}
        values["conversations"] = {"sources": sources}
        values["translate"] = {"system": {"name": options.system or default_translator(language)}}
    return values and {"language": language, **values}


def _refuse_mismatches(options: Namespace) -> None:
    named = any(getattr(options, name) for name in _FILES)
    if named and options.profile:
        raise BnqaError("Give either a profile or your own files.")
    if options.language and not named:
        raise BnqaError(
            "--language is for your own files. Add --conversations, or --passages and --questions."
        )
    if options.system and not options.conversations:
        raise BnqaError("--system translates conversations. Add --conversations FILE.")
    if options.passages and not options.questions:
        raise BnqaError(
            "A benchmark needs questions about the passages. Add --questions FILE, with the columns "
            "question, answer and context. `bnqa questions generate` has a chat model write one."
        )


def _sources(paths: Sequence[Path], project: Path) -> dict[str, dict[str, str]]:
    sources: dict[str, dict[str, str]] = {}
    home = Path(os.path.abspath(project))  # noqa: PTH100
    for given in dict.fromkeys(paths):
        path = Path(os.path.abspath(given.expanduser()))  # noqa: PTH100  A link's name may give its format.
        if not path.exists():
            raise BnqaError(f"{given}: no such file or folder. Correct the path.")
        if home.is_relative_to(path):
            raise BnqaError(f"{given}: holds the project itself. Keep your files in a folder of their own.")
        stem = "-".join(re.findall(r"[A-Za-z0-9]+", path.name.partition(".")[0]))
        stem = stem if re.search("[A-Za-z]", stem) else OWN
        keys = chain([stem], (f"{stem}-{number}" for number in count(2)))
        key = next(key for key in keys if key.lower() not in map(str.lower, sources))
        sources[key] = {"path": str(path.relative_to(home) if path.is_relative_to(home) else path)}
    return sources
