"""Small conversation files, and recordings to translate them with."""

import json

import pandas as pd

from bnqa.params.translator import SystemSpec

_STORY = "Mira lived in the old mill by the river.\n\nShe never sold it."


def _span(text):
    return {"text": text, "answer_start": f"{_STORY} CANNOTANSWER".index(text)}


QUAC = {
    "title": "Mira",
    "paragraphs": [
        {
            "id": "mill",
            "context": f"{_STORY} CANNOTANSWER",
            "qas": [
                {
                    "question": "Where did Mira live?",
                    "yesno": "x",
                    "orig_answer": _span("in the old mill by the river"),
                    "answers": [
                        _span(text)
                        for text in ("the old mill", "in the old mill by the river", "CANNOTANSWER")
                    ],
                },
                {"question": "Did she sell it?", "yesno": "n", "answers": [_span("She never sold it")]},
                {"question": "Why?", "yesno": "x", "answers": [_span("CANNOTANSWER")]},
            ],
        }
    ],
}


def coqa(name, story=None, turns=2):
    numbers = range(1, turns + 1)
    return {
        "id": name,
        "story": f"This is story {name}. It ends here." if story is None else story,
        "questions": [{"input_text": f"Question {turn}?", "turn_id": turn} for turn in numbers],
        "answers": [{"input_text": f"Answer {turn}", "turn_id": turn} for turn in numbers],
    }


def save(folder, records, name="conversations.json"):
    (folder / name).write_text(json.dumps({"version": "1.0", "data": records}), encoding="utf-8")
    return folder / name


def recorded(path, translations):
    pd.DataFrame(translations.items(), columns=["source", "translation"]).to_parquet(path)
    return SystemSpec(name="recorded", model=str(path))


def sample_recording(sample, name):
    english, bangla = (
        (sample / "translations" / file).read_text(encoding="utf-8").splitlines()
        for file in ("segments.en", f"{name}.bn")
    )
    return dict(zip(english, bangla, strict=True))
