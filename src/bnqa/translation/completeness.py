"""Checks for a translation that says too little, or the same thing again."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from bnqa.text.sentences import sentences
from bnqa.translation.pair import Pair

_INNER_STOP = re.compile(r"[.!?।][\"'”’]?\s")
_DOTTED_ENDING = re.compile(r"\.[A-Za-z]\.$")  # p.m., U.S.
_LONGEST_PHRASE = 4  # In words. Answers this short often have a capital and a full stop, and no verb.
_LONGEST_SHORT_SENTENCE = 12  # In words. Half of a longer one is told by its length.
_STUTTER = re.compile(r"(\D{1,12}?)\1{3,}")
_PUNCTUATION_RUN = re.compile(r"([.,!?।-] ?)\1{7}")

# How far a translation may fall short of its expected length, by what else suggests a loss. Of good
# machine translations of FLORES, one in ten falls short by 1.5 and one in a hundred by 2.6.
_WITH_NO_OTHER_SIGN = 3.3
_WITH_A_WEAK_SIGN = 1.4
_WITH_A_STRONG_SIGN = 0.5


def dropped_content(pair: Pair) -> bool:
    """Far too short, or rather short with another sign of loss."""
    if len(pair.source_words) < 2:
        return False
    is_sentence = _is_sentence(pair)
    dangles = pair.translation_words[-1] in pair.language.dangling_words
    breaks_off = is_sentence and not _is_finished(pair.translation)
    if breaks_off and (dangles or pair.translation[-1] in ",-্" or _lost_verb(pair)):
        return True
    is_short = is_sentence and len(pair.source_words) <= _LONGEST_SHORT_SENTENCE
    if (
        is_short and pair.language.predicate_ending and _lost_negation(pair)
    ):  # It comes last, so it goes first.
        return True
    expected = _expected_length(pair)
    missing = (expected - len(pair.translation)) / math.sqrt(expected)  # its spread grows with this root
    if missing <= _WITH_A_STRONG_SIGN:
        return False
    if missing > _WITH_NO_OTHER_SIGN or breaks_off or (is_sentence and dangles) or _lost_question(pair):
        return True
    if is_sentence and missing > _WITH_A_WEAK_SIGN and 2 * len(pair.translation) < expected:
        return True
    if is_sentence and _lost_verb(pair) and (missing > _WITH_A_WEAK_SIGN or _ends_its_only_clause(pair)):
        return True
    if is_short and _is_a_fragment(pair, missing):
        return True
    return missing > _WITH_A_WEAK_SIGN and (_lost_sentence(pair) or _lost_negation(pair))


def loops(pair: Pair) -> bool:
    """A letter, word or phrase repeats more than anything in the source does."""
    written = pair.translation_words
    if any(map(_stutters, written)) and not any(map(_stutters, pair.source_words)):
        return True
    if _PUNCTUATION_RUN.search(pair.translation) and not _PUNCTUATION_RUN.search(pair.source):
        return True
    # Doubling one word is grammar in Bangla (ধীরে ধীরে), unless it is a whole sentence.
    allowed = 0 if len(written) == 2 and _INNER_STOP.search(pair.translation) else 1
    if allowed and len(set(pairwise(written))) == len(written) - 1:
        return False
    distinct, repeated = len(set(written)), _repeated_words(written)
    given = [word.lower() for word in pair.source_words]
    if len(written) >= 12 and 2 * distinct * len(given) < len(set(given)) * len(written):
        return True
    return repeated > allowed and repeated > 2 * _repeated_words(given)


def _is_sentence(pair: Pair) -> bool:
    """Whether the source has a verb, as far as its form shows: "At 3 p.m." and "A red kite." do not."""
    given, origin = pair.source_words, pair.source_language
    if not _is_finished(pair.source) or pair.source[0].islower():
        return False
    if len(given) < 3:
        return _has_subject(pair) and given[1].endswith(("ed", "ing"))
    if not pair.source.endswith("."):
        return True
    if _DOTTED_ENDING.search(pair.source) or given[-1].lower() in origin.closing_abbreviations:
        return len(given) > _LONGEST_PHRASE + 2
    first = given[0].lower()
    opens_a_phrase = first in origin.light_words or first in origin.number_words.cardinals
    return len(given) > _LONGEST_PHRASE or not opens_a_phrase


def _has_subject(pair: Pair) -> bool:
    """Whether the source opens with I, you, he or the like."""
    pronoun = pair.source_language.pronoun
    return bool(pronoun) and any(re.match(pronoun, word.lower()) for word in pair.source_words[:3])


def _is_finished(text: str) -> bool:
    return text.rstrip(" \"'”’“»)]")[-1:] in tuple(".!?।॥|…。？！")


def _expected_length(pair: Pair) -> float:
    origin = pair.source_language
    length = float(len(pair.source))
    if origin.light_words:
        length = 1.08 * length - 3 * sum(map(origin.light_words.__contains__, pair.source_words))
    if len(pair.source) < 80 and any(map(str.isdigit, pair.translation)):  # "nineteen ninety" is ১৯৯০
        spelt = origin.number_words.cardinals.keys() | origin.number_words.scales.keys()
        length -= sum(len(word) for word in pair.source_words if word.lower() in spelt)
    return max(1.0, length * pair.language.relative_length / origin.relative_length)


def _lost_sentence(pair: Pair) -> bool:
    given = sentences(pair.source, pair.source_language.code)
    return len(given) > 1 and len(sentences(pair.translation, pair.language.code)) < len(given)


def _lost_verb(pair: Pair) -> bool:
    """A verb-final language's sentence ends in something else, and not because it leaves out "is"."""
    ending, copulas = pair.language.predicate_ending, pair.source_language.copula
    if not ending or not copulas or re.search(copulas, pair.source):
        return False
    return not re.search(ending, pair.translation_words[-1])


