"""Parameters that name a translation system."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from bnqa.params.base import Precision, Section
from bnqa.params.chat import ChatSpec


class Preset(NamedTuple):
    family: str  # chat, recorded, or a module of models/translators/families
    model: str = ""


PRESETS = {
    "banglat5": Preset("banglat5", "csebuetnlp/banglat5_nmt_en_bn"),
    "indictrans2-200m": Preset("indictrans", "ai4bharat/indictrans2-en-indic-dist-200M"),
    "indictrans2-1b": Preset("indictrans", "ai4bharat/indictrans2-en-indic-1B"),
    "nllb-600m": Preset("nllb", "facebook/nllb-200-distilled-600M"),
    "nllb-1.3b": Preset("nllb", "facebook/nllb-200-distilled-1.3B"),
    "nllb-3.3b": Preset("nllb", "facebook/nllb-200-3.3B"),
    "m2m100-418m": Preset("m2m100", "facebook/m2m100_418M"),
    "m2m100-1.2b": Preset("m2m100", "facebook/m2m100_1.2B"),
    "t5-small": Preset("t5", "google-t5/t5-small"),
    "flan-t5-small": Preset("t5", "google/flan-t5-small"),
    "flan-t5-base": Preset("t5", "google/flan-t5-base"),
    "gemma3-12b": Preset("chat", "google/gemma-3-12b-it"),
    "chat": Preset("chat"),
    "recorded": Preset("recorded"),
}


class SystemSpec(Section):
    name: str = "nllb-600m"
    """A preset, such as banglat5, indictrans2-1b, nllb-600m, chat or recorded. docs/models.md lists all."""
    model: str | None = None
    """Another Hugging Face id or a folder of the same family. For recorded, the file."""
    beams: int = Field(5, ge=1, le=50)
    beam_margin: float | None = Field(0.7, ge=0, le=100)
    """The fast engine drops a beam whose log probability is this far behind. null is plain beam search."""
    precision: Precision = "auto"
    """auto is int8 on a CPU and half precision on CUDA."""
    engine: Literal["fast", "transformers"] = "fast"
    """transformers is the reference, and far slower."""
    chat: ChatSpec = ChatSpec()
    """For a chat model: where it is."""
    prompt: Literal["plain", "example", "persona"] = "plain"
    """For a chat model: how it is asked."""

    @property
    def weights(self) -> str:
        """The Hugging Face id, folder or file that the system runs on."""
        return self.model or PRESETS[self.name].model

    @property
    def chat_model(self) -> ChatSpec:
        named = self.chat.model or (self.model if self.chat.preset else self.weights)
        precision = self.precision if self.chat.precision == "auto" else self.chat.precision
        return self.chat.model_copy(update={"model": named or None, "precision": precision})

    @field_validator("name")
    @classmethod
    def _known(cls, name: str) -> str:
        if name.lower() not in PRESETS:
            raise ValueError(f"Use one of {', '.join(PRESETS)}; another id or a folder goes in `model`")
        return name.lower()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.name == "recorded" and not self.model:
            raise ValueError("recorded needs the file of its translations as `model`")
        if self.name == "chat" and not self.chat_model.resolved().model:
            raise ValueError("chat needs a `model`: its name at the endpoint, a Hugging Face id or a folder")
        if PRESETS[self.name].family != "chat" and (self.chat.base_url or self.chat.preset):
            raise ValueError(f"{self.name} uses no endpoint. To translate through one, use the system chat")
        if PRESETS[self.name].family == "chat" and self.precision == "int8":
            raise ValueError("a local chat model cannot run in int8. Use bfloat16, or serve a quantized copy")
        if self.engine == "transformers" and self.precision == "int8":
            raise ValueError("int8 needs the fast engine. With transformers, use auto or float32")
        return self


class Recording(Section):
    source: str = ""
    """English, one segment on each line."""
    translation: str = ""
    """Its translation, line for line."""
