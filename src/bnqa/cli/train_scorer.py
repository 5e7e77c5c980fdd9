"""`bnqa train-scorer`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bnqa.cli.options import add_language
from bnqa.errors import BnqaError
from bnqa.params.load import checked
from bnqa.params.scorer import ScorerSpec


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ratings", type=Path, nargs="+", help="tables of source, translation and rating")
    parser.add_argument("--out", type=Path, required=True, help="the new weights, as JSON")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--weights", help="the weights to adapt (default: the shipped ones)")
    start.add_argument(
        "--from-scratch", action="store_true", help="adapt nothing; needs thousands of ratings"
    )
    parser.add_argument("--model", help="another hub id or folder in place of LaBSE, with --from-scratch")
    add_language(parser)


def run(options: Namespace) -> None:
    from bnqa.models.scorers.head import write_head
    from bnqa.models.scorers.training import train_head

    if any(path.resolve() == options.out.resolve() for path in options.ratings):
        raise BnqaError(f"{options.out}: --out would overwrite these ratings. Give another name.")
    spec = checked(ScorerSpec, {"model": options.model, "weights": options.weights}, "options")
    head = train_head(options.ratings, spec, options.language, options.from_scratch)
    write_head(options.out, head)
    agreement = ", ".join(f"{name} {value}" for name, value in head.provenance["held_out_spearman"].items())
    print(f"Spearman on {head.provenance['pairs']} rated pairs, each held out in turn: {agreement}.")
    print(f"Wrote {options.out}. Use it with `bnqa qe --weights`, or as a scorer's `weights` in params.yaml.")
