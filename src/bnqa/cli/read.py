"""`bnqa read`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from bnqa.cli.chat_options import add_chat_options, chat_values
from bnqa.cli.options import refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.files import write_curves, write_json, write_jsonl
from bnqa.formats.benchmark import Instance, read_benchmark
from bnqa.formats.plain import read_text
from bnqa.long_context import position_views as views
from bnqa.long_context.key_value import key_value_instances
from bnqa.long_context.positions import METRICS, position_metrics, scored
from bnqa.long_context.reading import DryRun, dry_run, read
from bnqa.params.chat import PRESETS
from bnqa.params.load import checked
from bnqa.params.reading import Reader
from bnqa.release.plots import draw_curves
from bnqa.text.languages import LANGUAGES

_OUTPUTS = ("answers.jsonl", "metrics.json", "positions.csv", "positions.png")
_READERS = f"keyword, {', '.join(PRESETS)}, or a local model's Hugging Face id or folder"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("benchmark", type=Path, nargs="?", help="ours, bnContextQA's or Lost in the Middle's")
    add("--reader", metavar="NAME", help=_READERS)
    add("--out", type=Path, metavar="DIR", help="for metrics.json, answers.jsonl and the curves")
    add("--dry-run", action="store_true", help="print requests, tokens and cost, and ask nothing")
    add("--prices", type=float, nargs=2, metavar=("PROMPT", "REPLY"), help="dollars for a million tokens")
    add("--language", choices=LANGUAGES, metavar="CODE", help="of the questions (default: as the file says)")
    add("--metric", choices=METRICS, help="to test and plot (default: em, or contains for key-value)")
    add("--seed", type=int, default=1, help="for the sample and the order of distractors (default: 1)")

    add = parser.add_argument_group("grid").add_argument
    add("--documents", type=int, nargs="+", action="extend", metavar="N", help="default: 5 10 20 30")
    add(
        "--positions", type=int, nargs="+", action="extend", metavar="N", help="from 1 (default: the paper's)"
    )
    add("--questions", type=int, metavar="N", help="read a seeded sample of this many")
    add("--no-controls", dest="controls", action="store_false", help="skip closed-book and gold-only")
    add("--key-value", choices=["uuids", "words"], help="look up generated pairs, in place of a benchmark")

    add = parser.add_argument_group("prompt").add_argument
    add("--question-first", action="store_true", help="also put the question before the documents")
    add("--prompt-language", metavar="CODE", help="bn, en or de (default: the question's, or else en)")
    add("--prompt", type=Path, metavar="FILE", help="your own, with {documents} and {question}")
    add("--closed-book-prompt", type=Path, metavar="FILE", help="your own, with {question}")
    add("--max-tokens", type=int, metavar="N", help="the longest reply (default: 100)")
    add_chat_options(parser)


def run(options: Namespace) -> None:
    reader = _reader(options)
    if not options.dry_run and (options.out is None or options.out.is_file()):
        raise BnqaError("Name a folder for the results with --out, or add --dry-run.")
    instances = _instances(options, reader)
    if options.dry_run:
        print(_describe(dry_run(instances, reader, options.seed)))
        return
    answers, figures, curves, picture = outputs = [options.out / name for name in _OUTPUTS]
    for output in outputs:
        refuse_overwriting(output, options.benchmark, options.prompt, options.closed_book_prompt)
    scores = scored(read(instances, reader, options.seed))
    metrics = position_metrics(scores, reader.main_metric)
    write_jsonl(answers, scores.drop(columns=["item", "unasked", "signature"]).to_dict("records"))
    write_json(figures, metrics)
    write_curves(curves, views.curves(metrics))
    title = f"{metrics['signature'].split('|')[0].split('@')[0]}, {metrics['questions']:,} questions"
    draw_curves(curves, picture, title, views.X_LABEL, views.Y_LABELS[reader.main_metric])
    print(views.table(metrics))


def _reader(options: Namespace) -> Reader:
    given = {name: value for name, value in vars(options).items() if name in Reader.model_fields}
    values = {name: value for name, value in given.items() if value is not None}
    values |= {name: read_text(path).strip() for name, path in given.items() if isinstance(path, Path)}
    return checked(Reader, values | _who(options), "the options")


def _who(options: Namespace) -> dict[str, Any]:
    chat = chat_values(options)
    if options.prices:
        chat["prompt_price"], chat["reply_price"] = options.prices
    if options.reader in PRESETS:
        return {"chat": {"preset": options.reader, **chat}}
    if options.base_url and options.model and not options.reader:
        return {"chat": chat}
    if options.base_url or options.model or not options.reader:
        raise BnqaError(f"Give either --base-url with --model, or --reader with {_READERS}.")
    return (
        {"baseline": "keyword"}
        if options.reader == "keyword"
        else {"chat": {"model": options.reader, **chat}}
    )


def _instances(options: Namespace, reader: Reader) -> list[Instance]:
    if bool(options.benchmark) == bool(reader.key_value):
        raise BnqaError("Give either a benchmark file or --key-value.")
    if reader.key_value:
        return key_value_instances(reader, options.seed)
    language = {"language": options.language} if options.language else {}
    return [instance | language for instance in read_benchmark(options.benchmark)]


def _describe(plan: DryRun) -> str:
    cost = "unknown; give the prices with --prices"
    if plan.dollars is not None:
        cost = f"about ${plan.dollars:,.{2 if plan.dollars >= 0.1 else 4}f}" if plan.dollars else "$0"
    return (
        f"Requests: {plan.requests:,} ({plan.cached:,} more are cached)\n"
        f"Prompt tokens: about {plan.prompt_tokens:,}\n"
        f"Reply tokens: at most {plan.most_reply_tokens:,}\n"
        f"Cost: {cost}"
    )
