"""XML as a stream of closed elements, within the limits. No tree is built and no entity is defined."""

from collections.abc import Iterator
from typing import IO, NoReturn
from xml.parsers import expat

from bnqa import limits
from bnqa.errors import BnqaError

_BLOCK_BYTES = 1 << 20

Closed = tuple[str, str, str]  # The name of an element's parent, its own, and its last piece of text.


class MalformedXml(BnqaError):
    def __init__(self, place: str, reason: str) -> None:
        super().__init__(f"{place}: not well-formed XML ({reason}). Correct the file there, or get it again.")
        self.place, self.reason = place, reason


def closed_elements(file: IO[bytes], where: object) -> Iterator[Closed]:
    parser = expat.ParserCreate()
    parser.buffer_text, parser.buffer_size = True, _BLOCK_BYTES
    names, closed = [""], list[Closed]()
    pieces: list[str] = []

    def place() -> str:
        return f"{where}, line {parser.CurrentLineNumber}"

    def start(name: str, _: object) -> None:
        names.append(name.rpartition(":")[2])
        pieces.clear()
        if len(names) > limits.NESTING + 1:
            raise limits.too_deep(place())

    def end(_: str) -> None:
        name, text = names.pop(), "".join(pieces)
        if len(text) > limits.TEXT_CHARACTERS:
            raise limits.too_long(place(), f"the text of <{name}>")
        closed.append((names[-1], name, text))
        pieces.clear()

    def refuse_entity(*_: object) -> NoReturn:
        raise BnqaError(
            f"{place()}: defines an XML entity, which could expand without end. Remove the DOCTYPE."
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = pieces.append, refuse_entity
    fed, is_last = 0, False
    while not is_last:
        block = file.read(_BLOCK_BYTES)
        fed, is_last = fed + len(block), not block
        try:
            parser.Parse(block, is_last)
        except (expat.ExpatError, LookupError, ValueError) as error:  # The last two, of unknown encodings.
            yield from closed
            reason = str(error).partition(": line")[0]
            raise MalformedXml(f"{place()}, column {parser.CurrentColumnNumber + 1}", reason) from error
        if max(sum(map(len, pieces)), fed - parser.CurrentByteIndex) > limits.TEXT_CHARACTERS:
            raise limits.too_long(place(), f"a text or tag in <{names[-1]}>")
        yield from closed
        closed.clear()
