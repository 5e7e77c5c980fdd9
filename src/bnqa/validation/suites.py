"""Running one suite with Great Expectations. Only the process in `judge` imports this."""

import json
import logging
import re
import shutil
from pathlib import Path
from typing import Any

import great_expectations as gx

from bnqa.errors import BnqaError
from bnqa.validation.judge import Case, Verdict

_TRACKING_LOGO = re.compile(r"https://great-expectations-web-assets[^\"')]*")

logging.getLogger("great_expectations.core.expectation_suite").disabled = True  # It logs tracebacks.


def run_suite(case: Case) -> Verdict:
    context, definition = _prepare(case.suite)
    result = definition.run(
        batch_parameters={"dataframe": case.facts},
        expectation_parameters=case.parameters,
        result_format={"result_format": "COMPLETE"},
    )
    # In an empty table every column is missing too, and only the row count says why.
    failures = [
        (rule.description or rule.type, outcome.result.get("unexpected_index_list") or [])
        for outcome in result.results
        if not outcome.success
        and ("column" not in (rule := outcome.expectation_config).kwargs or len(case.facts))
    ]
    if not result.success:
        _write_data_docs(context, case.data_docs)
        failures = failures or [("The file has at least one row.", [])]
    return Verdict(len(result.results), failures)


def _prepare(path: Path) -> tuple[Any, Any]:
    kind = path.stem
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
        raise BnqaError(
            f"{path}: not a valid suite (an expectation is unknown, faulty or repeated). "
            "Correct it, or restore it from Git."
        )
    asset = context.data_sources.add_pandas("bnqa").add_dataframe_asset(kind)
    definition = gx.ValidationDefinition(
        name=kind, data=asset.add_batch_definition_whole_dataframe(kind), suite=suite
    )
    return context, context.validation_definitions.add(definition)


def _write_data_docs(context: Any, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    store = {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder)}
    context.add_data_docs_site("bnqa", {"class_name": "SiteBuilder", "store_backend": store})
    context.build_data_docs(site_names=["bnqa"])
    for page in folder.rglob("*.html"):  # Its logo reports each view to the publisher.
        page.write_text(_TRACKING_LOGO.sub("data:,", page.read_text(encoding="utf-8")), encoding="utf-8")
