"""Getting a published file, from a mirror folder or the network."""

import os
import shutil
from pathlib import Path

import httpx

from bnqa.errors import BnqaError
from bnqa.files import project_root, replacing, sha256
from bnqa.params.project import Download
from bnqa.progress import progress


def download(source: Download, target: Path) -> None:
    mirror = os.environ.get("BNQA_MIRROR")
    mirrored = project_root() / Path(mirror).expanduser() / source.name if mirror else None
    with replacing(target) as draft:
        if mirrored and mirrored.is_file():
            origin = str(mirrored)
            shutil.copyfile(mirrored, draft)
        else:
            origin = source.url
            _fetch(source, draft)
        if source.sha256 and (found := sha256(draft)) != source.sha256.lower():
            raise BnqaError(
                f"{origin}: its SHA-256 is {found}, but {source.sha256} is expected. "
                "Get the file again or, if it was meant to change, correct `downloads` in params.yaml."
            )


def _fetch(source: Download, target: Path) -> None:
    try:
        with httpx.stream("GET", source.url, follow_redirects=True, timeout=60) as reply:
            reply.raise_for_status()
            size = int(reply.headers.get("content-length", 0)) or None
            with target.open("wb") as file, progress(None, source.name, size) as bar:
                for chunk in reply.iter_bytes():
                    file.write(chunk)
                    bar.update(reply.num_bytes_downloaded - bar.n)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = str(error).partition("\n")[0]
        raise BnqaError(
            f"{source.url}: not downloaded ({reason}). Try again, or save it as {source.name} "
            "in a folder and name that folder in BNQA_MIRROR."
        ) from error
