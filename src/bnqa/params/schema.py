"""The whole of params.yaml, with its defaults."""

from pydantic import Field

from bnqa.params.base import Name, Section
from bnqa.params.baselines import Baselines
from bnqa.params.benchmark import Build, Questions
from bnqa.params.calibration import Calibrate
from bnqa.params.comparison import Compare
from bnqa.params.conversations import Conversations, Estimate, Filter, Repair, Translate
from bnqa.params.passages import Collect, Curate
from bnqa.params.project import Branches, Download, Switch, Track
from bnqa.params.reading import Read
from bnqa.params.translator import Recording


class Params(Section):
    profile: str = "sample"
    """The profile that this file was written from."""
    language: str = "bn"
    """The language of the benchmark, and the one translated into."""
    seed: int = Field(1, ge=0)
    cluster: str | None = None
    """A Ray cluster: HOST:6379 from its nodes, or ray://HOST:10001. Changing it reruns nothing."""
    branches: Branches = Branches()
    """[main] gives a branch its stages, and [] leaves them out."""
    downloads: dict[Name, Download] = {}
    """Published files, as KEY: {name, url, sha256}. Each arrives at data/downloads/NAME."""
    collect: Collect = Collect()
    curate: Curate = Curate()
    questions: Questions = Questions()
    build: Build = Build()
    read: Read = Read()
    recordings: dict[Name, Recording] = {}
    """Translations made elsewhere, as KEY: {source, translation}, kept as data/recordings/KEY.parquet."""
    compare: Compare = Compare()
    conversations: Conversations = Conversations()
    translate: Translate = Translate()
    estimate: Estimate = Estimate()
    repair: Repair = Repair()
    calibrate: Calibrate = Calibrate()
    filter: Filter = Filter()
    baselines: Baselines = Baselines()
    track: Track = Track()


def branches_with_sources(params: Params) -> Branches:
    def switch(sources: object) -> Switch:
        return ["main"] if sources else []

    return Branches(
        long_context=switch(params.questions.sources or params.questions.generators),
        comparison=switch(params.compare.test_sets),
        conversations=switch(params.conversations.sources),
    )
