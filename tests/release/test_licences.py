import pytest

from bnqa.params.conversations import Source
from bnqa.release.licences import Licensed, model_licence, source_licence, terms_of_use


def headings(domain, model):
    data = Licensed("coqa", source_licence(Source(path="x", dataset="coqa"), domain))
    return [
        each.split("**")[1].split()[0]
        for each in terms_of_use([data], [Licensed(model, model_licence(model))])
    ]


@pytest.mark.parametrize(
    ("domain", "model", "expected"),
    [
        ("cnn", "google-t5/t5-small", []),
        ("wikipedia", "ai4bharat/indictrans2-en-indic-1B", ["Share"]),
        ("wikipedia", "facebook/nllb-200-distilled-600M", ["Non-commercial", "Share"]),
        ("race", "google-t5/t5-small", ["Non-commercial"]),
        ("mctest", "google/gemma-3-12b-it", ["Non-commercial", "Check"]),
        ("cnn", "csebuetnlp/banglat5_nmt_en_bn", ["Non-commercial"]),
        ("", "google-t5/t5-small", ["Check"]),
    ],
)
def test_terms_follow_from_every_part(domain, model, expected):
    assert headings(domain, model) == [*expected, "Attribution."]


def test_a_files_own_words_stay_text():
    paragraph = terms_of_use([Licensed("mine, <img src=x> [a](b)", "ask *us*")], [])[0]
    assert r"mine, \<img src=x\> \[a\](b) (ask \*us\*)" in paragraph
