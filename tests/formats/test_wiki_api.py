import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from helpers.wikis import export, mediawiki, page

from bnqa.errors import BnqaError
from bnqa.formats import wiki_client
from bnqa.formats.passages import read_passages
from bnqa.formats.wiki_api import crawling
from bnqa.params.passages import Wiki
from bnqa.stages import paths
from bnqa.stages.__main__ import run_stage

pytestmark = pytest.mark.slow

RIVERS = [f"নদী {number:02}" for number in range(55)]


@pytest.fixture(autouse=True)
def contact(monkeypatch, empty_cache):
    monkeypatch.setenv("BNQA_CONTACT", "operator@example.org")


def crawl(api, **settings):
    with crawling(Wiki(api=api, enabled=True, **settings), "test") as articles:
        return list(articles)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    filler = "এর পানি মিঠা। " * 20
    texts = {title: f"'''{title}''' একটি [[জল|জলধারা]]। {filler}[[Category:নদী]]" for title in RIVERS}
    texts["ছোট খাল"] = "এটি একটি খাল।<ref>সূত্র</ref> [[Category:খাল]] [[Category:Canals: small]]"
    texts["পুরনো নাম"] = "#REDIRECT [[ছোট খাল]]"
    pages = [page(number, title, text) for number, (title, text) in enumerate(texts.items(), 10)]
    pages.append(page(2, "Category:খাল", "[[Category:নদী]]", namespace=14))
    pages.append(page(3, "Category:নদী", "[[Category:খাল]]", namespace=14))
    # So small a reply forces continuation, in lists and in page text alike.
    settings = "$wgAPIMaxResultSize = 20000; $wgRightsText = 'CC BY-SA 4.0';"
    with mediawiki(tmp_path_factory.mktemp("wiki"), export(*pages), settings) as address:
        yield address


@pytest.fixture
def asked(monkeypatch):
    requests, ask = [], wiki_client.WikiClient._ask

    def recorded(client, parameters):
        requests.append(parameters)
        return ask(client, parameters)

    monkeypatch.setattr(wiki_client.WikiClient, "_ask", recorded)
    return requests


def test_a_category_gives_every_article_once_despite_continuation_and_a_loop(api, asked):
    articles = crawl(api, categories=["নদী"], depth=5)
    assert sorted(article.title for article in articles) == ["ছোট খাল", *RIVERS]
    assert all(article.text.startswith(f"{article.title} একটি জলধারা।") for article in articles[:50])
    assert {(article.topic, article.licence) for article in articles} == {("নদী", "CC BY-SA 4.0")}
    assert all(article.revision.isdigit() and article.url.startswith("http://127.") for article in articles)
    assert any(request["continue"] for request in asked)


def test_depth_and_limit(api):
    assert len(crawl(api, categories=["Category:নদী"], depth=0)) == 55
    assert len(crawl(api, categories=["নদী"], max_articles=3)) == 3
    assert [article.title for article in crawl(api, categories=["Canals: small"])] == ["ছোট খাল"]


def test_titles_follow_redirects_and_a_missing_page_stays_in_sight(api, capsys):
    canal, missing = crawl(api, titles=["পুরনো_নাম", "ছোট খাল", "নেই"])
    assert (canal.title, canal.text, canal.topic) == ("ছোট খাল", "এটি একটি খাল।", "খাল")
    assert (missing.title, missing.text) == ("নেই", "")
    assert "no page called: নেই" in capsys.readouterr().err


def test_with_no_selection_every_article_is_collected(api):
    titles = {article.title for article in crawl(api)}
    assert titles >= {*RIVERS, "ছোট খাল"}
    assert "পুরনো নাম" not in titles


