"""Everything that differs between languages, as one table."""

from dataclasses import dataclass, field

from bnqa.errors import BnqaError
from bnqa.text.lexicons import bangla, english, german
from bnqa.text.lexicons.number_words import NumberWords, valued


@dataclass(frozen=True, eq=False)
class Language:
    """One row of the table. Words are in the normal form and in lower case."""

    code: str
    name: str
    script: str  # its Unicode name
    digits: str
    flores_tag: str
    yes: str
    no: str
    unknown: str
    own_name: str
    translation_word: str  # or its stem; chat models put it in their preambles
    sentence_end: str = "."
    decimal_mark: str = "."
    ordinal_dot: bool = False  # "3. Oktober"
    respellings: tuple[tuple[str, str], ...] = ()
    stop_words: frozenset[str] = frozenset()
    question_words: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()  # never count in an answer
    case_endings: frozenset[str] = frozenset()  # with classifiers and plurals
    after_vowel_only: frozenset[str] = frozenset()  # the endings that cannot follow a consonant
    particles: frozenset[str] = frozenset()  # emphasis, written after any ending
    final_letters: tuple[tuple[str, str], ...] = ()  # each with its spelling before an ending
    date_endings: frozenset[str] = frozenset()  # follow the day of a month
    abbreviations: frozenset[str] = frozenset()  # never end a sentence
    closing_abbreviations: frozenset[str] = frozenset()  # may end one
    before_number_abbreviations: frozenset[str] = frozenset()  # ordinary words unless a number follows
    dangling_words: frozenset[str] = frozenset()  # cannot end a sentence
    light_words: frozenset[str] = frozenset()  # leave little trace in a translation
    negation: str = ""  # this and the next four are patterns
    copula: str = ""
    pronoun: str = ""  # how a personal one begins
    predicate_ending: str = ""  # how the last word of a verb-final sentence ends
    not_a_predicate: str = ""  # the exceptions to that
    number_words: NumberWords = field(default_factory=NumberWords)
    relative_length: float = 1.0  # characters for each one of English
    foreign_letters: str = ""  # in its script, but only for other languages


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TABLE = (
    Language(
        code="bn",
        name="Bangla",
        script="Bengali",
        digits="০১২৩৪৫৬৭৮৯",
        flores_tag="ben_Beng",
        yes="হ্যাঁ",
        no="না",
        unknown="অজানা",
        sentence_end="।",
        respellings=bangla.RESPELLINGS,
        stop_words=_set(bangla.STOP_WORDS + bangla.QUESTION_WORDS),
        question_words=_set(bangla.QUESTION_WORDS),
        case_endings=_set(bangla.CASE_ENDINGS),
        after_vowel_only=_set(bangla.AFTER_VOWEL_ONLY),
        particles=_set(bangla.PARTICLES),
        final_letters=bangla.FINAL_LETTERS,
        date_endings=_set("লা রা ঠা ই শে"),
        abbreviations=_set(bangla.ABBREVIATIONS),
        dangling_words=_set(bangla.DANGLING_WORDS),
        negation=bangla.NEGATION,
        pronoun=bangla.PRONOUN,
        predicate_ending=bangla.PREDICATE_ENDING,
        not_a_predicate=bangla.NOT_A_PREDICATE,
        number_words=bangla.NUMBER_WORDS,
        foreign_letters="ৰৱ",
        own_name="বাংলা",
        translation_word="অনুবাদ",
    ),
    Language(
        code="en",
        name="English",
        script="Latin",
        digits="0123456789",
        flores_tag="eng_Latn",
        yes="yes",
        no="no",
        unknown="unknown",
        stop_words=_set(english.STOP_WORDS + english.QUESTION_WORDS),
        question_words=_set(english.QUESTION_WORDS),
        articles=_set("a an the"),
        case_endings=_set("s"),
        abbreviations=_set(english.ABBREVIATIONS),
        closing_abbreviations=_set(english.CLOSING_ABBREVIATIONS),
        before_number_abbreviations=_set(english.BEFORE_NUMBER_ABBREVIATIONS),
        dangling_words=_set(english.DANGLING_WORDS),
        light_words=_set(english.LIGHT_WORDS),
        negation=english.NEGATION,
        copula=english.COPULA,
        pronoun=english.PRONOUN,
        number_words=english.NUMBER_WORDS,
        own_name="english",
        translation_word="translat",
    ),
    Language(
        code="de",
        name="German",
        script="Latin",
        digits="0123456789",
        flores_tag="deu_Latn",
        yes="ja",
        no="nein",
        unknown="unbekannt",
        decimal_mark=",",
        ordinal_dot=True,
        stop_words=_set(german.STOP_WORDS + german.QUESTION_WORDS),
        question_words=_set(german.QUESTION_WORDS),
        case_endings=_set("e em en er es n s"),
        abbreviations=_set(german.ABBREVIATIONS),
        closing_abbreviations=_set(german.CLOSING_ABBREVIATIONS),
        dangling_words=_set(german.DANGLING_WORDS),
        negation=german.NEGATION,
        number_words=german.NUMBER_WORDS,
        relative_length=1.18,
        own_name="deutsch",
        translation_word="übersetz",
    ),
    Language(
        code="hi",
        name="Hindi",
        script="Devanagari",
        digits="०१२३४५६७८९",
        flores_tag="hin_Deva",
        yes="हाँ",
        no="नहीं",
        unknown="अज्ञात",
        sentence_end="।",
        respellings=(("अा", "आ"),),
        stop_words=_set("का की के को में से पर ने और या है हैं था थी थे यह वह ये वे इस उस भी तो ही कि"),
        question_words=_set("क्या कौन कब कहाँ कहां क्यों कैसे कितना कितने कितनी किस किसने"),
        abbreviations=_set("डॉ प्रो श्री एम एस एन एल आर"),
        number_words=NumberWords(
            scales=valued("सौ=100 हजार/हज़ार=1e3 लाख=1e5 मिलियन=1e6 करोड़=1e7 अरब/बिलियन=1e9")
        ),
        own_name="हिंदी",
        translation_word="अनुवाद",
    ),
    Language(
        code="mr",
        name="Marathi",
        script="Devanagari",
        digits="०१२३४५६७८९",
        flores_tag="mar_Deva",
        yes="होय",
        no="नाही",
        unknown="अज्ञात",
        respellings=(("अा", "आ"),),
        stop_words=_set("आणि व किंवा आहे आहेत होता होती होते हा ही हे तो ती ते या त्या की पण"),
        question_words=_set("काय कोण कधी केव्हा कुठे का कसे किती कोणता कोणती"),
        case_endings=_set("चा ची चे च्या ला ने नी त मध्ये"),
        abbreviations=_set("डॉ प्रा श्री एम एस एन एल आर"),
        number_words=NumberWords(
            scales=valued("हजार=1e3 लाख/लक्ष=1e5 दशलक्ष/मिलियन=1e6 कोटी=1e7 अब्ज/बिलियन=1e9")
        ),
        own_name="मराठी",
        translation_word="भाषांतर",
    ),
    Language(
        code="gu",
        name="Gujarati",
        script="Gujarati",
        digits="૦૧૨૩૪૫૬૭૮૯",
        flores_tag="guj_Gujr",
        yes="હા",
        no="ના",
        unknown="અજ્ઞાત",
        stop_words=_set("અને અથવા છે હતો હતી હતું હતા આ તે એ પણ કે જે માટે પર"),
        question_words=_set("શું કોણ ક્યારે ક્યાં કેમ કેવી કેટલા કયું"),
        case_endings=_set("નો ની નું ના ને માં થી"),
        abbreviations=_set("ડૉ ડો પ્રો શ્રી એમ એસ એન એલ આર"),
        number_words=NumberWords(scales=valued("હજાર=1e3 લાખ=1e5 મિલિયન=1e6 કરોડ=1e7 અબજ/બિલિયન=1e9")),
        relative_length=0.92,
        own_name="ગુજરાતી",
        translation_word="અનુવાદ",
    ),
    Language(
        code="ta",
        name="Tamil",
        script="Tamil",
        digits="௦௧௨௩௪௫௬௭௮௯",
        flores_tag="tam_Taml",
        yes="ஆம்",
        no="இல்லை",
        unknown="தெரியவில்லை",
        stop_words=_set("மற்றும் அல்லது ஒரு இந்த அந்த இது அது அவர் என்று என ஆனால்"),
        question_words=_set("என்ன யார் எப்போது எங்கே ஏன் எப்படி எத்தனை எந்த"),
        abbreviations=_set("திரு எம் எஸ் என் எல் ஆர்"),
        number_words=NumberWords(scales=valued("ஆயிரம்=1e3 லட்சம்/இலட்சம்=1e5 மில்லியன்=1e6 கோடி=1e7 பில்லியன்=1e9")),
        relative_length=1.08,
        own_name="தமிழ்",
        translation_word="மொழிபெயர்ப்பு",
    ),
    Language(
        code="te",
        name="Telugu",
        script="Telugu",
        digits="౦౧౨౩౪౫౬౭౮౯",
        flores_tag="tel_Telu",
        yes="అవును",
        no="కాదు",
        unknown="తెలియదు",
        stop_words=_set("మరియు లేదా ఒక ఈ ఆ ఇది అది అతను ఆమె అని కానీ కూడా"),
        question_words=_set("ఏమిటి ఎవరు ఎప్పుడు ఎక్కడ ఎందుకు ఎలా ఎన్ని ఏ"),
        case_endings=_set("లో కి కు ని ను తో"),
        abbreviations=_set("డా శ్రీ ఎం ఎస్ ఎన్ ఎల్ ఆర్"),
        number_words=NumberWords(
            scales=valued("వేల/వేలు=1e3 లక్ష/లక్షల=1e5 మిలియన్/మిలియన్ల=1e6 కోటి/కోట్ల=1e7 బిలియన్/బిలియన్ల=1e9")
        ),
        relative_length=0.9,
        own_name="తెలుగు",
        translation_word="అనువాదం",
    ),
)
LANGUAGES = {row.code: row for row in _TABLE}


def language(code: str) -> Language:
    """The table's row for a two-letter code."""
    if code not in LANGUAGES:
        raise BnqaError(f"Unknown language {code!r}. Use one of: {', '.join(LANGUAGES)}.")
    return LANGUAGES[code]
