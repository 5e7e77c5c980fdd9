import re
import shutil
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest
from helpers.paper_results import write_paper_results
from hypothesis import given
from hypothesis import strategies as st

from bnqa.files import write_json
from bnqa.formats.plain import read_json
from bnqa.formats.typeset import Table
from bnqa.params.schema import Params
from bnqa.release.report import report_page, segments
from bnqa.release.report.charts import Axis
from bnqa.release.report.page import FONT, marked
from bnqa.release.report.published import beside_the_papers, published_tables
from bnqa.release.report.run import Run
from bnqa.stages import paths
from bnqa.stages.report import read_run

MARKUP = (
    "</svg></td><script>document.title='ran'</script><img src=x onerror=alert(1)> {{ 7*7 }} <!-- font -->"
)
BANGLA = "ক্ষুদ্র বিড়ালছানাটি সন্ধ্যায় ব্রহ্মপুত্রের সেতুর নিচে পৌঁছে ঘুমোচ্ছিল।"
WIDTHS = """async ([text, file]) => {
    document.fonts.add(await new FontFace("Whole", new Uint8Array(file)).load());
    const canvas = document.createElement("canvas").getContext("2d");
    return ["Embedded Bangla", "Whole"].map(family => {
        canvas.font = `1000px "${family}"`;
        return canvas.measureText(text).width;
    });
}"""
REJECTS = paths.CONVERSATIONS / "rejects.parquet"


