"""`bnqa translate`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from bnqa.cli.chat_options import add_chat_options, chat_values
from bnqa.cli.options import add_cluster, add_language, refuse_overwriting
from bnqa.files import write_text
from bnqa.formats.plain import format_suffix, read_lines
from bnqa.models.cluster import on_cluster
from bnqa.models.translators import system_signature, translate_texts
from bnqa.params.load import checked
from bnqa.params.translator import PRESETS, SystemSpec
from bnqa.progress import note
from bnqa.text.normalize import tidy

_CHOICES = {
    "precision": "auto is int8 on a CPU and half precision on CUDA",
    "engine": "transformers is the reference, and far slower",
    "prompt": "how a chat model is asked",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="English: plain text, or conversations if it ends in .json or .jsonl"
    )
    parser.add_argument("--system", required=True, metavar="NAME", help=f"one of {', '.join(PRESETS)}")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE")
    add_language(parser)
    fields = SystemSpec.model_fields
    parser.add_argument("--beams", type=int, default=fields["beams"].default, help="(default: %(default)s)")
    parser.add_argument(
        "--beam-margin",
        type=lambda given: None if given.lower() in ("none", "null") else given,
        default=fields["beam_margin"].default,
        help="drop a beam whose log probability is this far behind, or none (default: %(default)s)",
    )
    for name, summary in _CHOICES.items():
        parser.add_argument(
            f"--{name}",
            choices=get_args(fields[name].annotation),
            default=fields[name].default,
            help=f"{summary} (default: %(default)s)",
        )
    add_cluster(parser)
    add_chat_options(parser)
    parser.epilog = (
        "With any system, --model takes another Hugging Face id or a folder; with recorded, the file."
    )


def run(options: Namespace) -> None:
    values = {name: getattr(options, name) for name in ("model", "beams", "beam_margin", *_CHOICES)}
    spec = checked(SystemSpec, {"name": options.system, "chat": chat_values(options), **values}, "options")
    refuse_overwriting(options.out, options.file, options.model)
    with on_cluster(options.cluster):
        if format_suffix(options.file) in (".json", ".jsonl", ".ndjson"):
            from bnqa.conversations.translate_file import translate_conversation_file

            translate_conversation_file(options.file, options.out, spec, options.language)
        else:
            translations = translate_texts(spec, read_lines(options.file), options.language)
            write_text(options.out, "".join(f"{tidy(line, options.language)}\n" for line in translations))
        note(f"Wrote {options.out} with {system_signature(spec)}")
