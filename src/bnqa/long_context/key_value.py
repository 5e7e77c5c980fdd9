"""The key-value task of Lost in the Middle: finding a value needs no knowledge and no language."""

import random
import uuid
from collections.abc import Sequence

from bnqa.errors import BnqaError
from bnqa.formats.benchmark import Instance, as_instance
from bnqa.long_context.grid import PAPER_POSITIONS, Document
from bnqa.long_context.prompts import fill
from bnqa.params.reading import Reader

_QUESTIONS = 100
_QUESTION = "What is the value of {question}? Reply with the value only."

# Two UUIDs take about 60 tokens, and a word with a number 6, which lets a small model run on a laptop.
_WORDS = """
    apple arrow basket beach bell bird boat bottle bread bridge button cake camel candle castle chair cheese
    cloud coat coffee desert doctor dragon drum eagle engine farm feather fence finger flower forest frog
    garden ghost glass glove grape guitar hammer honey horse house island jacket kettle king knife ladder
    lamp lemon lion market mirror monkey moon mountain needle ocean onion orange pencil piano pillow planet
    pocket queen rabbit river rocket salt shoe snake spoon stone sugar tiger tower train violin wheel window
    wolf zebra
"""


def key_value_instances(reader: Reader, seed: int) -> list[Instance]:
    """Instances whose documents are pairs: the title is the key, and the content its value."""
    size, words = max(reader.documents or PAPER_POSITIONS), _WORDS.split()
    if reader.key_value == "words" and size > len(words):
        raise BnqaError(f"There are words for at most {len(words)} pairs. For {size}, use uuids.")
    instances = []
    for number in range(1, (reader.questions or _QUESTIONS) + 1):
        draw = random.Random(f"{seed} {number}")
        if reader.key_value == "words":
            keys, values = draw.sample(words, size), list(map(str, draw.sample(range(10, 100), size)))
        else:
            keys, values = _uuids(draw, size), _uuids(draw, size)
        record = {
            "id": f"pairs-{number}",
            "language": "en",
            "question": keys[0],
            "answer": values[0],
            "documents": [{"title": key, "content": value} for key, value in zip(keys, values, strict=True)],
            "relevant_document_index": 0,
            "metadata": {"passage_id": f"pairs-{number}"},
        }
        instances.append(as_instance(record, "the key-value task"))
    return instances


def key_value_prompt(reader: Reader, key: str, pairs: Sequence[Document], language: str) -> str:
    lines = [fill(_QUESTION, key, "", language), ""] if reader.question_first else []
    lines += [f"{pair['title']}: {pair['content']}" for pair in pairs]
    return fill(reader.prompt or f"{{documents}}\n\n{_QUESTION}", key, "\n".join(lines), language)


def _uuids(draw: random.Random, count: int) -> list[str]:
    return [str(uuid.UUID(int=draw.getrandbits(128), version=4)) for _ in range(count)]
