"""Compare embedding models on Bangla: how often a question's nearest passage is its own, among 100.

BNQA_MIRROR=... python benchmarks/dense_models.py MODEL ...
"""

import os
import sys
from pathlib import Path

import numpy as np

from bnqa.formats.questions import read_questions
from bnqa.long_context.questions import screen
from bnqa.models.embeddings import embed, embedding_signature
from bnqa.params.benchmark import Dense
from bnqa.params.passages import Curate
from bnqa.stats import mean_score

path = Path(os.environ["BNQA_MIRROR"]) / "questions/banglarqa-validation.json"
usable, _ = screen(read_questions(path), Curate(), "bn")
questions = list({question.title: question for question in usable}.values())[:100]
for model in sys.argv[1:]:
    settings = Dense(model=model)
    passages = embed(settings, [question.context for question in questions], "document")
    asked = embed(settings, [question.question for question in questions], "query")
    found = (asked @ passages.T).argmax(axis=1) == np.arange(len(questions))
    print(embedding_signature(settings), mean_score(found).percent("found"))