def test_a_stopped_crawl_resumes_and_a_finished_one_starts_afresh(api, asked):
    whole = crawl(api, categories=["নদী"])
    all_requests = asked.copy()
    asked.clear()
    with pytest.raises(KeyboardInterrupt), crawling(Wiki(api=api, categories=["নদী"]), "test") as articles:
        next(articles)
        raise KeyboardInterrupt
    assert 0 < len(asked) < len(all_requests)
    assert crawl(api, categories=["নদী"]) == whole
    assert asked == all_requests


def test_the_stage_writes_what_it_crawls(api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wiki = {"api": api, "enabled": True, "titles": RIVERS[:2]}
    (tmp_path / "params.yaml").write_text(json.dumps({"collect": {"wikis": {"test": wiki}}}))
    run_stage("crawl", "test")
    assert list(read_passages(paths.RAW_PASSAGES / "test.parquet")) == crawl(api, titles=RIVERS[:2])


def test_a_misspelt_category_or_address_is_named(api):
    with pytest.raises(BnqaError, match="নদি has no articles"):
        crawl(api, categories=["নদি"])
    with pytest.raises(BnqaError, match=r"address of api\.php"):
        crawl(api.replace("api.php", "w/api.php"))


NO_PAGES = (200, {}, {"query": {"allpages": []}})
LAGGING = (200, {"Retry-After": "7"}, {"errors": [{"code": "maxlag", "text": "Waiting for a replica"}]})


@pytest.fixture
def scripted(monkeypatch):
    """A server that gives the `replies` in turn. Waits are recorded and not made."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((dict(parse_qsl(urlsplit(self.path).query)), self.headers["User-Agent"]))
            status, headers, body = server.replies.pop(0)
            self.send_response(status)
            kind = "text/html" if isinstance(body, str) else "application/json"
            for name, value in {"Content-Type": kind, **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.waits, server.api = [], [], f"http://127.0.0.1:{server.server_port}/api.php"
        monkeypatch.setattr(wiki_client.time, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_lag_rate_limits_and_broken_replies_are_waited_out(scripted):
    limited = (429, {"Retry-After": "60"}, "<h1>Too many requests</h1>")
    cut_short = (200, {"Content-Type": "application/json"}, '{"query": {"all')
    scripted.replies = [LAGGING, limited, (503, {}, "busy"), cut_short, NO_PAGES]
    assert crawl(scripted.api, licence="any") == []
    assert scripted.waits == [7, 60, 20, 40]
    for parameters, agent in scripted.requests:
        assert parameters["maxlag"] == "5"
        assert "(operator@example.org)" in agent


def test_the_whole_continue_object_is_sent_back_and_survives_a_failure(scripted):
    following = {"apcontinue": "খ", "continue": "-||"}
    scripted.replies = [(200, {}, {"query": {"allpages": []}, "continue": following}), *[LAGGING] * 7]
    with pytest.raises(BnqaError, match=r"maxlag.*carries on from here"):
        crawl(scripted.api, licence="any")
    scripted.replies, scripted.requests = [NO_PAGES], []
    crawl(scripted.api, licence="any")
    [(parameters, _)] = scripted.requests
    assert parameters.items() >= following.items()


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, {}, "Forbidden"), "HTTP 403"),
        ((301, {"Location": "/w/api.php?action=query"}, ""), r"moved to /w/api\.php\."),
        ((200, {}, {"error": {"code": "readapidenied", "info": "Log in"}}), r"readapidenied \(Log in\)"),
        ((429, {"Retry-After": "86400"}, ""), "Rerun later"),
    ],
)
def test_what_waiting_cannot_cure_stops_at_once(scripted, reply, message):
    scripted.replies = [reply]
    with pytest.raises(BnqaError, match=message):
        crawl(scripted.api)
    assert scripted.waits == []


def test_no_request_is_made_without_a_contact(scripted, monkeypatch):
    monkeypatch.delenv("BNQA_CONTACT")
    with pytest.raises(BnqaError, match="BNQA_CONTACT"):
        crawl(scripted.api)
    assert scripted.requests == []
