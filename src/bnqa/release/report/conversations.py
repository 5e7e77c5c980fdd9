"""The report's sections on the translated conversations: scores, data kept, and what was rejected."""

from bnqa.conversations.summary import ANSWER_TYPES
from bnqa.formats.typeset import Cell, Figure, Table
from bnqa.release.plots import read_curves
from bnqa.release.report.charts import PERCENT, SCORE, Axis, Charts, Panel, Point, Series
from bnqa.release.report.run import Record, Run
from bnqa.release.report.sections import Folded, Rejections, Section, counted, spoken, tally
from bnqa.release.report.segments import EDGES, Histogram, rejected_examples, score_histogram

_EXAMPLES = 5
_KINDS = {"story": "Story sentences", "question": "Questions", "answer": "Answers"}
_REASONS = {
    "low_score": "The quality score is under the threshold.",
    "empty": "The source or the translation has no text.",
    "untranslated": "The source, or a clause of it, was copied.",
    "wrong_script": "Words are in another script.",
    "mixed_script_word": "A word is glued together from two scripts.",
    "loop": "Something repeats more than in the source.",
    "dropped_content": "Part of the source is missing.",
    "changed_number": "A number was lost, invented or replaced.",
    "placeholder": "A tag or an unknown token appears.",
    "chatter": "The translator added words of its own.",
    "evidence_mismatch": "The answer is no longer in its evidence.",
}


def scores(run: Run) -> Section | None:
    if not run.segments or "filter" not in run.figures:
        return None
    repair, threshold = run.figures["repair"], run.figures["filter"]["threshold"]
    final = score_histogram(run.segments, "score", threshold)
    total = int(sum(counts.sum() for counts in final.counts.values()))
    finding = f"Of {counted(total, 'translated segment')}, {final.below:,} score under {threshold:g}"
    histograms = {"Final": final}
    if repair["repaired"]:
        first = histograms["Before repair"] = score_histogram(run.segments, "first_score", threshold)
        finding += f". Before repair, {first.below:,} did"
    panels = [
        Panel(
            title,
            SCORE,
            _bars(histograms, kind),
            counted(int(final.counts[kind].sum()), "segment"),
            threshold,
        )
        for kind, title in _KINDS.items()
    ]
    most = max(int(counts.max()) for each in histograms.values() for counts in each.counts.values())
    caption = (
        "Every segment is counted, in steps of 0.02. The scale is logarithmic, so that the low tail shows."
    )
    charts = Charts("Quality scores by kind", caption, "Score", "Segments", Axis.counts(most), panels)
    signatures = {model["role"]: model["signature"] for model in run.figures["method"]["models"]}
    return Section("Quality scores", f"{finding}.", [charts, _repair_table(repair)], signatures)


def data_kept(run: Run) -> Section | None:
    if not run.sweep:
        return None
    kept = run.figures["filter"]
    turns = kept["turns"]
    finding = (
        f"At threshold {kept['threshold']:g}, the {kept['policy']} policy keeps {turns['kept']:,} of "
        f"{counted(turns['in'], 'turn')} ({turns['kept_percent']:.1f}%), in "
        f"{counted(kept['conversations']['kept'], 'conversation')}, over all splits."
    )
    colours: dict[str, int] = {}
    lines = []
    for name, rows in read_curves(run.sweep.path).groupby("series", sort=False):
        policy = str(name).split()[0]
        share = kept["turns_kept_percent_by_policy"][str(name).replace(" ", "_")]
        label = f"{str(name).capitalize()}: {share:.1f}%"
        lines.append(
            Series.of(
                label, rows.to_dict("records"), colours.setdefault(policy, len(colours)), name != policy
            )
        )
    caption = (
        "Prefix keeps the turns before a conversation's first failure, and conversation drops it whole. The "
        "legend has each share at the threshold. These are full counts, so they have no interval. The test "
        f"split has its own threshold, {kept['test_threshold']:g}."
    )
    panel = Panel("", SCORE, lines, threshold=kept["threshold"])
    charts = Charts(run.sweep.title, caption, run.sweep.x_label, run.sweep.y_label, PERCENT, [panel])
    shifts = Folded("What filtering does to the mix", [_shift_table(kept)])
    return Section("Data kept", finding, [charts, _split_table(kept), shifts])


def rejected(run: Run) -> Section | None:
    if not run.rejects:
        return None
    kept = run.figures["filter"]
    lost = kept["turns_lost_by_reason"]
    examples = rejected_examples(run.rejects, _EXAMPLES)
    blocks = [
        Rejections(
            spoken(reason).capitalize(),
            f"{_REASONS.get(reason, '')} {counted(count, 'segment')}, at a cost of "
            f"{counted(lost.get(reason, 0), 'turn')}.{f' Here are {len(shown)}.' * (len(shown) < count)}",
            shown,
        )
        for reason, (count, shown) in examples.items()
    ]
    finding = "The filter rejected no translation."
    if examples:
        at_fault = sum(count for count, _ in examples.values())
        finding = (
            f"The dataset lost {counted(kept['turns']['rejected'], 'turn')}, and "
            f"{counted(kept['segments']['rejected'], 'segment')} in all, to "
            f"{counted(at_fault, 'failed translation')}."
        )
    if lost:
        finding += f" The costliest reason is “{spoken(max(lost, key=lost.get))}”."
    if never := tally(kept["never_translated"]):
        finding += f" Conversations set aside before translation: {never}."
    return Section("Rejected translations", finding, blocks)


def _bars(histograms: dict[str, Histogram], kind: str) -> list[Series]:
    series: list[Series] = []
    for name, histogram in histograms.items():
        points = [
            Point(edge, *[count] * 3)
            for edge, count in zip(EDGES, histogram.counts[kind].tolist(), strict=False)
        ]
        series.append(Series(name, points, 1, "steps") if series else Series(name, points, 0, "bars"))
    return series


def _repair_table(repair: Record) -> Table:
    def row(name: str, state: Record) -> list[Cell]:
        match = Figure.of(state, "evidence_match") if "evidence_match" in state else ""
        return [name, f"{state['mean_score']:.3f}", f"{state['flagged']:,}", match]

    rows = [row("As translated", repair["before"])]
    checked = counted(repair["answers_checked_against_evidence"], "answer")
    caption = f"The last column covers {checked} whose English is in its evidence."
    if repair["repaired"]:
        rows.append(row("After repair", repair["after"]))
        caption += f" Repair replaced {repair['repaired']:,}, by origin: {tally(repair['origins'])}."
    header = ["", "Mean score", "Flagged segments", "Answers in their evidence (%)"]
    return Table("Checks and repair", caption, header, rows)


def _split_table(kept: Record) -> Table:
    keys = ("conversations_kept", "turns_kept", *ANSWER_TYPES)
    rows = [[name, *(f"{split[key]:,}" for key in keys)] for name, split in kept["splits"].items()]
    header = ["Split", "Conversations", "Turns", "Yes or no", "Unknown", "Short", "Long"]
    return Table("The splits", "A long answer has over three words.", header, rows)


def _shift_table(kept: Record) -> Table:
    shares = kept["answer_type_percent"] | kept["turn_depth_percent"]
    rows = [
        [spoken(name), f"{share['before']:.1f}", f"{share['after']:.1f}"] for name, share in shares.items()
    ]
    caption = "Percentages of the training and validation turns."
    return Table("Answer types and turn depths", caption, ["Turns", "Before", "After"], rows)
