import shutil
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bnqa.formats.tables import read_table
from bnqa.formats.typeset import Figure, Table, latex, markdown, spreadsheet

NAMES = st.text("\\`*_[]()<>|~$&#!{}%^-=+@\"',;:\n aক1", min_size=1, max_size=12).filter(str.strip)


@given(NAMES)
def test_markdown_shows_any_name_as_it_is(name):
    page = markdown(Table(name, "Caption", [name, "b"], [[name, "c"]]))
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(page)
    parts = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in parts for child in children} == {"text"}
    shown = " ".join(name.split())
    assert [children[0].content for children in parts] == [shown, "Caption", shown, "b", shown, "c"]


@example(name="```")
@given(name=NAMES)
def test_a_spreadsheet_runs_no_formula_and_reads_back(tmp_path_factory, name):
    text = spreadsheet([{"system": name, "gap": -1.5}])
    assert text.split("\r\n", 1)[1].removeprefix('"')[0] not in "=+-@\r"
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    path.write_bytes(text.encode())
    rows = read_table(path, {"system": (), "gap": ()}).to_numpy().tolist()
    assert rows == [[name, "-1.5"]]


def test_latex_escapes_commands_and_sets_figures_as_maths():
    page = latex(Table("T", "C", ["a", "b"], [[r"[x] \b_1 & 5%", Figure(-1, -2, 0.5, bold=True)]]))
    assert r"{[}x{]} \textbackslash{}b\_1 \& 5\% & $\mathbf{-1.00}$ {\scriptsize $(-2.00, 0.50)$} \\" in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_names(tmp_path):
    names = [r"\undefined{", "[1]", "*a", "a&b 50% $x^2_#~", "<a|b>--}"]
    table = Table(names[0], names[3], ["a", "b"], [[name, Figure(1, 0, 2, bold=True)] for name in names])
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{latex(table)}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.pdf").stat().st_size
