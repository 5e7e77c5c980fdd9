import pytest

from bnqa.long_context.standalone import needs_passage
from bnqa.text.normalize import normalize


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("এটি কবে পুনর্নির্মাণ করা হয়?", "bn"),
        ("কত সালে তিনি রজতপদক পান?", "bn"),
        ("এই নদীর তীরে কোন হাট বসে?", "bn"),
        ("সেতুটি কত মিটার চওড়া?", "bn"),
        ("লেখকের জন্ম কোথায়?", "bn"),
        ("কেন?", "bn"),
        ("অনুচ্ছেদ অনুযায়ী নীলখারির উৎস কোথায়?", "bn"),
        ("When was it rebuilt?", "en"),
        ("Where did she study botany?", "en"),
        ("According to the passage, who founded Velmora?", "en"),
        ("Wann wurde sie gegründet?", "de"),
    ],
)
def test_a_question_that_leans_on_its_passage_is_caught(question, language):
    assert needs_passage(normalize(question), "নীলখারি নদী", language)


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("নীলখারি কী?", "bn"),
        ("অমল সেন তাঁর কোন বইয়ের জন্য পদক পান?", "bn"),
        ("কোন সেতুটি শালমুড়ায় অবস্থিত?", "bn"),
        ("কেন ১৯৫০ এর বন্যায় শালমুড়া ডুবে যায়?", "bn"),
        ("এ. কে. মজুমদার কোথায় পড়াতেন?", "bn"),
        ("রাঙ্গামাটি কত সালে জেলা হয়?", "bn"),
        ("সংবিধানের ৭ অনুচ্ছেদে কী আছে?", "bn"),
        ("এই পথ যদি কে লিখেছেন?", "bn"),
        ("When did it last snow in Velmora?", "en"),
        ("Who wrote the text of the Velmora anthem?", "en"),
    ],
)
def test_a_question_that_names_its_subject_is_kept(question, language):
    assert not needs_passage(normalize(question), "এই পথ যদি (উপন্যাস)", language)
