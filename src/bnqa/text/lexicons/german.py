"""German word lists."""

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
