"""The words by which a wiki's apparatus is known: its last sections, notices, references and glosses.

Each entry lists regular expressions. The English ones apply in every language, since wikis borrow them.
"""

import re
from dataclasses import dataclass
from functools import cache

from bnqa.text.normalize import normalize

_LAST_SECTIONS = {
    "bn": """তথ্য ?স[ূু]ত্র(?:সমূহ)? | তথ্য ?উৎস | তথ্যপঞ্জ[িী] | সূত্র(?:নির্দেশ| তালিকা)? | উৎস(?:পঞ্জ[িী])?
        | (?:পাদ)?ট[ীি]কা | গ্রন্থপঞ্জ[িী] | গ্রন্থসূত্র | সহায়ক গ্রন্থ\\S* | রেফারেন্স | নিবন্ধের উৎস
        | বহি[ঃ:]? ?(?:স্থ )?সংযোগ(?:সমূহ)? | (?:আর[ওো]ও?|অতিরিক্ত) (?:দেখুন|পড়ুন|পঠন|পাঠ)""",
    "en": """References | Notes | Footnotes | Sources | Citations | Bibliography | See also | Further reading
        | External links""",
    "de": "Einzelnachweise | Anmerkungen | Literatur | Quellen | Siehe auch | Weblinks",
    "hi": "सन्दर्भ | संदर्भ | इन्हें भी देखें | बाहरी कड़ियाँ",
}
_NOTICES = {
    "bn": """নিবন্ধটি অসম্পূর্ণ | উইকিপিডিয়াকে সাহায্য | উইকিপিডিয়ার সহপ্রকল্প | সম্পাদনা করুন | শব্দটি খুঁজুন
        | উইকি(?:মিডিয়া কমন্সে|ভ্রমণে|সংকলনে|উক্তিতে|বইয়ে|প্রজাতিতে|সংবাদে)[^।]{0,90}(?:রয়েছে|আছে)
        | এই? (?:নিবন্ধ(?:টি|ে)|অনুচ্ছেদটি|পরিচ্ছেদটি) | আপনি [^।]{0,90}(?:সহায়তা|সাহায্য) করতে
        | আপনাকে এখানে নিয়ে | বিভ্রান্ত হবেন না | দ্ব্যর্থতা নিরসন | পুন(?:র্)?নির্দেশ করা | জন্য,? দেখুন
        | মূল নিবন্ধ(?:গুলি|সমূহ)?: | আর[ওো] দেখুন: | সংগ্রহের তারিখ | উদ্ধৃতি (?:টেমপ্লেট|ত্রুটি) | টেমপ্লেট:
        | আইএসবিএন \\d | থেকে আর্কাইভ করা | বিষয়শ্রেণী: | লুয়া ত্রুটি""",
    "en": """This (?:article|section) (?:is|needs|does|has|may|relies) | You can help Wikipedia
        | redirects here | For other uses | Not to be confused with | Main articles?: | See also:
        | Wikimedia Commons has | Retrieved (?:on )?\\w+ \\w+,? \\d{4} | Archived from the original
        | ISBN:? \\d | doi: | Jump to navigation""",
}
_CITATION_MARKS = {
    "bn": """(?:(?:পাদ)?টীকা|নোট|দ্রষ্টব্য) ?\\d* | [ক-হ] | সম্পাদনা | [^\\[\\]]{0,30}(?:প্রয়োজন|সংযোগ)
        | (?:কে|কখন|কার মতে)\\?""",
    "en": """(?:[Nn]ote|[Nn]b?|[Ff]n|lower-alpha) ?\\d+ | [a-z] | edit | update
        | [a-z ]{0,30}(?:needed|link|\\?)""",
}
_POINTERS = {
    "bn": "দেখুন | দ্রষ্টব্য | ^ ?(?:তথ্য)?সূত্র ?[:ঃ] | পৃ(?:ষ্ঠা|[.ঃ:]) ?-?\\d",
    "en": "^ ?(?:[Ss]ee|cf\\.) . | et al\\b | \\bpp?\\. ?\\d",
}
_GLOSS_LABELS = {
    "bn": """ভাষা | উচ্চারণ | লিপি | আ-?ধ্ব-?ব | প্রতিবর্ণী | ইং | আরব[িী] | ফা(?:র্|র)স[িী] | ফরাস[িী] | জার্মান
        | লাতিন | ল্যাটিন | গ্র[িী]ক | স্প্যানিশ | পর্তুগ[িী]জ | রুশ | চীনা | জাপান[িী] | হিন্দ[িী] | উর্দু | সংস্কৃত
        | তুর্ক[িী] | ওলন্দাজ | ডাচ | ফিনিন | পিন(?:য়ি|ই)ন | (?:ীয়|িয়ান|[নলর]ি[:ঃ])[:ঃ]? *$""",
    "en": "English | IPA | [Pp]ronounced | [Pp]ronunciation | [Rr]omanized | [Pp]inyin",
    "hi": "अंग्रेज़?ी",
}


@dataclass(frozen=True)
class Boilerplate:
    last_section: re.Pattern[str]  # A heading under which no prose is expected.
    notice: re.Pattern[str]
    citation_mark: re.Pattern[str]
    pointer: re.Pattern[str]  # In round brackets, it sends the reader elsewhere.
    gloss_label: re.Pattern[str]


@cache
def boilerplate(language: str) -> Boilerplate:
    def either(table: dict[str, str]) -> str:
        entries = "|".join(table[code] for code in dict.fromkeys((language, "en")) if code in table)
        return re.sub(r"\s+\|\s+", "|", normalize(entries, language))

    numbers = r"\d{1,3}(?:[,–-] ?\d{1,3})*"
    return Boilerplate(
        last_section=re.compile(rf"(?:(?:{either(_LAST_SECTIONS)})(?: ও | and |[ :.ঃ,])*)+", re.IGNORECASE),
        notice=re.compile(either(_NOTICES)),
        citation_mark=re.compile(rf"\[ ?(?:{numbers}|{either(_CITATION_MARKS)}) ?\](?::\d+(?:[–-]\d+)?)?"),
        pointer=re.compile(either(_POINTERS)),
        gloss_label=re.compile(either(_GLOSS_LABELS)),
    )
