"""English word lists."""

from bnqa.text.lexicons.number_words import NumberWords, counted, valued

STOP_WORDS = """
    a an the and or but if as of at by for with about into to from in on than then that this these those
    there here it its he him his she her they them their we us our you your i me my is am are was were be
    been being has have had do does did will would shall should can could also so such
"""

QUESTION_WORDS = "who whom whose what which when where why how"

ABBREVIATIONS = """
    mr mrs ms dr prof st mt ft sen rep gov gen col lt sgt capt cpl maj adm cmdr rev fr hon pres supt det
    messrs vs v cf ca approx e.g i.e
"""
CLOSING_ABBREVIATIONS = """
    etc inc ltd co corp bros jr sr ave blvd rd dept univ al ph.d jan feb apr aug sep sept oct nov dec
    calif fla lb lbs oz sq
"""
BEFORE_NUMBER_ABBREVIATIONS = "no nos vol fig pp op art ch sec mar jun jul rs tk est"

DANGLING_WORDS = "the an and or but because whose"
LIGHT_WORDS = "the The a A an of to is are in on at"
NEGATION = r"(?i)\b(?:not|never|cannot|nobody|nothing)\b|n['’]t\b"
PRONOUN = "(?:i|you|he|she|we|they)(?:$|['’])"
COPULA = r"(?i)\b(?:is|are|am|isn|aren|must|should|need|needs)\b|['’](?:s|m|re)\b"

_TO_TWENTY_AND_TENS = (*range(1, 20), *range(20, 100, 10))
NUMBER_WORDS = NumberWords(
    cardinals=counted(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""",
        (0, *_TO_TWENTY_AND_TENS),
    ),
    ordinals=counted(
        """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
        fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
        fiftieth sixtieth seventieth eightieth ninetieth""",
        _TO_TWENTY_AND_TENS,
    ),
    scales=valued(
        """hundred=100 thousand=1e3 lakh/lakhs=1e5 million=1e6 crore/crores=1e7 billion=1e9
        trillion=1e12 dozen=12"""
    ),
    loose=valued(
        """nil/nought=0 quarter=0.25 half=0.5 a/an/once/single=1
        second/twice/double/both/couple/pair/twin/duo/ii=2 thrice/triple/trio/thirds/iii=3 quarters/iv=4
        v=5 vi=6 vii/week=7 viii=8 ix=9 decade/decades/tens/x=10 xi=11 noon/midnight/dozens/xii=12 xiii=13
        fortnight/xiv=14 xv=15 xvi=16 twenties=20 thirties=30 forties=40 fifties=50 sixties=60
        seventies=70 eighties=80 nineties=90 century/centenary/hundreds/hundredth=100
        millennium/thousands=1e3 millions=1e6 billions=1e9"""
    ),
    links=frozenset(["and"]),
    ranges=frozenset(["to", "or", "and"]),
)
