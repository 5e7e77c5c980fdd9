"""One run as one HTML page, which needs no network and no script."""

from bnqa.release.report import baselines, comparison, conversations, long_context, published, ratings
from bnqa.release.report.page import render
from bnqa.release.report.run import Run
from bnqa.release.report.sections import origins

_SECTIONS = (
    long_context.positions,
    long_context.audit,
    comparison.systems,
    conversations.scores,
    conversations.data_kept,
    ratings.agreement,
    baselines.baselines,
    conversations.rejected,
    published.beside_the_papers,
    origins,
)


def report_page(run: Run) -> str:
    """A section whose stage is not in the pipeline is left out."""
    return render(run, [section for write in _SECTIONS if (section := write(run))])
