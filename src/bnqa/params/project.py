"""Parameters of the project as a whole."""

from typing import Annotated, Literal

from pydantic import Field

from bnqa.params.base import Section

Switch = Annotated[list[Literal["main"]], Field(max_length=1)]


class Download(Section):
    name: str = Field(pattern=r"^[\w-][\w.-]*(/[\w-][\w.-]*)*$")
    """Its path under data/downloads, and under BNQA_MIRROR."""
    url: str
    sha256: str | None = None


class Branches(Section):
    long_context: Switch = []
    comparison: Switch = []
    conversations: Switch = []


class Track(Section):
    experiment: str = Field("bnqa", min_length=1)
    """The MLflow experiment. MLFLOW_TRACKING_URI selects a server in place of mlflow.db."""
