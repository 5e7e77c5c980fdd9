"""Score every system on every test set, and test their differences."""

from bnqa.files import replacing, write_json
from bnqa.formats.plain import read_json
from bnqa.formats.tables import read_parquet
from bnqa.params.schema import Params
from bnqa.stages import paths
from bnqa.translation.comparison import compare, summary
from bnqa.translation.metrics import Texts
from bnqa.translation.tables import write_tables


def run(params: Params) -> None:
    settings = params.compare
    folders = {system: paths.SYSTEM_OUTPUTS / system for system in settings.systems}
    outputs = {system: read_parquet(folder / "translations.parquet") for system, folder in folders.items()}
    systems = {system: read_json(folder / "system.json") for system, folder in folders.items()}
    test_sets = {}
    for name in settings.scored_sets:
        table = read_parquet(paths.TEST_SETS / f"{name}.parquet")
        written = {
            system: rows["as_given"][rows["test_set"] == name].tolist() for system, rows in outputs.items()
        }
        test_sets[name] = Texts(table["source"].tolist(), table["reference"].tolist(), written)

    comparisons = compare(test_sets, settings.scoring, params.language, params.seed)
    reports = {name: comparison.report for name, comparison in comparisons.items()}
    with replacing(paths.COMPARISON / "results") as folder:
        write_json(folder / "comparison.json", {"systems": systems, "test_sets": reports})
        write_tables(folder / "comparison", comparisons)
    write_json(paths.METRICS / "comparison.json", summary(comparisons))
