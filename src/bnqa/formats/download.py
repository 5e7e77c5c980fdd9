"""Getting a published file, from a mirror folder or the network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from bnqa.errors import BnqaError
from bnqa.files import project_root, replacing, sha256
from bnqa.params.project import Download
from bnqa.progress import note, progress


def mirrored(source: Download) -> Path | None:
    """The file in BNQA_MIRROR, if it is there."""
    mirror = os.environ.get("BNQA_MIRROR")
    path = project_root() / Path(mirror).expanduser() / source.name if mirror else None
    return path if path and path.is_file() else None


def download(source: Download, target: Path) -> None:
    with replacing(target) as draft:
        if copy := mirrored(source):
            shutil.copyfile(copy, draft)
        else:
            _fetch(source, draft)
        _verify(source, draft, copy or source.url)


def check_download(source: Download) -> None:
    """Refuse as `download` would, as far as that can be told without fetching the file."""
    if copy := mirrored(source):
        _verify(source, copy, copy)
        return
    with _reply(source, timeout=15) as reply:
        if reply.status_code != httpx.codes.TOO_MANY_REQUESTS:
            reply.raise_for_status()


def _fetch(source: Download, target: Path) -> None:
    with _reply(source, timeout=60) as reply:
        reply.raise_for_status()
        size = int(reply.headers.get("content-length", 0)) or None
        with target.open("wb") as file, progress(None, source.name, size) as bar:
            for chunk in reply.iter_bytes():
                file.write(chunk)
                bar.update(reply.num_bytes_downloaded - bar.n)
        # With neither, a connection that drops looks just like the end of the file.
        if not (source.sha256 or {"content-length", "transfer-encoding"} & reply.headers.keys()):
            note(f"{source.url}: nothing shows that it arrived whole. Give its sha256 under `downloads`.")


def _verify(source: Download, path: Path, origin: Path | str) -> None:
    if source.sha256 and (found := sha256(path)) != source.sha256.lower():
        raise BnqaError(
            f"{origin}: its SHA-256 is {found}, but {source.sha256} is expected. "
            "Get the file again or, if it was meant to change, correct `downloads` in params.yaml."
        )


@contextmanager
def _reply(source: Download, timeout: float) -> Iterator[httpx.Response]:
    try:
        with httpx.stream("GET", source.url, follow_redirects=True, timeout=timeout) as reply:
            yield reply
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = str(error).partition("\n")[0]
        raise BnqaError(
            f"{source.url}: not downloaded ({reason}). Try again, or save it as {source.name} "
            "in a folder and name that folder in BNQA_MIRROR."
        ) from error
