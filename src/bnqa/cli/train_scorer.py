"""`bnqa train-scorer`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bnqa.cli.options import add_language, refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.params.load import checked, read_yaml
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

    refuse_overwriting(options.out, *options.ratings, options.weights)
    if options.out.is_file() and options.out.resolve() == _weights_of_the_pipeline():
        raise BnqaError(
            f"{options.out}: params.yaml names these weights, and the pipeline would keep their old scores. "
            "Give --out a new name, and put that in params.yaml."
        )
    spec = checked(ScorerSpec, {"model": options.model, "weights": options.weights}, "options")
    head = train_head(options.ratings, spec, options.language, options.from_scratch)
    write_head(options.out, head)
    agreement = ", ".join(f"{name} {value}" for name, value in head.provenance["held_out_spearman"].items())
    print(f"Spearman on {head.provenance['pairs']} rated pairs, each held out in turn: {agreement}.")
    if head.provenance.get("improved", True):
        print(f"Wrote {options.out}. Use it with `bnqa qe --weights`, or as `estimate.scorer.weights`.")
    else:
        print(f"That is no clear gain, so {options.out} holds the old weights unchanged. Rate more pairs.")


def _weights_of_the_pipeline() -> Path | None:
    """DVC reruns a stage when their name changes, but does not watch the file."""
    params = Path("params.yaml")
    match params.is_file() and read_yaml(params):
        case {"estimate": {"scorer": {"weights": str(name)}}}:
            return Path(name).expanduser().resolve()
    return None
