"""`bnqa compare`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import get_args

from bnqa.cli.options import add_cluster, add_language, refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.formats.parallel import read_parallel, read_translations
from bnqa.formats.typeset import markdown
from bnqa.models.cluster import on_cluster
from bnqa.params.comparison import Layout, MetricPrecision, ParallelSet, Scoring
from bnqa.params.load import checked
from bnqa.progress import note
from bnqa.translation.comparison import compare
from bnqa.translation.metrics import METRICS, Texts
from bnqa.translation.tables import score_table, write_tables

_SACREBLEU_SEED = 12345


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", type=Path, help="English text, one segment a line")
    add("--reference", type=Path, help="its human translation")
    add(
        "--test-set",
        type=_named,
        metavar="LAYOUT=PATH",
        help=f"in place of those two, a set as published: {', '.join(get_args(Layout))}",
    )
    add("--split", choices=["dev", "devtest"], default="dev", help="of flores (default: dev)")
    add(
        "--system",
        type=_named,
        nargs="+",
        action="extend",
        required=True,
        metavar="NAME=FILE",
        help="a system's output, line for line; give one for each system",
    )
    add("--metrics", type=_listed, help=f"any of {','.join(METRICS)} (default: bleu,chrf)")
    add(
        "--model",
        type=_named,
        action="append",
        default=[],
        metavar="METRIC=MODEL",
        help="a hub id or folder in place of a metric's own model",
    )
    add("--precision", choices=get_args(MetricPrecision), help="of the learned metrics (default: auto)")
    add("--test", choices=["bootstrap", "t-test"], help="which names the better system (default: bootstrap)")
    add("--alpha", type=float, help="the level of significance (default: 0.05)")
    add("--resamples", type=int, help="for the bootstrap (default: 1000)")
    add("--examples", type=int, help="the most different segments to list for each pair (default: 10)")
    add("--seed", type=_seed, default=_SACREBLEU_SEED, help="for the bootstrap (default: sacreBLEU's)")
    add("--out", type=Path, required=True, help="a JSON file; the tables go beside it")
    add_language(parser)
    add_cluster(parser)


def run(options: Namespace) -> None:
    given = {
        name: value for name in Scoring.model_fields if (value := getattr(options, name, None)) is not None
    }
    settings = checked(Scoring, given | {"models": dict(options.model)}, "compare")
    if unused := [metric for metric in settings.models if metric not in settings.metrics]:
        raise BnqaError(f"--model names a model for {unused[0]}. Add {unused[0]} to --metrics to use it.")
    named = [*options.system, *filter(None, [options.test_set])]
    refuse_overwriting(options.out, options.source, options.reference, *(path for _, path in named))
    name, sources, references = _test_set(options)
    texts = Texts(sources, references, _translations(options.system, sources, name))
    with on_cluster(options.cluster):
        comparisons = compare({name: texts}, settings, options.language, options.seed)
    report = comparisons[name].report
    write_json(options.out, report)
    if options.out.is_file() and not options.out.is_symlink():  # Nothing belongs beside /dev/stdout.
        stem = options.out.with_name(options.out.name.removesuffix(".json"))
        write_tables(stem, comparisons)
        print(markdown(score_table({name: report})))
        note(f"Wrote {options.out}. The tests and the most different segments are in {stem}.md.")


def _test_set(options: Namespace) -> tuple[str, list[str], list[str]]:
    if not (bool(options.source) == bool(options.reference) != bool(options.test_set)):
        raise BnqaError("compare: give both --source and --reference, or else --test-set.")
    if options.test_set:
        from bnqa.formats.test_sets import read_test_set  # It imports pandas, which plain files do not need.

        layout, path = options.test_set
        spec = checked(ParallelSet, {"layout": layout, "path": path, "split": options.split}, "--test-set")
        return layout, *read_test_set(spec, options.language)
    return options.reference.name, *read_parallel(options.source, options.reference)


def _translations(systems: list[tuple[str, str]], sources: list[str], test_set: str) -> dict[str, list[str]]:
    translations = {}
    for name, file in systems:
        if name in translations:
            raise BnqaError(f"--system: {name} is given twice. Give each system its own name.")
        translations[name] = read_translations(Path(file).expanduser(), sources, test_set)
    return translations


def _named(text: str) -> tuple[str, str]:
    """A name may hold `=`, as in beams=5=out.txt, and so may a path: the cut that names a file wins."""
    cuts = [(text[:place], text[place + 1 :]) for place in range(1, len(text) - 1) if text[place] == "="]
    if not cuts:
        raise ArgumentTypeError(f"{text!r} needs a name, then =, then a path")
    return next((cut for cut in cuts if Path(cut[1]).expanduser().exists()), cuts[0])


def _listed(text: str) -> list[str]:
    return text.lower().replace("chrf++", "chrf").replace(",", " ").split()


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("must be a whole number, 0 or more")
    return int(text)
