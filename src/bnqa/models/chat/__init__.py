"""Chat models behind one call: any OpenAI-compatible endpoint, or any local transformers model."""

from collections.abc import Sequence
from dataclasses import dataclass

from bnqa.errors import BnqaError
from bnqa.models.cache import cached, stored
from bnqa.models.chat.endpoint import Endpoint
from bnqa.models.chat.local import LocalModel
from bnqa.models.chat.reply import Reply
from bnqa.params.chat import ChatSpec

__all__ = ["Reply", "Workload", "chat_signature", "complete", "require_key", "workload"]


@dataclass(frozen=True)
class Workload:
    """What asking would take. Tokens are those of the requests still to be made."""

    requests: int
    cached: int
    prompt_tokens: int


def complete(
    spec: ChatSpec, prompts: Sequence[str], max_tokens: int, first_line: bool = False
) -> list[Reply]:
    """The greedy reply to each prompt, from the cache where it is there. Prompts are never cut to fit.

    With `first_line`, a reply is its first line alone, and a local model writes no further.
    """
    model = _model(spec, max_tokens, first_line)
    replies = cached(model.cache_key, prompts, model.answer, "Asking")
    return [Reply(**reply).tidied(first_line) for reply in replies]


def workload(spec: ChatSpec, prompts: Sequence[str], max_tokens: int, first_line: bool = False) -> Workload:
    """What `complete` would ask, found with no request, key or weights. It refuses the same long prompts."""
    model = _model(spec, max_tokens, first_line)
    known = stored(model.cache_key, prompts)
    missing = [prompt for prompt in dict.fromkeys(prompts) if prompt not in known]
    return Workload(len(missing), len(known), model.count_tokens(missing) if missing else 0)


def chat_signature(spec: ChatSpec) -> str:
    """The model and all that decides its replies, for the files that report them."""
    return _model(spec, max_tokens=1, first_line=False).signature


def require_key(spec: ChatSpec) -> None:
    """Refuse an endpoint whose key is not set, with no request."""
    model = _model(spec, max_tokens=1, first_line=False)
    if isinstance(model, Endpoint):
        model.read_key()


def _model(spec: ChatSpec, max_tokens: int, first_line: bool) -> Endpoint | LocalModel:
    spec = spec.resolved()
    if not spec.model:
        raise BnqaError(
            "No chat model is named. Give a preset, a base URL with a model, or a local model's id or folder."
        )
    if spec.base_url:
        return Endpoint(spec, spec.base_url.rstrip("/").removesuffix("/chat/completions"), max_tokens)
    return LocalModel(spec, spec.model, max_tokens, first_line)
