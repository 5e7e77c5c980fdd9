"""German word lists."""

from bnqa.text.lexicons.number_words import NumberWords, counted, valued

STOP_WORDS = """
    der die das den dem des ein eine einen einem einer eines und oder aber als von vom zu zum zur in im an
    am auf aus bei beim mit nach für über um dass es er sie ihn ihm ihr ihre ihren sein seine seinen seiner
    wir ich du sich ist sind war waren wird werden wurde wurden hat haben hatte hatten auch so dies diese
    dieser dieses
"""

QUESTION_WORDS = """
    wer wen wem wessen was welche welcher welches welchen welchem wann wo woher wohin warum wieso weshalb wie
    womit wofür worüber
"""

ABBREVIATIONS = "dr prof hr fr st bzw ca vgl ggf evtl sog inkl bspw geb gest mio mrd nr z.b d.h u.a"
CLOSING_ABBREVIATIONS = "usw chr jh jhd str"

DANGLING_WORDS = "und oder aber dass weil des eines einem im zum zur vom beim"
NEGATION = "(?i)nicht|nie|kein|ohne|weder|un"

_UNITS = counted("ein zwei drei vier fünf sechs sieben acht neun", range(1, 10))
_TEENS = counted(
    "zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn", range(10, 20)
)
_TENS = counted("zwanzig dreissig vierzig fünfzig sechzig siebzig achtzig neunzig", range(20, 100, 10))
_FROM_TWENTY = _TENS | {f"{unit}und{ten}": _UNITS[unit] + _TENS[ten] for unit in _UNITS for ten in _TENS}
_BELOW_HUNDRED = _UNITS | _TEENS | _FROM_TWENTY
_HUNDREDS = {
    f"{count}hundert{rest}": 100 * hundreds + units
    for count, hundreds in ({"": 1} | _UNITS).items()
    for rest, units in ({"": 0} | _BELOW_HUNDRED).items()
    if count or rest
}
NUMBER_WORDS = NumberWords(
    cardinals=_BELOW_HUNDRED
    | _HUNDREDS
    | {
        f"{word}tausend": 1000 * value
        for word, value in (_BELOW_HUNDRED | _HUNDREDS | {"hundert": 100}).items()
    }
    | {f"{word}einhalb": value + 0.5 for word, value in (_UNITS | _TEENS).items()}
    | valued("null=0 eins=1 anderthalb=1.5"),
    ordinals={f"{word}te": value for word, value in (_UNITS | _TEENS).items()}
    | {f"{word}ste": value for word, value in _FROM_TWENTY.items()}
    | valued("erste=1 dritte=3 siebte=7 achte=8"),
    scales=valued(
        """hundert=100 tausend=1e3 million/millionen/mio=1e6 milliarde/milliarden/mrd=1e9
        billion=1e12 dutzend=12"""
    ),
    loose=valued(
        """viertel=0.25 halb/hälfte=0.5 beide/doppelt/paar/zweit=2 drittel=3 jahrzehnt=10
        mittag/mitternacht=12 jahrhundert=100 jahrtausend=1e3"""
    ),
    endings=frozenset(
        f"{suffix}{ending}"
        for suffix in (
            "",
            "mal",
            "malig",
            "fach",
            "jährig",
            "tägig",
            "stündig",
            "monatig",
            "köpfig",
            "stöckig",
        )
        for ending in ("", "e", "em", "en", "er", "ern", "es", "m", "n", "r", "s")
    ),
    ranges=frozenset(["bis", "oder", "und"]),
)