@pytest.fixture(scope="module")
def finished(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return folder, *write_paper_results(sample)


@pytest.fixture
def outputs(finished, tmp_path, monkeypatch):
    """The parameters and results, in a copy of their folder."""
    monkeypatch.chdir(shutil.copytree(finished[0], tmp_path / "project"))
    return finished[1:]


@pytest.fixture
def with_markup(outputs):
    """The page, with markup in every kind of text that comes from users."""
    pd.read_parquet(REJECTS).assign(
        id=MARKUP, cause=MARKUP, source=MARKUP, translation=BANGLA + MARKUP
    ).to_parquet(REJECTS)
    losses = paths.PLOTS / "loss-banglat5.csv"
    pd.read_csv(losses).assign(series=MARKUP).to_csv(losses, index=False)
    file = paths.COMPARISON / "results" / "comparison.json"
    comparison = read_json(file)
    comparison["systems"]["bt5"]["signature"] = MARKUP
    comparison["test_sets"]["flores"]["differences"][0]["reference"] = MARKUP
    comparison["test_sets"] = {MARKUP: comparison["test_sets"]["flores"]}
    write_json(file, comparison)
    params, results = outputs
    results = replace(
        results, plots=[replace(plot, title=MARKUP, y_label=f'"{MARKUP}') for plot in results.plots]
    )
    return report_page(read_run(params.model_copy(update={"profile": MARKUP}), results))


def titles(page):
    return re.findall("<h2>(.*)</h2>", page)


def test_every_section_is_there_and_the_bytes_repeat(outputs):
    page = report_page(read_run(*outputs))
    assert titles(page) == [
        *("Score by gold position", "Shortcut audit", "Translation systems", "Quality scores", "Data kept"),
        *("Agreement with ratings", "Baselines", "Rejected translations", "Beside the papers", "Versions"),
    ]
    assert page == report_page(read_run(*outputs))
    assert len(page.encode()) < 600_000
    kept = read_json(paths.METRICS / "filter.json")["turns"]
    assert f"keeps {kept['kept']} of {kept['in']} turns" in page


def test_files_of_stages_that_are_gone_play_no_part(outputs):
    params, results = outputs
    results = replace(results, plots=[], datasets={}, outputs=frozenset([paths.COMPARISON / "results"]))
    page = report_page(read_run(params, results))
    assert titles(page) == ["Translation systems", "Beside the papers"]
    assert "BCoQA, Table 3" in page and "BCoQA, Table 7" not in page
    assert "No stage has a result" in report_page(Run(Params(), {}))


def test_only_the_paper_profile_shows_published_figures(outputs):
    params, results = outputs
    assert "Published" in report_page(read_run(params, results))
    page = report_page(read_run(params.model_copy(update={"profile": "open"}), results))
    assert "Published" not in page and "Beside the papers" not in page


def test_each_published_figure_finds_its_counterpart(outputs):
    run = read_run(*outputs)
    blocks = beside_the_papers(run).blocks
    tables = [table for block in blocks for table in ([block] if isinstance(block, Table) else block.blocks)]
    assert len(tables) == len(published_tables())
    unmatched = {row[0] for table in tables for row in table.rows if "none" in row}
    out_of_reach = {
        key for key, fit in run.figures["calibration"]["targets"].items() if fit["threshold"] is None
    }
    assert unmatched == {"human", *out_of_reach}

    ten = next(table for table in tables if table.caption == "bnContextQA, Table 1.")
    position, ours, published, *_ = ten.rows[1]
    assert (position, published) == ("3", "51.11")
    assert ours.value == run.figures["positions"]["gpt"]["documents_10"]["position_3"]["em"]


def test_the_published_exact_matches_fit_315_questions_and_not_350():
    scores = [
        value
        for table in published_tables()
        for row in table.rows
        for path, value in table.figures(row)
        if re.fullmatch("positions/.*/em", path)
    ]

    def fitting(count):
        return sum(round(100 * round(score * count / 100) / count, 2) == score for score in scores)

    assert (len(scores), fitting(315), fitting(350)) == (40, 39, 1)
    assert max(fitting(count) for count in range(1, 351) if count != 315) == 9


def test_a_run_with_no_ratings_and_no_rejects_says_so(outputs):
    pd.read_parquet(REJECTS).iloc[:0].to_parquet(REJECTS)
    run = read_run(*outputs)
    figures = {
        **run.figures,
        "calibration": {"threshold": None, "corpus": run.figures["calibration"]["corpus"]},
    }
    page = report_page(replace(run, figures=figures))
    assert "Nothing has been rated" in page and "The filter rejected no translation." in page


def test_one_system_and_one_position_have_nothing_to_be_compared_with(outputs):
    run = read_run(*outputs)
    for report in run.figures["comparison"]["test_sets"].values():
        report |= {"systems": {"bt5": report["systems"]["bt5"]}, "pairs": [], "differences": []}
    reader = run.figures["positions"]["gpt"]
    untested = {"effect": {"shape": "untested"}}
    reader |= untested | {"documents_5": {"position_1": reader["documents_5"]["position_1"], **untested}}
    page = report_page(run)
    assert "“bt5” has COMET" in page and "Which differences are significant" not in page
    assert "“gpt” has too few positions or passages for a test." in page


def test_users_text_stays_text(with_markup):
    assert "<script" not in with_markup and "<img" not in with_markup
    assert "&lt;script&gt;" in with_markup and "{{ 7*7 }}" in with_markup
    assert with_markup.count('@font-face { font-family: "Embedded') == 1


@given(st.text("<>&\"' a1?,-কা্ষ।\u200d১"))
def test_marking_bangla_keeps_the_text_and_misses_no_letter(text):
    paragraph = fromstring(f"<p>{marked(text)}</p>")
    assert "".join(paragraph.itertext()) == text
    outside = "".join([paragraph.text or "", *(span.tail or "" for span in paragraph)])
    assert not set(outside) & set("কা্ষ১")


@given(st.floats(-1e6, 1e6).map(lambda x: round(x, 4)), st.floats(0, 1e6).map(lambda x: round(x, 4)))
def test_an_axis_holds_its_values_in_a_few_ticks(low, span):
    axis = Axis.spanning(low, low + span)
    assert axis.low <= low + 1e-9 and low + span - 1e-9 <= axis.high and 2 <= len(axis.ticks) <= 8


def test_counts_and_examples_span_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENTS_A_PART", 7)
    ids = np.arange(40).astype(str)
    table = pd.DataFrame({"id": ids, "source": ids, "translation": ids, "kind": "answer", "fixed": False})
    table["score"] = [-0.3, np.nan, 1.0, 0.5, *[0.49] * 36]
    table["cause"] = table["id"].where(table.index % 4 == 0, "another")
    table["reason"] = np.where(table.index == 8, "loop", "low_score")
    table.loc[39, "fixed"] = True
    table.to_parquet(file := tmp_path / "segments.parquet")

    histogram = segments.score_histogram(file, "score", 0.5)
    assert {at: count for at, count in enumerate(histogram.counts["answer"]) if count} == {
        0: 1,
        24: 35,
        25: 1,
        49: 1,
    }
    assert histogram.below == 36
    found = segments.rejected_examples(file, 3)
    assert [(reason, count, [each.source for each in shown]) for reason, (count, shown) in found.items()] == [
        ("low_score", 9, ["0", "20", "36"]),
        ("loop", 1, ["8"]),
    ]


@pytest.mark.slow
def test_a_browser_with_no_bangla_font_shows_it_offline(with_markup, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    matplotlib = pytest.importorskip("matplotlib")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH")
    latin_only = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    fonts = tmp_path / "fonts.conf"
    fonts.write_text(f"<fontconfig><dir>{latin_only}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")
    (file := tmp_path / "report.html").write_text(with_markup)

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, env={"FONTCONFIG_FILE": str(fonts)})
        # With the page's own policy off, only escaping stands between users' markup and the browser.
        page = browser.new_page(viewport={"width": 360, "height": 800}, offline=True, bypass_csp=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.evaluate("document.fonts.ready")

        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
        assert page.locator("script, img").count() == 0
        assert page.title() == f"bnqa report: {MARKUP}"
        assert page.locator(".pair p").first.inner_text() == MARKUP
        assert page.locator(".legend li", has_text=MARKUP).count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        tools = page.context.new_cdp_session(page)
        for domain in ("DOM", "CSS"):
            tools.send(f"{domain}.enable")
        page.evaluate("text => document.querySelector('.pair [lang=bn]').textContent = text", "ব্রহ্মপুত্রের")
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        node = tools.send("DOM.querySelector", {"nodeId": root, "selector": ".pair [lang=bn]"})
        (font,) = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
        assert font["isCustomFont"] and font["familyName"] == "Hind Siliguri"
        assert font["glyphCount"] < 10  # The word's 13 characters are joined into conjuncts.

        whole_font = Path(distribution("fontpkg-hind-siliguri").locate_file(FONT)).read_bytes()
        embedded, whole = page.evaluate(WIDTHS, [BANGLA.replace(" ", ""), list(whole_font)])
        assert embedded == pytest.approx(whole, abs=1)
