"""Translations made elsewhere, looked up in a table of sources and translations."""

from collections.abc import Sequence
from pathlib import Path

from bnqa.errors import BnqaError, some
from bnqa.files import sha256
from bnqa.formats.tables import read_table
from bnqa.models.translators.assembly import Candidates, by_sentence
from bnqa.params.translator import SystemSpec
from bnqa.text.normalize import normalize

_COLUMNS = {"source": ("src", "english", "en"), "translation": ("mt", "target", "hypothesis", "bangla", "bn")}


def candidates(spec: SystemSpec, texts: Sequence[str], language: str, count: int) -> list[Candidates]:
    """The recorded translation of the whole text, or else of each of its sentences, or else none."""
    table = read_table(_path(spec), _COLUMNS).astype(str)
    rows = [(_key(source), translation) for source, translation in table.itertuples(index=False)]
    keys = [_key(text) for text in texts]
    if keys == [key for key, _ in rows]:  # The very text that was recorded: repeats keep their own lines.
        return [[translation] for _, translation in rows]
    recorded: dict[str, Candidates] = {}
    for key, translation in rows:
        if not any(recorded.get(key, [])):
            recorded[key] = [translation.strip()]
    others = [text for text, key in zip(texts, keys, strict=True) if key not in recorded]
    pieced = by_sentence(others, lambda sentences: [recorded.get(_key(each), []) for each in sentences])
    recorded.update(zip(map(_key, others), pieced, strict=True))
    return [recorded[key] for key in keys]


def lacking(spec: SystemSpec, texts: Sequence[str]) -> BnqaError:
    starts = [repr(text[:60]) for text in dict.fromkeys(texts)]
    return BnqaError(
        f"{spec.model}: no recorded translation for {len(starts)} of the texts: {some(starts, 3)}. "
        "Add each to the recording, whole or sentence by sentence, or choose another system."
    )


def signature(spec: SystemSpec) -> str:
    path = _path(spec)
    return f"recorded|file:{path.name}|sha256:{sha256(path)[:12]}"


def _path(spec: SystemSpec) -> Path:
    path = Path(spec.weights).expanduser()
    if not path.is_file():
        raise BnqaError(
            f"{path}: no such recording. Name a table with the columns source and translation, "
            "or data/recordings/KEY.parquet for a KEY under `recordings` in params.yaml."
        )
    return path


def _key(text: str) -> str:
    return " ".join(normalize(text, "en").split())