def _ends_its_only_clause(pair: Pair) -> bool:
    """Whether no earlier word could be the verb either."""
    return not any(re.search(pair.language.predicate_ending, word) for word in pair.translation_words)


def _is_a_fragment(pair: Pair, missing: float) -> bool:
    """Half of a short sentence has a plausible length, so what it lacks has to give it away."""
    ours = pair.language.pronoun
    # Only these show that the source is a clause. "With her old friend." rightly ends in a postposition.
    has_subject = _has_subject(pair)
    stopped_asking = pair.source.endswith("?") and "?" not in pair.translation
    if missing <= _WITH_A_WEAK_SIGN:
        has_copula = re.search(pair.source_language.copula, pair.source)
        return (has_subject or stopped_asking) and not has_copula and _stops_before_its_verb(pair)
    lost_subject = ours and not any(re.match(ours, word) for word in pair.translation_words)
    return stopped_asking or (has_subject and bool(lost_subject or _stops_before_its_verb(pair)))


def _stops_before_its_verb(pair: Pair) -> bool:
    """The last word only looks like a verb, and no earlier one could be it."""
    ending, exceptions = pair.language.predicate_ending, pair.language.not_a_predicate
    if not exceptions or not re.search(exceptions, pair.translation_words[-1]):
        return False
    return all(re.search(exceptions, word) for word in pair.translation_words if re.search(ending, word))


def _lost_negation(pair: Pair) -> bool:
    theirs, ours = pair.source_language.negation, pair.language.negation
    return bool(theirs and ours and re.search(theirs, pair.source) and not re.search(ours, pair.translation))


def _lost_question(pair: Pair) -> bool:
    asks = pair.source.endswith("?") and pair.source_words[0].lower() in pair.source_language.question_words
    if not asks or "?" in pair.translation:
        return False
    return pair.language.question_words.isdisjoint(word.lower() for word in pair.translation_words)


@lru_cache(maxsize=1 << 16)
def _stutters(word: str) -> bool:
    return any(len(match[0]) >= 6 for match in _STUTTER.finditer(word))


def _repeated_words(found: list[str]) -> int:
    """The most words in a row that repeat the phrase just before them."""
    most = 0
    places: dict[str, list[int]] = {}
    for at, word in enumerate(found):
        if most >= len(found) - at:
            break
        earlier = places.setdefault(word, [])
        for period in (at - place for place in earlier[-4:]):
            end = at
            while end < len(found) and found[end] == found[end - period]:
                end += 1
            if end - at >= period:
                most = max(most, end - at)
        earlier.append(at)
    return most
