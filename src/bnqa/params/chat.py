"""Which chat model to ask: one behind an OpenAI-compatible endpoint, or a local one."""

import re
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, model_validator

from bnqa.params.base import Section

OPENAI = "https://api.openai.com/v1"
GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai"

# Each preset has its address, and what holds for that model alone. Prices are the list prices of 2025.
PRESETS: dict[str, tuple[str, dict[str, Any]]] = {
    "gpt-4.1-nano": (OPENAI, {"window": 1_047_576, "prompt_price": 0.10, "reply_price": 0.40}),
    "gemini-2.5-flash-lite": (GEMINI, {"window": 1_048_576, "prompt_price": 0.10, "reply_price": 0.40}),
}


class ChatSpec(Section):
    preset: str | None = None
    """gpt-4.1-nano or gemini-2.5-flash-lite. With `model`, another model of the same provider."""
    model: str | None = None
    """The endpoint's name for the model. With no endpoint, a Hugging Face id or a folder."""
    base_url: str | None = None
    """An OpenAI-compatible endpoint, up to and including /v1."""
    key_variable: str | None = None
    """The environment variable with the key. Only OpenAI's and Gemini's own addresses have a default."""
    window: int | None = Field(None, ge=1)
    """The tokens that the model can take. A local model's configuration gives the default."""
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    """For a local model. auto is float32 on a CPU and bfloat16 on CUDA."""
    concurrency: int = Field(8, ge=1, le=512)
    retries: int = Field(6, ge=0)
    timeout: float = Field(300, gt=0)
    """Seconds to wait for one reply."""
    request: dict[str, JsonValue] = {}
    """More fields for each request, such as {reasoning_effort: none}. null leaves a field out."""
    prompt_price: float | None = Field(None, ge=0)
    """Dollars for a million prompt tokens, for the estimate of a dry run."""
    reply_price: float | None = Field(None, ge=0)

    def resolved(self) -> Self:
        """This with its preset's values filled in."""
        values: dict[str, Any] = {}
        if self.preset:
            address, facts = PRESETS[self.preset]
            values = {"model": self.preset, "base_url": address}
            values |= facts if self.model in (None, self.preset) else {}
        return self.model_copy(
            update={name: value for name, value in values.items() if getattr(self, name) is None}
        )

    # The whole section is checked, not each field, so that no message quotes a misplaced key.
    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.preset is not None and self.preset not in PRESETS:
            raise ValueError(f"preset must be one of {', '.join(PRESETS)}. Name any other model in `model`")
        if self.key_variable is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            raise ValueError(
                "key_variable must name an environment variable, in capitals, and not hold the key"
            )
        if self.base_url is not None:
            address = urlsplit(self.base_url)
            if "@" in self.base_url or address.query or address.fragment:
                raise ValueError("base_url must hold no password or query. Keys go through key_variable")
            if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
                raise ValueError("base_url must be a whole address, such as https://HOST/v1")
        if taken := self.request.keys() & {"model", "messages", "stream", "n"}:
            raise ValueError(f"request cannot set {', '.join(sorted(taken))}")
        if any(re.search(r"api.?key|authorization|secret", name, re.IGNORECASE) for name in self.request):
            raise ValueError("request goes into signatures, so it must hold no key. Use key_variable")
        return self
