"""What every group of parameters shares."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]  # Fit for a stage or file.
Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]


class Section(BaseModel):
    """A group of parameters. The docstring under a field becomes its comment in params.yaml."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )
