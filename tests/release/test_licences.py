import re

import pytest

from bnqa.params.conversations import Source
from bnqa.release.licences import Licensed, Model, model_licence, model_table, source_licence, terms_section


def headings(licence, model="google-t5/t5-small", signature=""):
    section = terms_section(
        [Licensed("data", licence)], [Model("Translation", model, signature)], "Credit it."
    )
    *conditions, last = re.findall(r"^\*\*([\w-]+)", section, re.MULTILINE)
    assert last == "Attribution"
    return conditions


@pytest.mark.parametrize(
    ("domain", "model", "expected"),
    [
        ("cnn", "google-t5/t5-small", []),
        ("wikipedia", "ai4bharat/indictrans2-en-indic-1B", ["Share"]),
        ("wikipedia", "facebook/nllb-200-distilled-600M", ["Non-commercial", "Share"]),
        ("race", "google-t5/t5-small", ["Non-commercial"]),
        ("mctest", "google/gemma-3-12b-it", ["Non-commercial", "Check"]),
        ("cnn", "csebuetnlp/banglat5_nmt_en_bn", ["Non-commercial"]),
        ("cnn", "gpt-4.1-nano", ["Check"]),
        ("", "google-t5/t5-small", ["Check"]),
    ],
)
def test_terms_follow_from_every_part(domain, model, expected):
    assert headings(source_licence(Source(path="x", dataset="coqa"), domain), model) == expected


@pytest.mark.parametrize(
    ("licence", "expected"),
    [
        ("cc-by-nc-sa-4.0", ["Non-commercial", "Share"]),
        ("CC_BY_NC", ["Non-commercial"]),
        ("Creative Commons Attribution-NonCommercial-NoDerivatives", ["Non-commercial", "Do"]),
        ("CC BY-ND 4.0", ["Do"]),
        ("MIT", []),
        ("MITRE's own licence", ["Check"]),
    ],
)
def test_licences_are_read_as_people_write_them(licence, expected):
    assert headings(licence) == expected


def test_coqas_restricted_domains_are_known_without_its_name():
    assert headings(source_licence(Source(path="x"), "race")) == ["Non-commercial"]


def test_a_derived_model_inherits_conditions_but_not_freedom():
    assert model_licence(Model("", "someone/flan-t5-base-tuned", "")) == "licence unknown"
    assert headings("MIT", "someone/nllb-tuned") == ["Non-commercial"]
    assert headings("MIT", "models/tuned", "nllb-600m|model:tuned@1234") == ["Non-commercial", "Check"]


def test_a_folders_path_stays_private():
    assert "rumi" not in model_table([Model("Translation", "/home/rumi/tuned", "")], "")


def test_a_files_own_words_stay_text():
    section = terms_section([Licensed("mine, <img src=x> [a](b)", "ask *us*")], [], "")
    assert r"mine, \<img src=x\> \[a\](b) (ask \*us\*)" in section
