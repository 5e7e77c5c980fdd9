"""The Great Expectations gate, which data passes before it becomes an output."""

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bnqa.errors import BnqaError, some
from bnqa.files import project_file, project_root
from bnqa.validation.facts import FACTS, Row, ids

_TRACKING_LOGO = re.compile(r"https://great-expectations-web-assets[^\"')]*")


def validate(
    kind: str,
    rows: pd.DataFrame | Sequence[Row],
    where: object,
    language: str = "bn",
    documents: int = 30,
    other_splits: Sequence[Row] = (),
) -> int:
    """Run the suite for this kind of data, and return how many expectations it has.

    A failure names the rows, counted from 1, and leaves Data Docs. `other_splits` are rows that are not
    judged themselves, but with which these must share no story.
    """
    records = _records(rows)
    facts = pd.DataFrame(FACTS[kind]([*records, *other_splits], language)).iloc[: len(records)]
    names = ids(records)
    facts["id"] = pd.Series(names, dtype="category").cat.codes.replace(-1, None)
    facts.index += 1

    context, definition = _prepare(kind)
    result = definition.run(
        batch_parameters={"dataframe": facts},
        expectation_parameters={"documents": documents},
        result_format={"result_format": "COMPLETE"},
    )
    if result.success:
        return len(result.results)
    # In an empty table every column is missing too, and only the row count says why.
    failures = [
        _describe(outcome, names)
        for outcome in result.results
        if not outcome.success and (records or "column" not in outcome.expectation_config.kwargs)
    ]
    page = _write_data_docs(context, kind)
    raise BnqaError("\n".join([f"{where} fails the {kind} suite:", *sorted(failures), f"Data Docs: {page}"]))


def _records(rows: pd.DataFrame | Sequence[Row]) -> Sequence[Row]:
    if not isinstance(rows, pd.DataFrame):
        return rows
    columns = {name: rows[name].tolist() for name in rows}  # Several times faster than `to_dict`.
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _prepare(kind: str) -> tuple[Any, Any]:
    import great_expectations as gx  # Seconds to import, so only once there is something to judge.

    path = project_file("expectations") / f"{kind}.json"
    try:
        written = json.loads(path.read_bytes())
        suite = gx.ExpectationSuite(name=kind, expectations=written["expectations"])
    except (ValueError, KeyError, TypeError, gx.exceptions.GreatExpectationsError) as error:
        raise BnqaError(
            f"{path}: not a valid suite ({error}). Correct it, or restore it from Git."
        ) from error
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    suite = context.suites.add(suite)
    if len(suite.expectations) != len(written["expectations"]):
        raise BnqaError(f"{path}: Great Expectations dropped an expectation. Remove any that is repeated.")
    asset = context.data_sources.add_pandas("bnqa").add_dataframe_asset(kind)
    definition = gx.ValidationDefinition(
        name=kind, data=asset.add_batch_definition_whole_dataframe(kind), suite=suite
    )
    return context, context.validation_definitions.add(definition)


def _describe(outcome: Any, names: Sequence[str | None]) -> str:
    expectation = outcome.expectation_config
    rule = f"  - {expectation.description or expectation.type}"
    numbers = outcome.result.get("unexpected_index_list")
    if not numbers:
        return rule
    rows = [f"{number} ({names[number - 1]})" if names[number - 1] else number for number in numbers]
    return f"{rule} Not so in {'row' if len(rows) == 1 else 'rows'} {some(rows, 20)}."


def _write_data_docs(context: Any, kind: str) -> Path:
    folder = project_root() / "reports" / "data-docs" / kind
    shutil.rmtree(folder, ignore_errors=True)
    store = {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder)}
    context.add_data_docs_site("bnqa", {"class_name": "SiteBuilder", "store_backend": store})
    context.build_data_docs(site_names=["bnqa"])
    for page in folder.rglob("*.html"):  # Its logo reports each view to the publisher.
        page.write_text(_TRACKING_LOGO.sub("data:,", page.read_text(encoding="utf-8")), encoding="utf-8")
    return folder / "index.html"
