"""`bnqa preflight`"""

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from bnqa.errors import BnqaError
from bnqa.params.sample import read_params
from bnqa.params.schema import Params, branches_with_sources
from bnqa.preflight.lacks import Lack, find_lacks, in_doubt, of_stages
from bnqa.preflight.plan import dvc_plan
from bnqa.preflight.uses import Use, model_uses
from bnqa.preflight.wants import wants
from bnqa.text.languages import language

if TYPE_CHECKING:
    from bnqa.preflight.trials import Tried

_HEADINGS = ("Settings", "Files", "Downloads", "Keys and addresses", "Servers", "Models", "Trials")
_EXAMPLES = 2
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_SECRET_IN_URL = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=[?&])(?:[\w-]+=[^&\s'\")]+)")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "targets", nargs="*", metavar="STAGE", help="check only what `dvc repro STAGE` needs (default: all)"
    )
    parser.add_argument(
        "--try",
        action="store_true",
        dest="trying",
        help="also pass 20 segments through each model; this downloads them, and an endpoint may charge",
    )


def run(options: Namespace) -> None:
    params = _params()
    everything = wants(params)
    doubtful, uses = in_doubt(everything), list(model_uses(params))
    # Asking DVC takes seconds, so it is asked only when its answer can matter.
    if (doubtful or (options.trying and options.targets)) and (plan := dvc_plan(options.targets)):
        doubtful = of_stages(doubtful, plan.wanted if options.trying else plan.due, plan)
        uses = [use for use in uses if plan.wanted & set(use.stages)]
    lacks = find_lacks(doubtful)
    secrets = _secrets(uses)
    if options.trying:
        lacking = {parameter for lack in lacks for parameter in lack.parameters}
        lacks += _try([use for use in uses if use.parameter not in lacking], params, secrets)
    if lacks:
        print(_hidden(_listed(lacks), secrets), flush=True)
        count = f"{len(lacks)} things need" if len(lacks) > 1 else "1 thing needs"
        raise BnqaError(f"{count} fixing before the run. Each is listed with its parameter in params.yaml.")
    print("Every model works." if options.trying else "Nothing is missing for the stages still to run.")


def _params() -> Params:
    if not Path("params.yaml").is_file():
        raise BnqaError("There is no params.yaml here. Run this in the project's top folder.")
    params, notes = read_params()
    for each in notes:
        print(each.text)
    for branch, has_sources in branches_with_sources(params):
        if has_sources and not getattr(params.branches, branch):
            print(f"The {branch} branch has sources but will not run, until branches.{branch} is [main].")
    language(params.language)
    return params


def _try(uses: Sequence[Use], params: Params, secrets: Sequence[str]) -> list[Lack]:
    from bnqa.preflight.material import Material
    from bnqa.preflight.trials import try_models

    material, faults = Material(params), []
    for use, outcome in try_models(uses, material):
        if isinstance(outcome, BnqaError):
            faults.append(Lack("Trials", [use.parameter], str(outcome)))
        print(_hidden(f"{use.parameter}: {_told(use, outcome, secrets)}", secrets), flush=True)
    return material.faults + faults


def _told(use: Use, outcome: "Tried | BnqaError | None", secrets: Sequence[str]) -> str:
    def brief(text: str) -> str:
        return shorten(_hidden(text, secrets), 80, placeholder=" ...")

    if outcome is None:
        return "not tried, since its text is not here yet."
    if isinstance(outcome, BnqaError):
        return "failed."
    if use.job == "baseline":
        speed = f"{outcome.items / outcome.rate:.1f} s to load and take one step on {outcome.origin}"
    else:
        speed = f"{outcome.items} from {outcome.origin}, {outcome.rate:,.1f} a second"
        speed += f" after {outcome.start_seconds:.1f} s to start" if outcome.start_seconds > 0.05 else ""
    examples = (f"  {brief(given)}\n    -> {brief(made)}" for given, made in outcome.shown[:_EXAMPLES])
    return "\n".join([speed, *examples])


def _listed(lacks: Sequence[Lack]) -> str:
    lines = []
    for heading in _HEADINGS:
        group = [
            f"  {', '.join(lack.parameters)}\n    {lack.message}" for lack in lacks if lack.heading == heading
        ]
        lines += [heading, *group] if group else []
    return "\n".join(lines)


def _secrets(uses: Sequence[Use]) -> list[str]:
    """What a server, or a model, might say back."""
    named = {getattr(getattr(use.settings, "chat", use.settings), "key_variable", None) for use in uses}
    values = (
        value.strip() for name, value in os.environ.items() if name in named or _SECRET_NAME.search(name)
    )
    return [value for value in values if len(value) >= 8]  # A shorter one is a setting or a placeholder.


def _hidden(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return _SECRET_IN_URL.sub("[hidden]", text)
