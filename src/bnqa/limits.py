"""How large an input may be. Each limit is far above real use; docs/formats.md lists them."""

from bnqa.errors import BnqaError

FILE_BYTES = 64 * 10**9  # Once decompressed.
JSON_BYTES = 4 * 10**9  # One JSON value is held whole, unlike JSON Lines.
YAML_BYTES = 10**6
YAML_VALUES = 10**6  # With every alias written out.
LINES = 20 * 10**6  # Or rows.
SHEET_CELLS = 30 * 10**6  # Up to the last cell of each row, empty ones too.
TEXT_CHARACTERS = 10 * 10**6  # A line, cell, JSON string, article or story.
SEGMENT_CHARACTERS = 100_000  # A question, an answer, or one side of a translation.
NESTING = 100
# A packed file may expand to this many bytes, and this many more for each of its own.
FREE_EXPANSION_BYTES = 100 * 10**6
EXPANSION = 200


def too_long(where: object, what: str, limit: int = TEXT_CHARACTERS) -> BnqaError:
    return BnqaError(f"{where}: {what} is longer than the limit of {limit:,} characters. Split or remove it.")


def too_deep(where: object) -> BnqaError:
    return BnqaError(
        f"{where}: nested deeper than the limit of {NESTING} levels. Flatten or remove that part."
    )


def check_segment(text: str, where: object, what: str = "the segment") -> None:
    if len(text) > SEGMENT_CHARACTERS:
        raise too_long(where, what, SEGMENT_CHARACTERS)


def check_rows(rows: int, where: object) -> None:
    if rows > LINES:
        raise BnqaError(f"{where}: more than the limit of {LINES:,} lines or rows. Split the file.")


def check_size(size: int, where: object, packed_size: int | None = None) -> None:
    if size > FILE_BYTES:
        raise BnqaError(f"{where}: larger than the limit of {FILE_BYTES // 10**9} GB. Split the file.")
    if packed_size is not None and size > FREE_EXPANSION_BYTES + EXPANSION * packed_size:
        raise BnqaError(
            f"{where}: expands past the limit of {FREE_EXPANSION_BYTES // 10**6} MB plus {EXPANSION} times "
            "its own size. If you trust it, unpack it, or save it as CSV or JSON Lines, and give that."
        )
