"""Wikis for tests: an export file, and a real MediaWiki on loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.sax.saxutils import escape

import httpx
import pytest

MEDIAWIKI = Path("/usr/share/mediawiki")


def page(number, title, *texts, namespace=0, redirect=False):
    revisions = "".join(
        f"<revision><id>{100 * number + age}</id><timestamp>2020-01-0{age + 1}T00:00:00Z</timestamp>"
        f"<contributor><ip>127.0.0.1</ip></contributor><text>{escape(text)}</text></revision>"
        for age, text in enumerate(texts)
    )
    head = f"<title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>"
    return f"<page>{head}{'<redirect/>' if redirect else ''}\n{revisions}</page>\n"


def export(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        "<siteinfo><base>https://wiki.example/wiki/Main_Page</base></siteinfo>\n"
        f"{''.join(pages)}</mediawiki>\n"
    )


@contextmanager
def mediawiki(folder, dump, settings):
    """Installs Debian's MediaWiki in Bangla on SQLite, imports the dump, and yields the API's address."""
    if not (MEDIAWIKI.is_dir() and shutil.which("php")):
        pytest.skip("needs Debian's mediawiki and php-sqlite3")
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    config = folder / "LocalSettings.php"
    environment = {**os.environ, "MW_CONFIG_FILE": str(config)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, env=environment, check=True, cwd=folder)

    maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", f"--server=http://{host}"),
        *("--scriptpath=", "--lang=bn", "--pass=only-for-this-test", "Test", "Admin"),
    )
    with config.open("a") as file:
        file.write(f"$wgCacheDirectory = '{folder}'; $wgJobRunRate = 0; $wgPingback = false; {settings}")
    (folder / "dump.xml").write_text(dump)
    maintain("importDump.php", "dump.xml")
    command = ["php", "-d", "opcache.enable_cli=1", "-S", host, "-t", MEDIAWIKI]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(100):
                with suppress(httpx.ConnectError):
                    httpx.head(f"http://{host}/resources/", timeout=60)
                    break
                time.sleep(0.1)
            yield f"http://{host}/api.php"
        finally:
            server.terminate()
