"""Each job on a few items, through the function that its stage calls. Each gives pairs of in and out."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bnqa.conversations.baselines.inputs import turn_examples
from bnqa.conversations.baselines.untrained import zero_shot as ask_zero_shot
from bnqa.conversations.rewrite import rewrite_spans
from bnqa.conversations.segments import segment
from bnqa.errors import BnqaError
from bnqa.formats.benchmark import Instance
from bnqa.formats.conversations import Conversation
from bnqa.long_context.generate import generate
from bnqa.long_context.reading import read
from bnqa.models.embeddings import embed
from bnqa.models.training import prepare
from bnqa.models.training.inputs import encode
from bnqa.models.translators import candidate_translations, translate_texts
from bnqa.params.baselines import Experiment
from bnqa.params.benchmark import Dense, Generator
from bnqa.params.chat import ChatSpec
from bnqa.params.reading import Reader
from bnqa.params.schema import Params
from bnqa.params.scorer import ScorerSpec
from bnqa.params.translator import SystemSpec
from bnqa.records import Passage
from bnqa.text import languages
from bnqa.text.words import script_share
from bnqa.translation.metrics import Texts, measure
from bnqa.translation.quality import assess

Shown = list[tuple[str, str]]
Pair = tuple[str, str]


def translator(system: SystemSpec, params: Params, texts: Sequence[str]) -> Shown:
    return list(zip(texts, translate_texts(system, texts, params.language), strict=True))


def repairer(system: SystemSpec, params: Params, texts: Sequence[str]) -> Shown:
    """Repair makes do with whatever candidates there are."""
    found = candidate_translations(system, texts, params.language, 1)
    return [(text, candidates[0]) for text, candidates in zip(texts, found, strict=True) if candidates]


def scorer(spec: ScorerSpec, params: Params, pairs: Sequence[Pair]) -> Shown:
    sources, translations = zip(*pairs, strict=True)
    found = assess(sources, translations, spec, params.language, params.estimate.checks)
    return [
        (translation, " ".join([f"{each.score:.2f}", *each.flags]))
        for translation, each in zip(translations, found, strict=True)
    ]


def metric(name: str, params: Params, pairs: Sequence[Pair]) -> Shown:
    """Each reference is scored as if a system had written it."""
    sources, references = zip(*pairs, strict=True)
    measured = measure(name, Texts(sources, references, {"reference": references}), params.compare.scoring)
    return [
        (text, f"{score:.1f}") for text, score in zip(references, measured.segment_scores[0], strict=True)
    ]


def embedder(dense: Dense, params: Params, passages: Sequence[Passage]) -> Shown:
    texts = [passage.text for passage in passages]
    vectors = embed(dense, texts, "document")
    return [(text, f"{len(vector)} numbers") for text, vector in zip(texts, vectors, strict=True)]


def generator(settings: Generator, params: Params, passages: Sequence[Passage]) -> Shown:
    kept, rejects = generate(passages, settings, params.curate, params.language, params.seed)
    return [(each.question, each.answers[0]) for each in kept] + [
        (each.question, f"rejected: {each.reason}") for each in rejects
    ]


def reader(settings: Reader, params: Params, instances: Sequence[Instance]) -> Shown:
    """Each question once, in the longest context."""
    cell = {"documents": [len(instances[0]["documents"])], "positions": [1], "controls": False}
    answers = read(instances, settings.model_copy(update={**cell, "questions": None}), params.seed)
    return list(zip(answers["question"], answers["reply"], strict=True))


def rewriter(chat: ChatSpec, params: Params, conversations: Sequence[Conversation]) -> Shown:
    before = segment(conversations)
    after = rewrite_spans(before, conversations, chat)
    asked = (before["form"] == "span") & ~before["fixed"]
    replies = after["refused_rewrite"].where(after["refusal"] != "", after["source"])
    return list(zip(before["source"][asked], replies[asked], strict=True))


def zero_shot(chat: ChatSpec, params: Params, conversations: Sequence[Conversation]) -> Shown:
    answers = ask_zero_shot(chat, conversations, params.language).predictions.values()
    pairs = zip(conversations, answers, strict=True)
    return [(each.turns[0].question, answer or "") for each, answer in pairs]


def baseline(spec: Experiment, params: Params, conversations: Sequence[Conversation]) -> Shown:
    """One step, with nothing kept."""
    from bnqa.models.training.trainer import train

    spec = spec.model_copy(update={"max_steps": 1})
    examples = list(turn_examples(conversations, params.language).values())
    model, tokenizer = prepare(spec, examples, params.language, params.seed)
    encoded = encode(tokenizer, examples, spec.max_tokens, spec.max_answer_tokens)
    with TemporaryDirectory() as folder:
        log = train(model, encoded, [], spec, params.seed, Path(folder))
    return [(f"step {entry['step']}", f"loss {entry['loss']:.2f}") for entry in log if "loss" in entry]


def refuse_useless(job: str, shown: Shown, language: str) -> None:
    """A model can run without fault and still be of no use."""
    written = " ".join(output for _, output in shown)
    if shown and not written.strip():
        raise BnqaError("Every reply is empty. For a model that reasons first, allow it more tokens.")
    if shown and job in ("translator", "repairer") and script_share(written, language) < 0.5:
        raise BnqaError(
            f"It does not write {languages.language(language).name}: for {shown[0][0][:60]!r} it gave "
            f"{shown[0][1][:60]!r}. Choose another model."
        )
