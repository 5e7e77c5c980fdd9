"""Finding a model's files: a local folder, or a Hugging Face id with an optional `@revision`."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from filelock import FileLock

from bnqa.errors import BnqaError
from bnqa.files import cache_folder, replacing, sha256
from bnqa.models.cache import remembered
from bnqa.progress import note

WEIGHTS = ("*.safetensors", "*.bin", "*.ckpt")
_OTHER_RUNTIMES = ("onnx/*", "openvino/*", "runs/*", "*.onnx", "*.h5", "*.msgpack", "*.ot", "*.gguf", "*.png")


def revision(model: str) -> str:
    """What identifies the weights, for cache keys and signatures.

    A hub id stays at the commit it had when first used, so it needs no network afterwards and is
    never swapped silently. A folder is identified by its content.
    """
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return _listing(model)["commit"]
    files = sorted(path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return remembered(
        {"folder": stamps}, lambda: hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()[:40]
    )


def model_folder(model: str, skip: Sequence[str] = ()) -> Path:
    """The folder with the model's files, downloaded if need be. `skip=WEIGHTS` gets the tokenizer alone."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    from huggingface_hub import hf_hub_download

    listing = _listing(model)
    names = [name for name in listing["files"] if _is_needed(name, listing["files"], skip)]
    with _explained(model):
        paths = [hf_hub_download(model.partition("@")[0], name, revision=listing["commit"]) for name in names]
    return Path(paths[0]).parents[names[0].count("/")]


def converted(model: str, variant: str, convert: Callable[[Path], None]) -> Path:
    """A converted copy of the model, which `convert` writes to the path it is given, once."""
    folder = cache_folder() / "models" / f"{revision(model)[:16]}-{variant}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            note(f"Converting {model} ({variant}). This happens once.")
            with replacing(folder) as draft:
                convert(draft)
    return folder


def _listing(model: str) -> dict[str, Any]:
    def ask_the_hub() -> dict[str, Any]:
        from huggingface_hub import model_info

        name, _, wanted = model.partition("@")
        with _explained(model):
            info = model_info(name, revision=wanted or None, timeout=60)
        return {"commit": info.sha, "files": sorted(file.rfilename for file in info.siblings or [])}

    return remembered({"hub": model}, ask_the_hub)


def _is_needed(name: str, files: Sequence[str], skip: Sequence[str]) -> bool:
    if any(fnmatch(name, pattern) for pattern in (*_OTHER_RUNTIMES, *skip)):
        return False
    beside = [Path(other) for other in files if Path(other).parent == Path(name).parent]
    return not (name.endswith(".bin") and any(other.suffix == ".safetensors" for other in beside))


@contextmanager
def _explained(model: str) -> Iterator[None]:
    from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError

    try:
        yield
    except GatedRepoError as error:
        raise BnqaError(
            f"{model} is gated. Accept its terms at https://huggingface.co/{model.partition('@')[0]}, "
            "then set HF_TOKEN to a read token of that account."
        ) from error
    except (RepositoryNotFoundError, HFValidationError) as error:
        raise BnqaError(
            f"{model} is neither a folder nor a model on Hugging Face. Check the name; "
            "for a private model, set HF_TOKEN."
        ) from error
    except OSError as error:
        reason = str(error).strip().partition("\n")[0][:160]
        raise BnqaError(
            f"{model} could not be downloaded ({reason}). Check the network and HF_ENDPOINT; for a gated "
            "model, accept its terms on Hugging Face and set HF_TOKEN. A local folder works as a model too."
        ) from error
