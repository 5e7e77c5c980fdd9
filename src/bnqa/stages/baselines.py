"""Score every baseline's answers, and write their table."""

from bnqa.conversations.baselines.answers import read_runs
from bnqa.conversations.baselines.results import baseline_metrics, baseline_results
from bnqa.conversations.baselines.tables import baseline_tables
from bnqa.conversations.scoring import read_gold
from bnqa.files import write_json, write_text
from bnqa.formats.typeset import markdown
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params) -> None:
    runs = {name: read_runs(paths.PREDICTIONS / name) for name in params.baselines.names}
    test = read_gold(paths.TEST_SPLIT, params.language)
    results = baseline_results(runs, test, params.language, params.baselines)
    write_json(paths.BASELINES / "results.json", results)
    write_text(paths.BASELINES / "table.md", "\n".join(map(markdown, baseline_tables(results))))
    write_json(paths.METRICS / "baselines.json", baseline_metrics(results))
