"""Recognise Bangla typed for a Bijoy font, which stores it as Latin letters: আমার is `Avgvi`."""

import re

from bnqa.errors import BnqaError

# In Bijoy `v` is া, `w` is ি and the daggers are ে, so they stand where no Latin spelling puts them.
_VOWEL_SIGN = re.compile(
    r"[†‡ˆ‰][A-Za-z`_¯]|v[bcdfghjkmnpqtwxzA-Z`_‡]|[bcfghjkmpqwzA-Z`_]v|w[A-Z`_cfgjmpqv]|[A-Za-z][©¨ª«¯]"
)
_CODE_OR_ADDRESS = re.compile(r"[/=@\\\[]|\w[.(]\w|^_|_[a-z]{3}|v\d|[A-Z]{2}v|\d[A-Za-z]+\d")
_E_KAR = re.compile(r"[A-Za-z`]‡[A-Za-z`_]|†[A-Za-z`_]v")


def looks_like_bijoy(text: str) -> bool:
    """Whether most of the text is Bijoy. A single word is often too little to tell."""
    if sum(map(text.count, "vw‡†")) < 0.07 * len(text.strip()):
        return False
    tokens = [token for token in text.split() if len(token) > 2]
    telling = {token for token in tokens if _VOWEL_SIGN.search(token) and not _CODE_OR_ADDRESS.search(token)}
    if text.isascii() and (" = " in text or text.islower()):  # code; half of Bijoy's letters are capitals
        return False
    enough = len(telling) >= (3 if text.isascii() else 2) or any(map(_E_KAR.search, telling))
    return enough and sum(token in telling for token in tokens) >= 0.45 * len(tokens)


def refuse_bijoy(text: str, where: str) -> None:
    if looks_like_bijoy(text):
        raise BnqaError(
            f"{where}: {text.strip()[:40]!r} looks like Bangla in the legacy Bijoy font encoding "
            "(SutonnyMJ and similar). Convert it with a Bijoy-to-Unicode converter and try again."
        )
