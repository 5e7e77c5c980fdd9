"""`bnqa qe`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import get_args

from bnqa.cli.options import add_cluster, add_language, refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.files import write_jsonl
from bnqa.formats.parallel import read_parallel
from bnqa.models.cluster import on_cluster
from bnqa.models.scorers import SCORERS, default_threshold, scorer_signature
from bnqa.params.base import Precision
from bnqa.params.load import checked
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import note
from bnqa.translation.quality import assess


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--source", type=Path, required=True, help="source text, one segment a line")
    parser.add_argument("--translation", type=Path, required=True, help="its translation, line for line")
    parser.add_argument(
        "--out", type=Path, required=True, help="JSON Lines: score, flags and keep for each line"
    )
    parser.add_argument("--scorer", choices=SCORERS, default="aligned", help="default: %(default)s")
    parser.add_argument(
        "--threshold", type=float, help="the lowest score to keep (default: the scorer's own)"
    )
    parser.add_argument("--model", help="another hub id or folder in place of the scorer's own model")
    parser.add_argument("--weights", help="a file from `bnqa train-scorer`")
    parser.add_argument(
        "--precision", choices=get_args(Precision), default="auto", help="default: the fastest"
    )
    add_language(parser)
    add_cluster(parser)


def run(options: Namespace) -> None:
    given = {name: getattr(options, name) for name in ("model", "weights", "precision")}
    spec = checked(ScorerSpec, {"name": options.scorer, **given}, "options")
    threshold = default_threshold(spec) if options.threshold is None else options.threshold
    if not -1 <= threshold <= 1:
        raise BnqaError(f"--threshold is {threshold:g}, but scores end at 1. Give one such as 0.8.")
    refuse_overwriting(options.out, options.source, options.translation, options.weights)
    sources, translations = read_parallel(options.source, options.translation)
    with on_cluster(options.cluster):
        assessments = assess(sources, translations, spec, options.language)
        method = {"threshold": threshold, "signature": scorer_signature(spec)}
    write_jsonl(
        options.out,
        (
            {"line": line, **assessment._asdict(), "keep": assessment.passes(threshold), **method}
            for line, assessment in enumerate(assessments, 1)
        ),
    )
    kept = sum(assessment.passes(threshold) for assessment in assessments)
    reasons = Counter(flag for assessment in assessments for flag in assessment.flags)
    reasons["low score"] = sum(assessment.score < threshold for assessment in assessments)
    counts = ", ".join(f"{reason} {count}" for reason, count in reasons.most_common())
    note(f"Kept {kept} of {len(assessments)} lines at {threshold:g} ({counts}). Wrote {options.out}.")
