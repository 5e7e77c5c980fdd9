"""The translation metrics, each as statistics that add up over segments, and so can be resampled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import BLEU, CHRF

from bnqa.models.metrics.bleurt import bleurt_scores
from bnqa.models.metrics.comet import comet_scores
from bnqa.models.metrics.running import model_signature
from bnqa.params.comparison import Scoring

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Texts:
    """Segments, and what each system made of them."""

    sources: Sequence[str]
    references: Sequence[str]
    translations: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Measured:
    """One metric on some texts, from 0 to 100."""

    statistics: Floats  # By system, segment and statistic.
    segment_scores: Floats  # By system and segment.
    score: Callable[[list[float]], float]  # From one system's statistics, summed over any segments.
    signature: str

    def scores(self, counts: Floats | None = None) -> list[float]:
        """Each system's score, with each segment taken once or as often as `counts` says."""
        sums = self.statistics.sum(axis=1) if counts is None else counts @ self.statistics
        return [self.score(row) for row in sums.tolist()]

    def part(self, segments: slice) -> "Measured":
        return replace(
            self, statistics=self.statistics[:, segments], segment_scores=self.segment_scores[:, segments]
        )


@dataclass(frozen=True)
class Metric:
    label: str
    measure: Callable[..., Measured]  # Takes the texts, and if it has a model, that and the precision.
    model: str | None = None


def bleu(texts: Texts) -> Measured:
    # `force` only silences a warning. Few single sentences have a 4-gram right, hence `effective_order`.
    return _overlap(texts, BLEU(references=[texts.references], force=True), BLEU(effective_order=True))


def chrf(texts: Texts) -> Measured:
    metric = CHRF(word_order=2, references=[texts.references])
    return _overlap(texts, metric, metric)


def _overlap(texts: Texts, corpus: BLEU | CHRF, sentence: BLEU | CHRF) -> Measured:
    # These two private methods are how sacreBLEU's own significance tests work.
    counts = [corpus._extract_corpus_statistics(lines, None) for lines in texts.translations.values()]
    return Measured(
        statistics=np.array(counts, dtype=float),
        segment_scores=np.array(
            [[sentence._compute_score_from_stats(row).score for row in rows] for rows in counts]
        ),
        score=lambda sums: corpus._compute_score_from_stats([round(count) for count in sums]).score,
        signature=corpus.get_signature().format(),
    )


def _learned(score: Callable[..., list[float]], columns: Sequence[str], label: str, model: str) -> Metric:
    """A metric whose `score` takes these columns of text. All systems go in one call, to load it once."""

    def measure(texts: Texts, model: str, precision: str) -> Measured:
        systems = len(texts.translations)
        given = {
            "sources": list(texts.sources) * systems,
            "references": list(texts.references) * systems,
            "translations": [line for lines in texts.translations.values() for line in lines],
        }
        found = score(model, precision=precision, **{name: given[name] for name in columns})
        scores = 100 * np.array(found).reshape(systems, -1)
        return Measured(
            statistics=np.stack([scores, np.ones_like(scores)], axis=-1),
            segment_scores=scores,
            score=lambda sums: sums[0] / sums[1],
            signature="|".join(f"{key}:{value}" for key, value in model_signature(model, precision).items()),
        )

    return Metric(label, measure, model)


_comet = partial(_learned, comet_scores, ["sources", "translations", "references"])
_cometkiwi = partial(_learned, comet_scores, ["sources", "translations"])
_bleurt = partial(_learned, bleurt_scores, ["translations", "references"])

# Of the metrics in a run, the one listed last here picks the segments where systems differ most.
METRICS = {
    "bleu": Metric("BLEU", bleu),
    "chrf": Metric("chrF++", chrf),
    "cometkiwi": _cometkiwi("CometKiwi", "Unbabel/wmt22-cometkiwi-da"),
    "cometkiwi_xl": _cometkiwi("CometKiwi XL", "Unbabel/wmt23-cometkiwi-da-xl"),
    "bleurt": _bleurt("BLEURT", "lucadiliello/BLEURT-20"),
    "comet": _comet("COMET", "Unbabel/wmt22-comet-da"),
}


def measure(name: str, texts: Texts, settings: Scoring) -> Measured:
    metric = METRICS[name]
    if metric.model is None:
        return metric.measure(texts)
    chosen = {str(key): model for key, model in settings.models.items()}
    return metric.measure(texts, chosen.get(name, metric.model), settings.precision)
