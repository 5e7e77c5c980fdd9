"""The kinds of thing that a run can lack, and how each is looked for."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from bnqa.errors import BnqaError
from bnqa.models import hub
from bnqa.params.chat import ChatSpec
from bnqa.params.load import read_yaml
from bnqa.params.project import Download
from bnqa.params.translator import SystemSpec

DOWNLOADS = Path("data/downloads")
_PATIENCE = 15  # Seconds for a server to begin its answer.


class Need:
    """Needs that are equal are checked once, however many parameters have them."""

    heading: ClassVar[str]

    def check(self) -> None:
        """Raise a BnqaError with the remedy, if this is lacking."""
        raise NotImplementedError

    def is_at_hand(self) -> bool:
        """Whether this is known to be there, at a glance and with no request."""
        with suppress(BnqaError):
            self.check()
            return True
        return False


@dataclass(frozen=True)
class File(Need):
    heading = "Files"
    path: str
    remedy: str = "Correct the path, or put the file there."

    def check(self) -> None:
        path = Path(self.path).expanduser()
        if not self.path or not path.exists():
            raise BnqaError(f"{self.path or 'An empty path'} does not exist. {self.remedy}")
        if not os.access(path, os.R_OK):
            raise BnqaError(f"{self.path} may not be read. Change its permissions.")
        if not (any(path.iterdir()) if path.is_dir() else path.stat().st_size):
            raise BnqaError(f"{self.path} is empty. {self.remedy}")


@dataclass(frozen=True)
class Published(Need):
    heading = "Downloads"
    source: Download

    def is_at_hand(self) -> bool:
        return (DOWNLOADS / self.source.name).is_file()

    def check(self) -> None:
        from bnqa.formats.download import check_download

        check_download(self.source)


@dataclass(frozen=True)
class Contact(Need):
    heading = "Keys and addresses"

    def check(self) -> None:
        from bnqa.formats.wiki_client import contact

        contact()


@dataclass(frozen=True)
class Key(Need):
    heading = "Keys and addresses"
    chat: ChatSpec

    def __hash__(self) -> int:
        return hash(self.chat.model_dump_json())

    def check(self) -> None:
        from bnqa.models.chat import require_key

        require_key(self.chat)


@dataclass(frozen=True)
class Server(Need):
    """Any answer will do: what a server says to an unsigned request tells nothing of its real work."""

    heading = "Servers"
    address: str

    def is_at_hand(self) -> bool:
        return False

    def check(self) -> None:
        import httpx

        is_local = urlsplit(self.address).hostname in ("localhost", "127.0.0.1", "::1")
        try:
            httpx.head(self.address, timeout=_PATIENCE, trust_env=not is_local)
        except (httpx.ConnectError, httpx.ProxyError, httpx.TimeoutException, httpx.InvalidURL) as error:
            raise BnqaError(
                f"{self.address} does not answer ({error}). Start the server, or correct its address."
            ) from error
        except httpx.HTTPError:
            return


@dataclass(frozen=True)
class Cluster(Need):
    heading = "Servers"
    address: str

    def is_at_hand(self) -> bool:
        return False

    def check(self) -> None:
        from bnqa.models.cluster import check_cluster

        check_cluster(self.address)


@dataclass(frozen=True)
class Model(Need):
    heading = "Models"
    name: str
    converted_will_do: bool = False

    def is_at_hand(self) -> bool:
        return bool(hub.files_at_hand(self.name)) or (self.converted_will_do and hub.is_converted(self.name))

    def check(self) -> None:
        if not self.is_at_hand():
            hub.check_access(self.name)


@dataclass(frozen=True)
class CometModel(Model):
    """Its tokenizer is another model's, which its settings name."""

    def is_at_hand(self) -> bool:
        return super().is_at_hand() and not self._missing_encoder()

    def check(self) -> None:
        if not super().is_at_hand():
            hub.check_access(self.name)
        if encoder := self._missing_encoder():
            try:
                hub.check_access(encoder, skip=hub.WEIGHTS)
            except BnqaError as error:
                raise BnqaError(f"{self.name} needs the tokenizer of {encoder}. {error}") from error

    def _missing_encoder(self) -> str | None:
        file = hub.model_file(self.name, "hparams.yaml")
        settings = read_yaml(file) if file.is_file() else None
        encoder = settings.get("pretrained_model") if isinstance(settings, dict) else None
        if not isinstance(encoder, str) or (file.parent / encoder).is_dir():
            return None
        return None if hub.files_at_hand(encoder, skip=hub.WEIGHTS) else encoder


@dataclass(frozen=True)
class Writes(Need):
    heading = "Settings"
    system: str
    language: str

    def check(self) -> None:
        from bnqa.models.translators import check_language

        check_language(SystemSpec(name=self.system), self.language)


@dataclass(frozen=True)
class Setting(Need):
    """Something that the parameters themselves leave out."""

    heading = "Settings"
    message: str

    def check(self) -> None:
        raise BnqaError(self.message)
