"""Whether a question means anything without its passage.

The rules aim at precision: a vague question that slips through costs less than a sound one thrown out.
"""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from bnqa.text import languages
from bnqa.text.normalize import normalize
from bnqa.text.words import fold, stem, terms, words


class Cues(NamedTuple):
    """A language's words for these rules. Without them, only a question of stop words is caught."""

    pointers: str = ""  # Pronouns and demonstratives, which need something to point back at.
    weak_pointers: str = ""  # Often point at nothing, as in "when did it last snow in Rome".
    generic: str = ""  # Words that name no subject, in any inflection.
    definite: str = "(?!)"  # The ending that makes a generic noun "the one we spoke of".
    the_passage: str = "(?!)"


_CUES = {
    "bn": Cues(
        pointers="""
            তিনি উনি ইনি সে তার তাঁর তাকে তাঁকে তারা তাঁরা তাদের তাঁদের এটি এটা এটির এটার এটিকে এটাকে এর এরা এদের
            এতে একে ইহা ইহার সেটি সেটা সেটির এগুলো এগুলি এগুলোর সেগুলো এসব এইসব এই ঐ ওই সেই উক্ত এখানে সেখানে
            এখানকার সেখানকার তখন
        """,
        generic="""
            নাম অর্থ সাল সন বছর বর্ষ খ্রিস্টাব্দ খ্রিষ্টাব্দ তারিখ মাস দিন সময় কাল বয়স বর্তমান প্রথম সর্বপ্রথম শেষ
            সর্বশেষ মোট প্রায় মূল প্রধান কারণ ধরন ধরণ সংখ্যা পরিমাণ আয়তন দৈর্ঘ্য প্রস্থ উচ্চতা জনসংখ্যা রাজধানী
            উদ্দেশ্য কাজ জন্ম জন্মগ্রহণ মৃত্যু মৃত্যুবরণ মারা যান যায় পান পায় শুরু তৈরি নির্মাণ পুনর্নির্মাণ নির্মিত
            পুনর্নির্মিত প্রতিষ্ঠা প্রতিষ্ঠিত স্থাপিত গঠিত প্রকাশিত অনুষ্ঠিত অবস্থিত পরিচিত মুক্তি চালু ঘটে ঘটেছিল
            লেখা লেখেন লেখক পরিচালক প্রযোজক প্রতিষ্ঠাতা নির্মাতা সভাপতি বাবা পিতা মা মাতা স্ত্রী স্বামী দেশ শহর জেলা
            উপজেলা গ্রাম নদী দ্বীপ সেতু ভবন মসজিদ মন্দির দুর্গ জাদুঘর কার্যালয় বিদ্যালয় বিশ্ববিদ্যালয় প্রতিষ্ঠান
            সংস্থা সংগঠন কোম্পানি দল প্রকল্প বই গ্রন্থ উপন্যাস পত্রিকা চলচ্চিত্র ছবি সিরিজ ধারাবাহিক গান খেলা যুদ্ধ
            ঘটনা অনুষ্ঠান যন্ত্র শব্দ ব্যক্তি লোক
        """,
        definite="(?:টি|টা)(?:র|তে|কে|য়)?$",
        the_passage=r"""(?x)
            (?:^|(?:এই|উক্ত|প্রদত্ত|উপরের|ওপরের|উপরোক্ত|উল্লিখিত)\s)(?:অনুচ্ছেদ|নিবন্ধ|প্যাসেজ|লেখাটি|পাঠ্যাংশ)
            | অনুচ্ছেদটি | প্যাসেজ(?:ে|টি) | উপরে\s(?:উল্লিখিত|বর্ণিত)
        """,
    ),
    "en": Cues(
        pointers="he she him her them his its their these those",
        weak_pointers="it they this",
        generic="""
            name called year date time long many much old first last happen happened next born die died
            built rebuilt founded located made released published written wrote author director founder
            population capital city town country building bridge company team book film movie
            song war man woman
        """,
        the_passage=r"\bth(?:e|is) (?:passage|paragraph|text|article)\b(?! of| for)|mentioned above",
    ),
    "de": Cues(
        pointers="er sie ihn ihm ihr ihre sein seine dieser diese dieses dort",
        generic="name jahr geboren starb gebaut gegründet liegt stadt land buch film autor",
        the_passage=r"\b(?:im|laut|diesem) (?:text|absatz|abschnitt)\b",
    ),
}


def needs_passage(question: str, title: str, language: str) -> bool:
    """It speaks of the passage, points at something before naming anything, or names nothing at all."""
    cues = _cues(language)
    if re.search(cues.the_passage, question.casefold()):
        return True
    subject = set(terms(title.partition("(")[0], language))
    if subject and subject <= set(terms(question, language)):
        return False
    row = languages.language(language)
    specific = sum(is_specific(word, language) for word in words(question))
    for previous, word in pairwise(["", *map(fold, words(question))]):
        if previous.isdigit() and word in row.case_endings:  # ২০১৩ এর
            continue
        if word in cues.pointers.split() or (word in cues.weak_pointers.split() and specific < 2):
            return True
        if is_specific(word, language) and not word.isdigit():
            return False
        if previous not in row.question_words and terms(word, language) and re.search(cues.definite, word):
            return True
    return not specific


def is_specific(word: str, language: str) -> bool:
    """Whether the word could tell one subject from another."""
    return not _generic_stems(language).issuperset(terms(word, language))


@cache
def _cues(language: str) -> Cues:
    return Cues(*(normalize(cue, language) for cue in _CUES.get(language, Cues())))


@cache
def _generic_stems(language: str) -> frozenset[str]:
    return frozenset(stem(word, language) for word in _cues(language).generic.split())
