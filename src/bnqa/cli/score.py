"""`bnqa score`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from bnqa.cli.options import add_language, refuse_overwriting
from bnqa.conversations.scoring import score_file
from bnqa.conversations.scoring.rules import RULES
from bnqa.files import write_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--gold", type=Path, required=True, help="a split, or a CoQA, QuAC, SQuAD or BCoQA file"
    )
    parser.add_argument(
        "--predictions",
        type=Path,
        required=True,
        help="id, turn_id and answer, as JSON, JSON Lines or a table",
    )
    parser.add_argument(
        "--against", type=Path, metavar="PREDICTIONS", help="a second model's, for a paired test"
    )
    parser.add_argument("--out", type=Path, help="write every figure here, as JSON")
    parser.add_argument(
        "--rules",
        choices=RULES,
        default="bnqa",
        help="coqa and bcoqa copy those scripts, faults and all, for comparing with published figures",
    )
    parser.add_argument(
        "--only-answered",
        action="store_true",
        help="leave out conversations with no answer at all, as when a person was given a few",
    )
    add_language(parser)


def run(options: Namespace) -> None:
    if options.out:
        refuse_overwriting(options.out, options.gold, options.predictions, options.against)
    result = score_file(
        options.gold,
        options.predictions,
        options.language,
        options.rules,
        options.against,
        options.only_answered,
    )
    if options.out:
        write_json(options.out, result)
    rows = {"all": result, **result["by_type"]}
    if options.against:
        rows |= {"against": result["against"], "difference": result["difference"]}
    print(f"{'':12}{'turns':>6}  {'EM (95% interval)':25}  F1 (95% interval)")
    for name, row in rows.items():
        print(f"{name:12}{row['turns']:6}  {_figure(row, 'em'):25}  {_figure(row, 'f1')}")
    if options.against:
        print("Paired test: p = {em_p} for EM, and {f1_p} for F1.".format_map(result["difference"]))


def _figure(row: dict[str, Any], name: str) -> str:
    return f"{row[name]:5.1f} ({row[f'{name}_low']:.1f} to {row[f'{name}_high']:.1f})"
