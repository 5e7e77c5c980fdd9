"""Number words as digits, which is how the aligned scorer gets them in training and in use."""

from bnqa.text.numbers import numbers
from bnqa.text.words import words

_WORDS_OF_A_SHORT_SOURCE = 4


def with_digits(source: str, translation: str, language: str) -> str:
    """A short translation with the source's numbers as digits.

    Bangla has a word of its own for each number below 100, and LaBSE knows about half of them.
    """
    if source.count(" ") >= _WORDS_OF_A_SHORT_SOURCE:
        return translation
    given = {number.value for number in numbers(source, "en")} & set(range(9, 100))
    for word in words(translation) if given else ():
        for number in numbers(word, language):
            if number.form != "digits" and number.value in given:
                translation = translation.replace(word, f"{number.value:g}", 1)
    return translation
