"""Where stages hand data to each other. dvc.yaml names the same paths."""

from pathlib import Path

DATA = Path("data")
METRICS = Path("metrics")
PLOTS = METRICS / "plots"

DOWNLOADS = DATA / "downloads"
RECORDINGS = DATA / "recordings"
RATINGS = DATA / "ratings"

LONG_CONTEXT = DATA / "long_context"
RAW_PASSAGES = LONG_CONTEXT / "raw"
PASSAGES = LONG_CONTEXT / "passages.parquet"
QUESTIONS = LONG_CONTEXT / "questions"
BENCHMARK = LONG_CONTEXT / "benchmark.jsonl"
ANSWERS = LONG_CONTEXT / "answers"

COMPARISON = DATA / "comparison"
TEST_SETS = COMPARISON / "test_sets"
SYSTEM_OUTPUTS = COMPARISON / "outputs"

CONVERSATIONS = DATA / "conversations"
IMPORTED = CONVERSATIONS / "imported"
ROSTER = CONVERSATIONS / "roster.parquet"
SEGMENTS = CONVERSATIONS / "segments.parquet"
TRANSLATIONS = CONVERSATIONS / "translations.parquet"
SCORES = CONVERSATIONS / "scores.parquet"
REPAIRED = CONVERSATIONS / "repaired.parquet"
UNFILTERED = CONVERSATIONS / "unfiltered_train.jsonl"
REJECTS = CONVERSATIONS / "rejects.parquet"
METHOD = CONVERSATIONS / "method.json"
CALIBRATION = METRICS / "calibration.json"
SPLITS = DATA / "splits"
TEST_SPLIT = SPLITS / "test.jsonl"

BASELINES = DATA / "baselines"
MODELS = BASELINES / "models"
PREDICTIONS = BASELINES / "predictions"
