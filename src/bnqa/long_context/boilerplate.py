"""The words by which a wiki's apparatus is known: its last sections, notices, references and glosses."""

import re
from dataclasses import dataclass
from functools import cache

from bnqa.text.normalize import normalize

# Each entry is a list of regular expressions. English ones apply in every language, as wikis borrow them.
_LAST_SECTIONS = {
    "bn": """তথ্য ?স[ূু]ত্র(?:সমূহ)? | তথ্য ?উৎস | তথ্যপঞ্জ[িী] | সূত্র(?:নির্দেশ| তালিকা)? | উৎস(?:পঞ্জ[িী])? | (?:পাদ)?ট[ীি]কা
        | গ্রন্থপঞ্জ[িী] | গ্রন্থসূত্র | সহায়ক গ্রন্থ\\S* | রেফারেন্স | বহি[ঃ:]? ?(?:স্থ )?সংযোগ(?:সমূহ)?
        | (?:আর[ওো]ও?|অতিরিক্ত) (?:দেখুন|পড়ুন|পঠন|পাঠ)""",
    "en": """References | Notes | Footnotes | Sources | Citations | Bibliography | See also | Further reading
        | External links""",
    "de": "Einzelnachweise | Anmerkungen | Literatur | Quellen | Siehe auch | Weblinks",
    "hi": "सन्दर्भ | संदर्भ | इन्हें भी देखें | बाहरी कड़ियाँ",
}
_NOTICES = {
    "bn": """নিবন্ধটি অসম্পূর্ণ | উইকিপিডিয়াকে সাহায্য | উইকিমিডিয়া কমন্সে | উইকিপিডিয়ার সহপ্রকল্প | সম্পাদনা করুন
        | এই (?:নিবন্ধ|অনুচ্ছেদ|পরিচ্ছেদ|দ্ব্যর্থতা নিরসন) | দ্ব্যর্থতা নিরসন | পুনর্?নির্দেশ | জন্য,? দেখুন
        | মূল নিবন্ধ(?:গুলি|সমূহ)?: | আর[ওো] দেখুন: | সংগ্রহের তারিখ | উদ্ধৃতি টেমপ্লেট | উদ্ধৃতি ত্রুটি | টেমপ্লেট:
        | আইএসবিএন \\d | আর্কাইভ করা হয়েছে | বিষয়শ্রেণী: | লুয়া ত্রুটি""",
    "en": """This (?:article|section) (?:is|needs|does|has|may|relies) | You can help Wikipedia | redirects here
        | For other uses | Main articles?: | See also: | Wikimedia Commons has | Retrieved (?:on )?\\w+ \\w+,? \\d{4}
        | Archived from the original | ISBN:? \\d | doi: | Jump to navigation | displaystyle""",
}
_CITATION_MARKS = {
    "bn": """(?:টীকা|নোট|দ্রষ্টব্য) ?\\d* | [ক-হ] | সম্পাদনা | [^\\[\\]]{0,30}(?:প্রয়োজন|সংযোগ) | কে\\? | কখন\\?
        | কার মতে\\?""",
    "en": """(?:[Nn]ote|[Nn]b?|[Ff]n|lower-alpha) ?\\d+ | [a-z] | edit | update | sic | [a-z ]{0,30}(?:needed|link|\\?)""",
}
_GLOSS_LABELS = {
    "bn": """ভাষা | উচ্চারণ | লিপি | আ-?ধ্ব-?ব | প্রতিবর্ণী | ইং | আরব[িী] | ফ[ার]+্?[সা]+[িী] | ফরাস[িী] | জার্মান | লাতিন | ল্যাটিন
        | গ্র[িী]ক | স্পেনীয় | স্প্যানিশ | পর্তুগ[িী]জ | ইতাল[িী]য় | রুশ | চীনা | জাপান[িী] | কোর[িী]য় | হিন্দ[িী] | উর্দু | সংস্কৃত
        | তুর্ক[িী] | ওলন্দাজ | ডাচ | ফিনিন | পিনয়িন""",
    "en": "English | IPA | [Pp]ronounced | [Pp]ronunciation | [Rr]omanized | [Pp]inyin",
    "hi": "अंग्रेज़?ी",
}


@dataclass(frozen=True)
class Boilerplate:
    last_section: re.Pattern[str]
    notice: re.Pattern[str]
    citation_mark: re.Pattern[str]
    gloss_label: re.Pattern[str]


@cache
def boilerplate(language: str) -> Boilerplate:
    def either(table: dict[str, str]) -> str:
        entries = "|".join(table[code] for code in dict.fromkeys((language, "en")) if code in table)
        return re.sub(r"\s+\|\s+|\s+\||\|\s+", "|", normalize(entries, language))

    numbers = r"\d{1,3}(?:[,–-] ?\d{1,3})*"
    return Boilerplate(
        last_section=re.compile(rf"(?:(?:{either(_LAST_SECTIONS)})(?:[ :.ঃ,]| ও | and )*)+", re.IGNORECASE),
        notice=re.compile(either(_NOTICES)),
        citation_mark=re.compile(rf"\[ ?(?:{numbers}|{either(_CITATION_MARKS)}) ?\](?::\d+(?:[–-]\d+)?)?"),
        gloss_label=re.compile(either(_GLOSS_LABELS)),
    )
