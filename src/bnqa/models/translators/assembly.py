"""Taking texts apart into sentences, and putting their translations back together."""

from collections.abc import Callable, Sequence

from bnqa.text.sentences import sentence_spans

UNFINISHED = "[unfinished]"  # Follows output that hit the length limit, or that a service withheld.

Candidates = list[str]  # Translations of one text, the best first.


def by_sentence(
    texts: Sequence[str], translate: Callable[[list[str]], Sequence[Candidates]]
) -> list[Candidates]:
    """Translate each distinct sentence once, since models drop all but one of several.

    Line breaks between sentences stay, and so does a sentence of nothing but marks, such as `* * *`.
    """
    spans = {text: sentence_spans(text, "en") for text in dict.fromkeys(texts)}
    sentences = dict.fromkeys(text[start:end] for text in spans for start, end in spans[text])
    worded = [sentence for sentence in sentences if any(map(str.isalnum, sentence))]
    translations = dict(zip(worded, translate(worded), strict=True))

    def assemble(text: str) -> Candidates:
        parts, last = [], None
        for start, end in spans[text]:
            if last is not None:
                parts.append(["\n" * text.count("\n", last, start) or " "])
            parts.append(translations.get(text[start:end], [text[start:end]]))
            last = end
        return joined(parts, "")

    assembled = {text: assemble(text) for text in spans}
    return [assembled[text] for text in texts]


def joined(parts: Sequence[Candidates], separator: str = " ") -> Candidates:
    """Candidates for a whole: the best of every part, then the second best, and so on."""
    if not all(parts):
        return []
    ranks = range(max(map(len, parts), default=1))
    wholes = (separator.join(part[rank if rank < len(part) else 0] for part in parts) for rank in ranks)
    return list(dict.fromkeys(wholes))


def one_line(output: str, finished: bool) -> str:
    return " ".join([*output.split(), *([] if finished else [UNFINISHED])])
