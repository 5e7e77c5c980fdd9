"""Finding a model's files: a local folder, or a Hugging Face id with an optional `@revision`."""

import errno
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypedDict, TypeVar

from bnqa.errors import BnqaError, root_cause
from bnqa.files import cache_folder, sha256
from bnqa.models.cache import remembered, stored
from bnqa.models.made_once import made_once
from bnqa.progress import note

WEIGHTS = ("*.safetensors", "*.bin", "*.ckpt")
_OTHER_RUNTIMES = ("onnx/*", "openvino/*", "runs/*", "*.onnx", "*.h5", "*.msgpack", "*.ot", "*.gguf", "*.png")
_PATIENCE = 30  # Seconds for the hub to answer a question about a model.


class _Listing(TypedDict):
    commit: str
    files: list[str]


class Pin(NamedTuple):
    """The weights that a model's name stands for on one machine. A folder has no listing."""

    model: str
    revision: str
    listing: _Listing | None


_Found = TypeVar("_Found", bound=_Listing | None)
_followed: dict[str, _Listing] = {}


class _Unreachable(BnqaError):
    """The hub gave no answer about the model itself."""


def revision(model: str) -> str:
    """What identifies the weights, for cache keys and signatures.

    A hub id stays at the commit it had when first used, so it needs no network afterwards and is
    never swapped silently. A folder is identified by its content.
    """
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return _pin(model)["commit"]
    files = sorted(path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return remembered(
        {"folder": stamps}, lambda: hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()[:40]
    )


def label(model: str) -> str:
    """The id without its revision, or a folder's last name, so that no output holds this machine's paths."""
    folder = Path(model).expanduser()
    return folder.resolve().name if folder.is_dir() else model.partition("@")[0]


def short_name(model: str) -> str:
    """The name as given, without its publisher or parent folders. Cache keys hold it."""
    return Path(model.partition("@")[0]).name


def model_folder(model: str, skip: Sequence[str] = ()) -> Path:
    """The folder with the model's files, downloaded if need be. `skip=WEIGHTS` gets the tokenizer alone."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser()
    names = _needed(model, _listing(model), skip)
    paths = [model_file(model, name) for name in names]
    return paths[0].parents[names[0].count("/")]


def model_file(model: str, name: str) -> Path:
    """One of the model's files, downloaded if need be."""
    if Path(model).expanduser().is_dir():
        return Path(model).expanduser() / name
    commit = _pin(model)["commit"]
    if (path := _downloads(model) / "snapshots" / commit / name).is_file():
        return path
    from huggingface_hub import hf_hub_download

    with _explained(model):
        hf_hub_download(model.partition("@")[0], name, revision=commit)
    _verify(model, path)
    return path


@contextmanager
def reading_weights(model: str) -> Iterator[None]:
    """Explain weights that were damaged after their download, or that came by other means."""
    from safetensors import SafetensorError

    try:
        yield
    except SafetensorError as error:
        if "deserializing" not in str(error):  # It was writing.
            raise
        is_folder = Path(model).expanduser().is_dir()
        remedy = "Copy the folder again" if is_folder else f"Delete {_downloads(model)} and rerun"
        raise BnqaError(f"{model}: its weights are damaged or cut short ({error}). {remedy}.") from error


def files_at_hand(model: str, skip: Sequence[str] = ()) -> Path | None:
    """The model's folder, if it is whole on this machine. This makes no request."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        names = [path.name for path in folder.rglob("*")]
    elif listing := _known_listing(model, _downloaded):
        folder, names = _downloads(model) / "snapshots" / listing["commit"], _needed(model, listing, skip)
        if not all((folder / name).is_file() for name in names):
            return None
    else:
        return None
    return folder if skip or _has_weights(names) else None


def is_converted(model: str) -> bool:
    """Whether a hub model has a converted copy, which can outlive its download. This makes no request."""
    listing = _pinned(model)
    copies = (cache_folder() / "models").glob(f"{listing['commit'][:16]}-*") if listing else ()
    return any(copy.is_dir() for copy in copies)


def check_access(model: str, skip: Sequence[str] = ()) -> None:
    """Refuse as `model_folder` would, but download nothing."""
    if Path(model).expanduser().is_dir():
        raise BnqaError(f"{model}: this folder has no weights ({', '.join(WEIGHTS)}). Name the model's own.")
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    listing = _known_listing(model, _ask_the_hub)
    names = _needed(model, listing, skip)
    if not (skip or _has_weights(names)):
        raise BnqaError(f"{model} has no PyTorch weights ({', '.join(WEIGHTS)}). Name a copy that has.")
    # Anyone may list a gated model and read its card, so the question is about a file of settings.
    name = next((name for name in names if name.endswith((".json", ".yaml"))), names[-1])
    with _explained(model):
        address = hf_hub_url(model.partition("@")[0], name, revision=listing["commit"])
        get_hf_file_metadata(address, timeout=_PATIENCE)


def converted(model: str, variant: str, convert: Callable[[Path], None]) -> Path:
    """A converted copy of the model, which `convert` writes to the path it is given, once."""

    def make(draft: Path) -> None:
        note(f"Converting {model} ({variant}). This happens once.")
        with reading_weights(model):
            convert(draft)

    return made_once(cache_folder() / "models" / f"{revision(model)[:16]}-{variant}", make)


def pin_of(model: str) -> Pin:
    return Pin(model, revision(model), None if Path(model).expanduser().is_dir() else _pin(model))


def follow(pin: Pin) -> None:
    """Use the weights that another machine uses, whichever this one's cache would choose."""
    if pin.listing:
        if _followed.get(pin.model) != pin.listing:
            _followed[pin.model] = pin.listing
            _pin.cache_clear()
            _listing.cache_clear()
    elif not Path(pin.model).expanduser().is_dir():
        raise BnqaError(f"{pin.model} is not here. Put this model's folder at the same path on every node.")
    if revision(pin.model) != pin.revision:
        raise BnqaError(f"{pin.model} differs here. Put the same files in this folder on every node.")


@cache
def _pin(model: str) -> _Listing:
    def first_found() -> _Listing:
        try:
            return _ask_the_hub(model)
        except _Unreachable:
            if not (listing := _downloaded(model)):
                raise
        note(f"Hugging Face cannot be reached, so {model} is used as downloaded ({listing['commit'][:8]}).")
        # With no files, since a download that was cut short would pass as the whole model for good.
        return {"commit": listing["commit"], "files": []}

    return _followed.get(model) or remembered({"hub": model}, first_found)


@cache
def _listing(model: str) -> _Listing:
    if (pin := _pin(model))["files"]:
        return pin
    try:
        return _ask_the_hub(_at(model, pin))
    except _Unreachable:
        if not (listing := _downloaded(_at(model, pin))):
            raise
        return listing


def _pinned(model: str) -> _Listing | None:
    return stored({"hub": model}, [""]).get("")


def _at(model: str, pin: _Listing | None) -> str:
    """The model's name, with the commit that it is pinned to."""
    return f"{model.partition('@')[0]}@{pin['commit']}" if pin else model


def _known_listing(model: str, look: Callable[[str], _Found]) -> _Listing | _Found:
    """The pinned listing if it has files, or else what `look` finds. This pins nothing."""
    pin = _pinned(model)
    return pin if pin and pin["files"] else look(_at(model, pin))


def _ask_the_hub(model: str) -> _Listing:
    from huggingface_hub import model_info

    name, _, wanted = model.partition("@")
    with _explained(model):
        info = model_info(name, revision=wanted or None, timeout=_PATIENCE)
    return {"commit": str(info.sha), "files": sorted(file.rfilename for file in info.siblings or [])}


def _downloads(model: str) -> Path:
    """The model's place in Hugging Face's own cache."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, "--".join(["models", *model.partition("@")[0].split("/")]))


def _verify(model: str, path: Path) -> None:
    """Hugging Face keeps a large file under its SHA-256, but checks only its size."""
    blob = path.resolve()
    if re.fullmatch("[0-9a-f]{64}", blob.name) and sha256(blob) != blob.name:
        path.unlink()
        blob.unlink()
        raise BnqaError(f"{model}: {path.name} arrived with a wrong SHA-256, and was removed. Try again.")


def _downloaded(model: str) -> _Listing | None:
    """The snapshot of the revision, or with none named the newest: a download by commit notes no branch."""
    wanted, home = model.partition("@")[2], _downloads(model)
    branch = home / "refs" / (wanted or "main")
    commit = branch.read_text().strip() if branch.is_file() else wanted
    snapshots = [path for path in home.glob("snapshots/*") if path.name.startswith(commit)]
    if not snapshots:
        return None
    snapshot = max(snapshots, key=lambda path: path.stat().st_mtime)
    files = sorted(path.relative_to(snapshot).as_posix() for path in snapshot.rglob("*") if path.is_file())
    return {"commit": snapshot.name, "files": files} if files else None


def _needed(model: str, listing: _Listing, skip: Sequence[str]) -> list[str]:
    if names := [name for name in listing["files"] if _is_needed(name, listing["files"], skip)]:
        return names
    raise BnqaError(f"{model} has no files that bnqa can use. Name a PyTorch model.")


def _has_weights(names: Sequence[str]) -> bool:
    return any(fnmatch(name, pattern) for name in names for pattern in WEIGHTS)


def _is_needed(name: str, files: Sequence[str], skip: Sequence[str]) -> bool:
    if any(fnmatch(name, pattern) for pattern in (*_OTHER_RUNTIMES, *skip)):
        return False
    beside = [Path(other) for other in files if Path(other).parent == Path(name).parent]
    return not (name.endswith(".bin") and any(other.suffix == ".safetensors" for other in beside))


@contextmanager
def _explained(model: str) -> Iterator[None]:
    from huggingface_hub import errors, get_token

    name, _, wanted = model.partition("@")
    unknown = (
        f"{model} is neither a folder nor a model on Hugging Face. Check the name; "
        "for a private model, set HF_TOKEN."
    )
    try:
        yield
    except errors.GatedRepoError as error:
        step = "with the account of your token" if get_token() else "then set HF_TOKEN to a read token"
        raise BnqaError(
            f"{model} is gated. Accept its terms at https://huggingface.co/{name}, {step}."
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise BnqaError(unknown) from error
    except errors.RevisionNotFoundError as error:
        raise BnqaError(f"{name} has no revision {wanted}. Name one of its branches or commits.") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise BnqaError(
                f"{model} is not downloaded, as the disk is full. Make room in {_downloads(model).parent}, "
                "or set HF_HOME to a folder on another disk."
            ) from error
        if getattr(getattr(error, "response", None), "status_code", None) == 401:
            refused = f"{model}: Hugging Face refused the token. Check the name, and that HF_TOKEN is valid."
            raise _Unreachable(refused if get_token() else unknown) from error
        raise _Unreachable(
            f"{model} could not be downloaded ({root_cause(error)[:160]}). Check the network and "
            "HF_ENDPOINT; for a gated model, accept its terms on Hugging Face and set HF_TOKEN. "
            "A local folder works too."
        ) from error
