"""The dataset card of the long-context benchmark, and its typed copy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from bnqa.files import write_text
from bnqa.formats.benchmark import Instance, credits_of
from bnqa.formats.typeset import Table, markdown
from bnqa.models.embeddings import embedding_signature
from bnqa.params.benchmark import Build
from bnqa.release.licences import UNKNOWN, Licensed, Model, model_table, terms_section
from bnqa.release.loadable import front_matter, schema_of, write_tables
from bnqa.text import languages

_CREDIT = ("id", "title", "source", "url", "revision", "topic", "licence")
_METADATA = ("source_dataset", "retrieval_method", "passage_id")
FIELDS = {
    **dict.fromkeys(("id", "question", "language"), "string"),
    "documents": [dict.fromkeys(("title", "content", "source"), "string")],
    "answer": "string",
    "answers": ["string"],
    **dict.fromkeys(("relevant_document_index", "context_length"), "int64"),
    "metadata": {
        **dict.fromkeys(_METADATA, "string"),
        "credits": [dict.fromkeys(_CREDIT, "string")],
        "hard": "bool",
    },
}
_INSTANCES_A_GROUP = 200
_FIELDS = """\
Each line has bnContextQA's `question`, `documents`, `answer` and `relevant_document_index`, which counts
from 0. `answers` has every reference, and `metadata.credits` each document's title, address and licence,
where they are known."""
_LOADING = """\
`datasets.load_dataset(FOLDER)` and `pandas.read_parquet` read the typed copy, `{name}`. Other fields
that an imported benchmark brought are only in the JSON Lines."""


class Origins(NamedTuple):
    """What the parameters know, and the instances do not say."""

    credits: Mapping[str, str] = {}  # By source of passages.
    imported: Mapping[str, Licensed] = {}  # By the id of an instance that was taken as it is.
    generators: Sequence[Model] = ()
    question_credits: Mapping[str, str] = {}  # Apart, since a source of passages may have the same key.


class _Part(NamedTuple):
    source: str
    credit: str
    licence: str


def write_benchmark_release(path: Path, instances: Sequence[Instance], card: str, language: str) -> None:
    """Beside the benchmark at `path`, write its Parquet copy, and the card as README.md."""
    copy, schema = path.with_suffix(".parquet"), schema_of(FIELDS)
    starts = range(0, len(instances), _INSTANCES_A_GROUP)
    groups = (list(map(_typed, instances[start : start + _INSTANCES_A_GROUP])) for start in starts)
    write_tables(copy, (pa.Table.from_pylist(group, schema) for group in groups), FIELDS)
    matter = front_matter(_title(language), {"language": [language]}, {"test": copy.name}, FIELDS)
    write_text(path.with_name("README.md"), f"{matter}\n\n{card}\n{_LOADING.format(name=copy.name)}\n")


def benchmark_card(
    instances: Sequence[Instance],
    metrics: Mapping[str, Any],
    settings: Build,
    language: str,
    seed: int,
    origins: Origins,
) -> str:
    """`metrics` are those of the build."""
    sources, models = list(_sources(instances, origins)), list(origins.generators)
    if settings.dense.enabled:
        models.append(Model("Dense retrieval", settings.dense.model, embedding_signature(settings.dense)))
    size = [
        ("Questions given", metrics["questions"]),
        *((f"Rejected: {reason.replace('_', ' ')}", count) for reason, count in metrics["rejected"].items()),
        ("Instances", metrics["kept"]),
        ("Hard instances, whose gold BM25 does not rank first", metrics["hard"]),
    ]
    header = ("Source", "Questions", "Distinct passages", "Credit", "Licence")
    sections = [
        f"# {_title(language)}",
        f"Each question comes with {settings.documents} documents, one of which holds its answer. "
        "Built with bnqa.",
        terms_section(
            [Licensed(row[0], row[-1]) for row in sources],
            models,
            "Credit the sources below, and keep `metadata.credits` with the passages.",
        ),
        markdown(
            Table("Size", "What became of the questions.", ("", "Count"), [(a, f"{b:,}") for a, b in size])
        ),
        markdown(Table("Sources", "The passages include the golds.", header, sources)),
        model_table(models, "What wrote questions or chose distractors."),
        "## Method",
        "\n".join(f"- {line}" for line in _method(instances, settings, seed)),
        "## Fields",
        _FIELDS,
    ]
    return "\n\n".join(map(str.rstrip, sections)) + "\n"


def _title(language: str) -> str:
    return f"Long-context question answering in {languages.language(language).name}"


def _sources(instances: Sequence[Instance], origins: Origins) -> Iterator[tuple[str, ...]]:
    """A row for each source under each credit and licence, from the passages that are really there."""
    golds = {str(credits_of(each)[each["relevant_document_index"]].get("id")) for each in instances}
    of_golds = {**origins.credits, **origins.question_credits}
    of_others = {**origins.question_credits, **origins.credits}
    questions: Counter[_Part] = Counter()
    passages: dict[_Part, set[str]] = defaultdict(set)
    urls: dict[_Part, set[str]] = defaultdict(set)
    for instance in instances:
        usual = origins.imported.get(instance["id"]) or Licensed("unnamed", "")
        for at, (document, credit) in enumerate(
            zip(instance["documents"], credits_of(instance), strict=True)
        ):
            source = str(credit.get("source") or usual.name)
            part = _Part(
                source,
                (of_golds if str(credit.get("id")) in golds else of_others).get(source, ""),
                str(credit.get("licence") or usual.licence or UNKNOWN),
            )
            questions[part] += at == instance["relevant_document_index"]
            passages[part].add(str(credit.get("id") or document["content"]))  # Excerpts of one count once.
            urls[part].add(str(credit["url"]))
    for part in sorted(passages):
        sites = sorted({_site(url) for url in urls[part]} - {""})
        named = part.credit or ", ".join(sites[:3]) or "not stated"
        yield part.source, f"{questions[part]:,}", f"{len(passages[part]):,}", named, part.licence


def _site(url: str) -> str:
    return url.partition("://")[2].partition("/")[0]


def _method(instances: Sequence[Instance], settings: Build, seed: int) -> Iterator[str]:
    built = sum(each["metadata"].get("retrieval_method") in ("bm25", "bm25+dense") for each in instances)
    if built:
        ranking = "BM25 and dense retrieval" if settings.dense.enabled else "BM25"
        yield f"Distractors: chosen by {ranking}, with the seed {seed}. None holds the answer."
        yield (
            f"Lengths: an instance's longest document is at most {settings.length_spread:g} times its "
            "shortest, where the passages allow."
        )
        yield f"Titles: {'shown, unless they would mark out the gold' if settings.titles else 'left out'}."
    if imported := len(instances) - built:
        yield f"{imported:,} instances were imported with their own distractors."


def _typed(instance: Instance) -> Instance:
    """An imported benchmark's metadata may hold anything."""

    def texts(record: Mapping[str, Any], names: Iterable[str]) -> dict[str, str]:
        return {name: "" if record.get(name) is None else str(record[name]) for name in names}

    metadata = instance["metadata"]
    credits = [texts(credit, _CREDIT) for credit in credits_of(instance)]
    return instance | {
        "metadata": {**texts(metadata, _METADATA), "credits": credits, "hard": metadata["hard"]}
    }
