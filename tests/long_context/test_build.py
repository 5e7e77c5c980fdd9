from dataclasses import replace
from random import Random

import pytest
from scipy.stats import chisquare

from bnqa.errors import BnqaError
from bnqa.formats.passages import read_passages
from bnqa.formats.questions import read_questions
from bnqa.long_context.audit import audit
from bnqa.long_context.build import build
from bnqa.long_context.curate import curate
from bnqa.params.benchmark import Build, Dense
from bnqa.params.passages import Curate
from bnqa.records import Passage, Question
from bnqa.text.answers import holds_answer


@pytest.fixture(scope="module")
def passages(sample):
    return curate(read_passages(sample / "passages.jsonl"), Curate(), "bn")[0]


@pytest.fixture(scope="module")
def questions(sample):
    return read_questions(sample / "questions.jsonl")


def built(passages, questions, seed=1, finished=(), **settings):
    return build(passages, questions, Build(**settings), Curate(), "bn", seed, finished)


def distractors(instance):
    return [
        each for at, each in enumerate(instance["documents"]) if at != instance["relevant_document_index"]
    ]


def test_distractors_are_safe_excerpts_of_other_articles(passages, questions):
    instances, rejects = built(passages, questions)
    assert len(instances) >= 40
    assert len(instances) + len(rejects) == len(questions)
    texts = {passage.title: passage.text for passage in passages}
    for instance in instances:
        gold = instance["documents"][instance["relevant_document_index"]]
        assert holds_answer(gold["content"], instance["answer"])
        assert len(distractors(instance)) == 29
        for document in distractors(instance):
            assert document["title"] != gold["title"]
            assert document["content"] in texts[document["title"]]
            assert not any(holds_answer(document["content"], answer) for answer in instance["answers"])


def test_the_seed_alone_decides_the_result(passages, questions):
    first, again, other = (built(passages, questions[:3], seed) for seed in (1, 1, 2))
    assert first == again != other


def test_nothing_marks_out_a_gold_without_title_or_address(passages, questions):
    addressed = [replace(each, url=f"https://wiki.example/{each.id}", source="wiki") for each in passages]
    [instance], _ = built(addressed, [replace(questions[0], title="")])
    assert {(each["title"], each["source"]) for each in instance["documents"]} == {("", "questions, wiki")}
    assert sum("url" in credit for credit in instance["metadata"]["credits"]) == 29
    assert questions[0].title not in [credit.get("title") for credit in instance["metadata"]["credits"]]


def test_addresses_are_shown_when_all_are_on_one_site(passages, questions):
    addressed = [replace(each, url=f"https://wiki.example/{each.id}") for each in passages]
    [instance], _ = built(addressed, [replace(questions[0], url="https://wiki.example/gold")], titles=False)
    assert len({each["source"] for each in instance["documents"]}) == 30
    assert not any(each["title"] for each in instance["documents"])


def test_the_gold_is_not_the_one_name_that_differs_in_a_pool_of_one_article(passages, questions):
    others = [each for each in passages if each.title != questions[0].title]
    pool = [replace(each, title="সংকলন", url="https://wiki.example/all") for each in others]
    [instance], _ = built(pool, [replace(questions[0], url="https://wiki.example/gold")])
    assert len({(each["title"], each["source"]) for each in instance["documents"]}) == 1


def test_the_rank_by_length_is_uniform_although_golds_are_short():
    random = Random(0)

    def prose(sentences):
        lengths = (random.randint(4, 14) for _ in range(sentences))
        return " ".join(
            " ".join(f"Word{random.randrange(500)}" for _ in range(n)) + " ends." for n in lengths
        )

    pool = [Passage(f"{at}#1", prose(12), f"Article{at}") for at in range(150)]
    asked = [
        Question(str(at), f"Who made Word{at}?", (f"Maker{at}",), f"Maker{at} made Word{at}. {prose(3)}")
        for at in range(200)
    ]
    instances, _ = build(pool, asked, Build(documents=10), Curate(), "en", 1)
    shares = audit(instances, Dense(), 1)["length_rank"].values()
    assert chisquare([2 * share for share in shares]).pvalue > 0.01


def test_too_few_passages_are_explained(passages, questions):
    with pytest.raises(BnqaError, match=r"2 too_few_distractors.*Give more passages"):
        built(passages[:10], questions[:2])


def test_a_finished_benchmark_keeps_its_documents_and_loses_only_faulty_instances(passages, questions):
    (sound, other), _ = built(passages, questions[:2])
    distractors(other)[0]["content"] += f" {other['answer']}।"
    instances, rejects = built([], [], finished=[sound, other])
    assert instances == [sound]
    assert [each.reason for each in rejects] == ["answer_in_distractor"]


def test_a_finished_instance_needs_only_one_of_its_references_in_the_gold(passages, questions):
    [instance], _ = built(passages, questions[:1])
    reordered = instance | {"answer": "অন্যকিছু", "answers": ["অন্যকিছু", *instance["answers"]]}
    [kept], _ = built([], [], finished=[reordered])
    assert (kept["answer"], kept["answers"]) == (instance["answer"], reordered["answers"])


@pytest.mark.slow
def test_real_questions_make_a_benchmark_without_shortcuts(mirror):
    archive, _ = curate(read_passages(mirror / "wikipedia/bnwiki-crawl-2018.tar.gz"), Curate(), "bn")
    asked = [each for path in sorted((mirror / "questions").iterdir()) for each in read_questions(path)]
    result = built(archive, asked[::3])
    report = audit(result.instances, Dense(), 1)
    assert result.metrics()["kept_percent_of_with_span"] >= 75
    assert report["shortcuts"]["bm25"]["found"] <= 85
    assert all(15 < share < 25 for share in report["length_rank"].values())
