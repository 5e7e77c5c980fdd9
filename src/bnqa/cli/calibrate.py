"""`bnqa calibrate`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from bnqa.cli.options import refuse_overwriting
from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.formats.pairs import read_pairs
from bnqa.formats.parallel import read_parallel
from bnqa.formats.ratings import holds_ratings
from bnqa.formats.tables import SHEET_SUFFIXES, TABLE_SUFFIXES, write_sheet
from bnqa.formats.typeset import markdown
from bnqa.models.scorers import SCORERS
from bnqa.params.calibration import Calibrate
from bnqa.params.conversations import Estimate
from bnqa.params.load import checked
from bnqa.progress import note
from bnqa.text.languages import LANGUAGES
from bnqa.translation.calibration.rated import load_ratings
from bnqa.translation.calibration.report import calibrate
from bnqa.translation.calibration.sample import draw_sample, ratable
from bnqa.translation.calibration.scores import language_of
from bnqa.translation.calibration.tables import main_tables
from bnqa.translation.calibration.verdict import verdict


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="RATINGS", help="from `bnqa annotate`, a spreadsheet, or WMT"
    )
    parser.add_argument("--out", type=Path, required=True, help="JSON: correlations, threshold and interval")
    parser.add_argument(
        "--target", type=float, default=0.85, help="the share of kept segments to be rated above 70 (0.85)"
    )
    scores = parser.add_mutually_exclusive_group()
    scores.add_argument("--scorer", choices=SCORERS, default="aligned", help="default: %(default)s")
    scores.add_argument("--score-column", metavar="NAME", help="take scores from this column, with no model")
    parser.add_argument("--model", help="another hub id or folder in place of the scorer's own model")
    parser.add_argument("--weights", help="a file from `bnqa train-scorer`")
    parser.add_argument("--second-scorer", choices=SCORERS, help="to compare with (default: LaBSE's cosine)")
    parser.add_argument("--no-checks", action="store_true", help="fit for a filter that flags nothing")
    parser.add_argument(
        "--draw",
        type=int,
        metavar="N",
        help="fit nothing, and write N segments to rate as .csv or .xlsx. In place of RATINGS give a table "
        "of source and translation, or two text files that match line for line",
    )
    parser.add_argument(
        "--language", choices=LANGUAGES, metavar="CODE", help="one of %(choices)s (default: by the script)"
    )
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")


def run(options: Namespace) -> None:
    refuse_overwriting(options.out, *options.files, options.weights)
    if options.score_column and (options.model or options.weights or options.second_scorer):
        raise BnqaError("--score-column runs no scorer. Leave out --model, --weights and --second-scorer.")
    if not 0 <= options.seed < 2**32:
        raise BnqaError(f"--seed is {options.seed}. Give one from 0 to {2**32 - 1}.")
    scorer = {"name": options.scorer, "model": options.model, "weights": options.weights}
    estimate = checked(Estimate, {"scorer": scorer, "checks": not options.no_checks}, "options")
    given = {
        "target": options.target,
        "second_scorer": options.second_scorer and {"name": options.second_scorer},
    }
    if options.draw is None:
        _fit(options, checked(Calibrate, given, "options"), estimate)
    else:
        _draw(options, checked(Calibrate, {**given, "sample_size": options.draw}, "options"), estimate)


def _fit(options: Namespace, settings: Calibrate, estimate: Estimate) -> None:
    if options.out.suffix.lower() in set(TABLE_SUFFIXES) - {".json"} and options.out.is_file():
        raise BnqaError(
            f"{options.out}: is a table, perhaps of ratings. Give --out a name that ends in .json."
        )
    files = {
        str(path): load_ratings(path, options.language, "bn", options.score_column) for path in options.files
    }
    report = calibrate(files, settings, estimate, options.language or "bn", options.seed)
    write_json(options.out, report)
    print(*map(markdown, main_tables(report)), verdict(report), sep="\n")


def _draw(options: Namespace, settings: Calibrate, estimate: Estimate) -> None:
    if options.out.suffix.lower() not in SHEET_SUFFIXES:
        raise BnqaError(f"{options.out}: a sample is a spreadsheet. End --out in .csv, .tsv or .xlsx.")
    if options.score_column:
        raise BnqaError("--draw runs two scorers itself. Leave out --score-column.")
    if options.out.exists() and holds_ratings(options.out):
        raise BnqaError(f"{options.out}: may hold ratings, which would be lost. Give --out another name.")
    segments = _segments(options.files)
    language = options.language or language_of(segments["translation"], "bn", options.files[-1])
    sheet = draw_sample(ratable(segments), settings, estimate, language, options.seed).sheet
    write_sheet(options.out, sheet)
    note(f"Drew {len(sheet)} of {len(segments)} segments. Rate them with `bnqa annotate {options.out}`.")


def _segments(files: list[Path]) -> pd.DataFrame:
    if len(files) == 1:
        return read_pairs(files[0])
    if len(files) > 2:
        raise BnqaError(f"--draw got {len(files)} files. Give one table, or a source and its translation.")
    sources, translations = read_parallel(*files)
    table = pd.DataFrame({"source": sources, "translation": translations})
    return table.assign(id=table.index + 1, kind="", repaired=False, fixed=False)
