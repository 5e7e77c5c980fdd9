"""English word lists."""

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
