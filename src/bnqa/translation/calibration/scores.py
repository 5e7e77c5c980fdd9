"""The two scores that calibration compares, on text in the form that the filter sees."""

import pandas as pd
import regex

from bnqa.errors import BnqaError
from bnqa.formats.pairs import PAIR
from bnqa.models.scorers import score_pairs, scorer_model
from bnqa.models.scorers.digits import with_digits
from bnqa.models.scorers.features import NAMES, pair_features
from bnqa.params.calibration import second_scorer_for
from bnqa.params.conversations import Estimate
from bnqa.params.scorer import ScorerSpec
from bnqa.progress import note
from bnqa.text.languages import LANGUAGES
from bnqa.text.normalize import tidy
from bnqa.translation.repair import judge


def language_of(translations: pd.Series, likely: str, where: object) -> str:
    """The language that the translations' script stands for: `likely`, if that is its script."""
    text = " ".join(translations.iloc[:: len(translations) // 500 + 1])
    rows = [LANGUAGES[likely], *(row for row in LANGUAGES.values() if row.code != "en")]
    letters = {row: len(regex.findall(rf"(?=\p{{L}})\p{{Script={row.script}}}", text)) for row in rows}
    best = max(letters, key=letters.__getitem__)
    if letters[best] * 2 <= len(regex.findall(r"\p{L}", text)):
        raise BnqaError(
            f"{where}: the translations are in no one script that bnqa knows. Name their language, "
            "and if it is not in the language table, name any and turn the checks off."
        )
    if best.code != likely:
        note(f"{where}: taken for {best.name} by its script. If that is wrong, name its language.")
    return best.code


def tidied(table: pd.DataFrame, language: str) -> pd.DataFrame:
    sides = {
        side: table[side].map({text: tidy(text, language) for text in set(table[side])}) for side in PAIR
    }
    return table.assign(**sides)


def with_scores(table: pd.DataFrame, estimate: Estimate, language: str) -> pd.DataFrame:
    """Add `score` and `flags`, just as the pipeline stores them."""
    found = judge(table["source"].tolist(), table["translation"].tolist(), estimate, language)
    return table.assign(score=[score for score, _ in found], flags=[flags for _, flags in found])


def second_scores(table: pd.DataFrame, first: ScorerSpec, second: ScorerSpec | None) -> pd.Series:
    """A second opinion on each pair of a table that has their `language`, named after its scorer."""
    pairs = list(zip(table["source"], table["translation"], strict=True))
    if (second := second_scorer_for(first, second)) is None:
        # The cosine is one of that scorer's cached features, so nothing is encoded twice.
        pairs = [
            (pair[0], with_digits(*pair, language))
            for pair, language in zip(pairs, table["language"], strict=True)
        ]
        cosines = pair_features(scorer_model(first), first.precision, pairs)[:, NAMES.index("cosine")]
        return pd.Series(cosines, table.index, float, "cosine")
    name = f"second_{second.name}" if second.name == first.name else second.name
    return pd.Series(score_pairs(second, pairs), table.index, float, name)
