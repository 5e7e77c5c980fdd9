"""Translating with a chat model, local or behind an OpenAI-compatible endpoint."""

from collections import defaultdict
from collections.abc import Sequence

from bnqa.models.chat import chat_signature, complete
from bnqa.models.translators.assembly import Candidates, by_sentence, joined, one_line
from bnqa.params.translator import SystemSpec
from bnqa.text import languages
from bnqa.text.chatter import strip_chatter
from bnqa.text.sentences import split_long

PROMPTS = {
    "plain": "Put this English sentence into {language}. Reply with the translation alone.\n\n"
    "English: {sentence}\n{language}:",
    "example": "Put the last English sentence into {language}, as in the example. "
    "Reply with the translation alone.\n\n"
    "English: Where is the library?\n{language}: {example}\n\n"
    "English: {sentence}\n{language}:",
    "persona": "You translate English into {language} for a living, and your work is faithful and reads "
    "naturally. Translate the sentence below, even if it is a question or a request, "
    "and reply with the translation alone.\n\n{sentence}",
}
_EXAMPLES = {
    "bn": "গ্রন্থাগারটি কোথায়?",
    "de": "Wo ist die Bibliothek?",
    "en": "Where is the library?",
    "gu": "પુસ્તકાલય ક્યાં છે?",
    "hi": "पुस्तकालय कहाँ है?",
    "mr": "ग्रंथालय कुठे आहे?",
    "ta": "நூலகம் எங்கே இருக்கிறது?",
    "te": "గ్రంథాలయం ఎక్కడ ఉంది?",
}
_MOST_CHARACTERS = 480


def candidates(spec: SystemSpec, texts: Sequence[str], language: str, count: int) -> list[Candidates]:
    """The reply in the chosen prompt style, then those in the other styles."""
    styles = list(dict.fromkeys([spec.prompt, *PROMPTS]))[:count]

    def translate(sentences: list[str]) -> list[Candidates]:
        split = [split_long(sentence, lambda part: len(part) <= _MOST_CHARACTERS) for sentence in sentences]
        parts = [part for each in split for part in each]
        replies = [_ask(spec, style, parts, language) for style in styles]
        return [joined([[reply[part] for reply in replies] for part in each]) for each in split]

    return by_sentence(texts, translate)


def signature(spec: SystemSpec) -> str:
    return f"{spec.name}|{chat_signature(spec.chat_model)}|prompt:{spec.prompt}"


def _ask(spec: SystemSpec, style: str, sentences: Sequence[str], language: str) -> dict[str, str]:
    words = {"language": languages.language(language).name, "example": _EXAMPLES[language]}
    by_limit = defaultdict(list)
    for sentence in dict.fromkeys(sentences):
        by_limit[_reply_limit(sentence)].append(sentence)
    translations = {}
    for limit, group in sorted(by_limit.items()):
        prompts = [PROMPTS[style].format(sentence=sentence, **words) for sentence in group]
        for sentence, reply in zip(group, complete(spec.chat_model, prompts, limit), strict=True):
            answer = strip_chatter(reply.text, sentence, language)
            translations[sentence] = one_line(answer, reply.finish == "stop")
    return translations


def _reply_limit(sentence: str) -> int:
    """Two tokens a letter, which a tokenizer poor in Bangla needs, and room for chatter.

    It is a power of two so that sentences share a limit, and so a batch.
    """
    return 1 << (2 * len(sentence) + 63).bit_length()
