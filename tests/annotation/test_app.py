"""Both tasks in a real browser, against the real command."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest

from bnqa.formats.predictions import read_predictions
from bnqa.formats.ratings import read_ratings
from bnqa.formats.tables import write_sheet

pytest.importorskip("gradio")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=90_000)
pytestmark = pytest.mark.slow

MARKUP = (
    "=SUM(A1) <script>document.title='ran'</script> <img src=x onerror=\"document.title='ran'\"> "
    "{question} **bold** ${1 + 1} {{value}} `tick` $$x$$"
)
BANGLA = "ক্ষুদ্র বিড়ালছানাটি সোমবার সন্ধ্যায় ব্রহ্মপুত্রের সেতুর নিচে ঘুমাচ্ছিল।"


@pytest.fixture(scope="module")
def browser():
    executable = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if executable is None:
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable)


@contextmanager
def running(folder, *arguments):
    """The app's address. It ends by a kill, so only what was on the disk by then counts."""
    command = [sys.executable, "-c", "from bnqa.cli import main; main()", "annotate", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.kill()


def visit(browser, address, outside):
    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page = browser.new_context(viewport={"width": 1000, "height": 800}).new_page()
    page.set_default_timeout(90_000)
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
    page.goto(address)
    page.get_by_role("button", name="Start").click()
    return page


def rate(page, rating, then):
    save = page.get_by_role("button", name="Save")
    expect(save).to_be_disabled()
    page.locator("input[type=range]").fill(str(rating))
    save.dblclick()
    expect(page.locator("#page")).to_contain_text(then)


def test_two_people_rate_at_once_and_one_comes_back(browser, tmp_path):
    sources = ["The tiny kitten slept under the Brahmaputra bridge on Monday evening.", MARKUP, "Why?"]
    sheet = pd.DataFrame({"source": sources, "translation": [BANGLA, MARKUP, "কেন?"], "score": 0.8765})
    write_sheet(tmp_path / "sample.csv", sheet.assign(weight=[2, 3, 4]))
    outside = []
    with running(tmp_path, "sample.csv", "--per-person", "2") as address:
        first = visit(browser, address, outside)
        expect(first.locator(".text[lang=bn]")).to_have_text(BANGLA)
        second = visit(browser, address, outside)
        expect(second.locator(".text[lang=bn]")).to_have_text(MARKUP)
        expect(second.locator(".text[lang=en]")).to_have_text(MARKUP)
        assert second.title() == "bnqa"
        assert "8765" not in first.content()
        rate(first, 93, "1 of 2")
        rate(second, 0, "1 of 2")
        second.screenshot(path=tmp_path / "rate.png")
        name = first.locator("#page b").inner_text()
        first.reload()
        expect(first.get_by_label("Your id")).to_have_value(name)
        first.get_by_role("button", name="Start").click()
        expect(first.locator(".text[lang=bn]")).to_have_text("কেন?")
        rate(first, 71, "Thank you")
    ratings = read_ratings(tmp_path / "annotations" / "ratings.jsonl")
    assert ratings[["source", "rating", "weight"]].to_numpy().tolist() == [
        [sources[0], 93, 2],
        [MARKUP, 0, 3],
        ["Why?", 71, 4],
    ]
    assert (ratings["rater"] == name).tolist() == [True, False, True]
    assert outside == []


def test_a_person_answers_a_conversation(browser, tmp_path):
    turns = [("কে ঘুমাচ্ছিল?", MARKUP), (MARKUP[9:], "মোটেই না")]
    record = {
        "id": "kitten",
        "story": f"{BANGLA}\nমে তাকে বাড়ি নিয়ে গেল, আর তার কাকা এক বাটি গরম দুধ দিলেন। <script>",
        "questions": [{"turn_id": n, "question": turn[0]} for n, turn in enumerate(turns, 1)],
        "answers": [{"turn_id": n, "answer": turn[1]} for n, turn in enumerate(turns, 1)],
    }
    (tmp_path / "test.jsonl").write_text(json.dumps(record))
    outside = []
    with running(tmp_path, "test.jsonl", "--task", "answer") as address:
        page = visit(browser, address, outside)
        expect(page.locator("#page")).to_contain_text("Question 1 of 2")
        assert turns[0][1] not in page.content()
        expect(page.locator(".text").first).to_have_text(record["story"])
        page.get_by_label("Your answer").fill(MARKUP)
        page.get_by_label("Your answer").press("Enter")
        expect(page.locator("#page")).to_contain_text(turns[0][1])
        expect(page.locator(".text").last).to_have_text(turns[1][0])
        assert page.title() == "bnqa"
        page.get_by_role("button", name="না", exact=True).click()
        expect(page.get_by_label("Your answer")).to_have_value("না")
        page.screenshot(path=tmp_path / "answer.png")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#page")).to_contain_text("Thank you")
    predictions = read_predictions(tmp_path / "annotations" / "answers.predictions.json")
    assert predictions == {("kitten", 1): MARKUP, ("kitten", 2): "না"}
    assert outside == []
