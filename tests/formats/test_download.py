import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bnqa.errors import BnqaError
from bnqa.formats.download import check_download, download
from bnqa.params.project import Download

BODY = b"published bytes"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        if self.path != "/cut-unsized":
            self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY[:4] if self.path.startswith("/cut") else BODY)


@pytest.fixture(scope="module")
def site():
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_download(site, tmp_path):
    download(Download(name="a.txt", url=site, sha256=hashlib.sha256(BODY).hexdigest()), tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_bytes() == BODY


def test_the_mirror_comes_first(site, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("mirrored")
    monkeypatch.setenv("BNQA_MIRROR", str(tmp_path))
    download(Download(name="a.txt", url=f"{site}/gone"), tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "mirrored"


@pytest.mark.parametrize(
    ("path", "checksum", "message"),
    [
        ("/gone", None, "404.*BNQA_MIRROR"),
        ("/cut", None, "not downloaded"),
        ("/", "0" * 64, "SHA-256"),
        ("/cut-unsized", hashlib.sha256(BODY).hexdigest(), "SHA-256"),
    ],
)
def test_a_bad_download_leaves_nothing(path, checksum, message, site, tmp_path):
    with pytest.raises(BnqaError, match=message):
        download(Download(name="a.txt", url=site + path, sha256=checksum), tmp_path / "a.txt")
    assert list(tmp_path.iterdir()) == []


def test_a_download_that_cannot_be_checked_is_pointed_out(site, tmp_path, capsys):
    download(Download(name="a.txt", url=f"{site}/cut-unsized"), tmp_path / "a.txt")
    assert "Give its sha256" in capsys.readouterr().err


def test_a_check_finds_a_dead_link_and_a_wrong_copy(site, tmp_path, monkeypatch):
    check_download(Download(name="a.txt", url=site))
    with pytest.raises(BnqaError, match="404"):
        check_download(Download(name="a.txt", url=f"{site}/gone"))
    (tmp_path / "a.txt").write_text("mirrored")
    monkeypatch.setenv("BNQA_MIRROR", str(tmp_path))
    with pytest.raises(BnqaError, match="SHA-256"):
        check_download(Download(name="a.txt", url=site, sha256="0" * 64))
