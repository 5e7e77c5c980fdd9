import gzip
import json
import random
import threading
import time
from collections import Counter
from itertools import repeat
from os.path import commonprefix

import httpx
import pytest
from helpers.chat_servers import Response, completion, count_tokens, llama_server, scripted_server
from hypothesis import given
from hypothesis import strategies as st

from bnqa.errors import BnqaError
from bnqa.models.chat import Reply, Workload, chat_signature, complete, endpoint, workload
from bnqa.models.chat.responses import Refused, Transient, read_response
from bnqa.params.chat import GEMINI, OPENAI, ChatSpec
from bnqa.params.load import checked

pytestmark = pytest.mark.usefixtures("empty_cache")

KEY = "sk-test-0123456789"
PROMPTS = [f"প্রশ্ন {number}" for number in range(20)]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(endpoint, "_FIRST_PAUSE", 0.001)


def texts(replies):
    return [reply.text for reply in replies]


def gemini_quota(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "0.01s"}]
    return Response(
        429, [{"error": {"status": "RESOURCE_EXHAUSTED", "message": "Quota", "details": details}}]
    )


def test_replies_keep_their_order_and_are_paid_for_once():
    with scripted_server(lambda prompt: prompt[::-1]) as server:
        assert workload(server.spec(), PROMPTS * 2, 9).requests == 20
        for _ in range(2):
            assert texts(complete(server.spec(), PROMPTS * 2, 9)) == [prompt[::-1] for prompt in PROMPTS * 2]
        assert workload(server.spec(), PROMPTS, 9) == Workload(requests=0, cached=20, prompt_tokens=0)
    assert sorted(server.prompts) == sorted(PROMPTS)


def test_only_settings_that_change_a_reply_miss_the_cache():
    with scripted_server(str) as server:
        complete(server.spec(), ["a"], 9)
        complete(server.spec(concurrency=1, timeout=5, retries=1, window=99), ["a"], 9)
        assert len(server.requests) == 1
        complete(server.spec(), ["a"], 10)
        complete(server.spec(model="other"), ["a"], 9)
        complete(server.spec(request={"temperature": None, "reasoning_effort": "none"}), ["a"], 9)
    assert len(server.requests) == 4
    assert server.requests[-1].keys() == {"model", "messages", "stream", "max_tokens", "reasoning_effort"}


def test_requests_run_concurrently():
    together = threading.Barrier(4, timeout=20)
    with scripted_server(lambda _: str(together.wait())) as server:
        assert sorted(texts(complete(server.spec(concurrency=4, retries=0), PROMPTS[:4], 9))) == list("0123")


@pytest.mark.parametrize(
    "fault",
    [
        Response(429, {"error": {"type": "rate_limit_exceeded"}}, {"Retry-After": "0"}),
        gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"),
        Response(503, "<html>Bad gateway</html>"),
        Response(200, "<html>Sign in to the network</html>"),
        Response(504, "The upstream server took too long to answer"),
        completion("ঢা", "abort"),
        Response(200, 'data: {"choices": [{"delta": {"content": "ঢা"}}]}\n\n'),
        Response(200, {"choices": []}),
        Response(200, {"error": {"message": "overloaded"}}),
        None,
    ],
)
def test_passing_faults_are_retried(fault):
    script = iter([fault, fault, "ঢাকা"])
    with scripted_server(lambda _: next(script)) as server:
        assert texts(complete(server.spec(retries=2), ["a"], 9)) == ["ঢাকা"]


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"Retry-After": "7"}, "", 7),
        ({"Retry-After": "7", "retry-after-ms": "250"}, "", 0.25),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, "", 0),
        ({}, '[{"error": {"details": [{"retryDelay": "36s"}]}}]', 36),
        ({"Retry-After": "soon"}, "", None),
    ],
)
def test_the_pause_that_a_server_asks_for_is_read(headers, body, seconds):
    with pytest.raises(Transient) as raised:
        read_response(httpx.Response(429, headers=headers, text=body))
    assert raised.value.wait == seconds


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Response(429, {"error": {"type": "insufficient_quota"}}), "quota is spent"),
        (Response(429, {"error": {"code": "project_spend_limit_exceeded"}}), "quota is spent"),
        (Response(429, "", {"Retry-After": "86400"}), "quota is spent"),
        (gemini_quota("GenerateRequestsPerDayPerProjectPerModel"), "quota is spent"),
        (Response(401, {"error": {"message": f"Incorrect API key: {KEY[:11]}***"}}), "MY_KEY was refused"),
        (Response(400, [{"error": {"message": "Please pass a valid API key"}}]), "MY_KEY was refused"),
        (Response(404, {"error": {"message": f"No model for {KEY}"}}), "No such model"),
        (Response(400, {"error": {"code": "context_length_exceeded"}}), "past the model's window"),
        (Response(400, [{"error": {"message": "Unknown name seed"}}]), "Unknown name seed"),
        (Response(307, "", {"Location": "/v2/chat/completions"}), "redirects"),
    ],
)
def test_lasting_faults_stop_at_once_and_never_show_the_key(fault, message, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with scripted_server(lambda _: fault) as server, pytest.raises(BnqaError, match=message) as raised:
        complete(server.spec(key_variable="MY_KEY", concurrency=2), PROMPTS, 9)
    assert len(server.requests) <= 2
    assert KEY[:11] not in str(raised.value)


def test_a_request_that_keeps_failing_fails_the_run_and_a_rerun_asks_for_it_alone():
    broken = {PROMPTS[12]}
    with scripted_server(lambda prompt: Response(500) if prompt in broken else prompt) as server:
        with pytest.raises(BnqaError, match=r"after 2 retries.*1 of 20 prompts have no reply"):
            complete(server.spec(retries=2), PROMPTS, 9)
        broken.clear()
        assert texts(complete(server.spec(), PROMPTS, 9)) == PROMPTS
    assert Counter(server.prompts) == Counter(PROMPTS + [PROMPTS[12]] * 3)


def trickle():
    while True:
        time.sleep(0.01)
        yield b" "


@pytest.mark.parametrize(
    ("rubbish", "timeout", "message"),
    [
        (lambda: Response(200, trickle()), 0.1, "no reply in 0.1 seconds"),
        (lambda: Response(200, repeat(bytes(1 << 20))), 60, "over 64 MB"),
        (lambda: Response(200, "<html>Sign in to the network</html>"), 60, "not a chat completion"),
        (lambda: Response(200, "[" * 100_000), 60, "not a chat completion"),
        (lambda: Response(200, iter([bytes(range(256))])), 60, "not a chat completion"),
        (lambda: Response(200, "plain", {"Content-Encoding": "gzip"}), 60, "no connection"),
        (lambda: Response(200, '{"choices": [', {"Content-Length": 500}), 60, "no connection"),
    ],
)
def test_rubbish_is_never_kept_as_a_reply(rubbish, timeout, message):
    broken = {PROMPTS[0]}
    with scripted_server(lambda prompt: rubbish() if prompt in broken else prompt) as server:
        with pytest.raises(BnqaError, match=message) as raised:
            complete(server.spec(timeout=timeout, retries=0), PROMPTS[:1], 9)
        assert str(raised.value).isprintable()
        broken.clear()
        assert texts(complete(server.spec(), PROMPTS[:1], 9)) == PROMPTS[:1]


def test_a_compressed_reply_is_read():
    body = gzip.compress(json.dumps(completion("ঢাকা").body).encode())
    with scripted_server(lambda _: Response(200, iter([body]), {"Content-Encoding": "gzip"})) as server:
        assert texts(complete(server.spec(retries=0), PROMPTS[:1], 9)) == ["ঢাকা"]


def test_a_server_that_hangs_is_given_up_on():
    with scripted_server(lambda _: time.sleep(3)) as server, pytest.raises(BnqaError, match="no reply in"):
        complete(server.spec(timeout=0.1, retries=1, concurrency=1), PROMPTS, 9)
    assert len(set(server.prompts)) < 6


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"finish_reason": "content_filter: PROHIBITED_CONTENT"}, Reply("", "filtered")),
        (
            {"finish_reason": "content_filter: RECITATION", "message": {"content": None}},
            Reply("", "filtered"),
        ),
        ({"finish_reason": "stop", "message": {"content": None, "refusal": "No."}}, Reply("", "filtered")),
        ({"finish_reason": "length", "message": {"role": "assistant"}}, Reply("", "length")),
        ({"finish_reason": "length", "message": {"content": "ঢাকা \ud83d"}}, Reply("ঢাকা ?", "length")),
        ({"finish_reason": "length", "message": {"content": "\nঢাকা\nকারণ"}}, Reply("ঢাকা", "stop")),
        ({"finish_reason": "stop", "message": {"content": "<think>a\nb</think>\nঢাকা"}}, Reply("ঢাকা")),
        ({"finish_reason": "length", "message": {"content": "<think>a\nb"}}, Reply("", "length")),
        ({"finish_reason": "stop", "message": {"content": "a\nb</think>\nঢাকা"}}, Reply("ঢাকা")),
        ({"message": {"content": "**Answer:**\n\nঢাকা\nকারণ"}}, Reply("**Answer:** ঢাকা")),
        ({"message": {"content": [{"type": "text", "text": "ঢাকা"}]}}, Reply("ঢাকা")),
    ],
)
def test_odd_replies_are_replies(choice, expected):
    with scripted_server(lambda _: Response(200, {"choices": [choice]})) as server:
        assert complete(server.spec(retries=0), ["a"], 9, first_line=True) == [expected]


def test_a_server_that_streams_unasked_is_read():
    events = [{"choices": [{"delta": {"content": piece}}]} for piece in ("ঢা", "কা")]
    events += [{"choices": [{"finish_reason": "length"}]}, {"choices": [], "usage": {"prompt_tokens": 5}}]
    stream = "".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events) + "data: [DONE]\r\n\r\n"
    with scripted_server(lambda _: Response(200, stream)) as server:
        assert complete(server.spec(retries=0), ["a"], 9) == [Reply("ঢাকা", "length", 5)]


@pytest.mark.parametrize("usage", [None, "n/a", {"prompt_tokens": "n/a"}, {"prompt_tokens": -1}])
def test_a_count_that_is_no_count_costs_no_reply(usage):
    body = completion("ঢাকা").body | {"usage": usage}
    assert read_response(httpx.Response(200, json=body)) == Reply("ঢাকা")


FIELDS = st.sampled_from(["choices", "message", "content", "text", "error", "usage", "prompt_tokens"])
BODIES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(FIELDS, inner),
)


@given(st.sampled_from([200, 400, 429, 500]), BODIES)
def test_any_response_is_a_reply_or_a_known_fault(status, body):
    try:
        assert isinstance(read_response(httpx.Response(status, text=json.dumps(body))).text, str)
    except (Transient, Refused) as fault:
        assert str(status) in str(fault)


@pytest.mark.parametrize("window", [100, 2048, 2050, 1777])
def test_a_cut_prompt_is_detected_and_its_reply_is_not_kept(window):
    prompts = ["বাংলাদেশের " * words for words in (100, 700, 800, 900)]

    def script(prompt):
        whole = count_tokens(prompt)
        return completion("whole" if whole <= window else "cut", prompt_tokens=min(whole, window))

    with scripted_server(script) as server:
        with pytest.raises(BnqaError, match=f"cut a prompt .* to {window:,} tokens"):
            complete(server.spec(concurrency=1), prompts, 9)
        window = 10_000
        assert texts(complete(server.spec(), prompts, 9)) == ["whole"] * 4


def passages(*sizes):
    draw = random.Random(1)
    words = ["ও", "নদী", "ঢাকা", "বাংলাদেশের", "বিশ্ববিদ্যালয়", "1971"]
    return [" ".join(draw.choices(words, k=size)) for size in sizes]


def rounded(step):
    return lambda prompt: -(-count_tokens(prompt) // step) * step


@pytest.mark.parametrize(
    ("count", "is_blind"),
    [
        *[(lambda _, tokens=tokens: tokens, True) for tokens in (1, 10, 100, 512, 1000, 4096)],
        *[(rounded(step), False) for step in (10, 16, 100, 256)],
        (rounded(1024), True),
        (lambda prompt: len(prompt) // 20, False),
        (lambda prompt: len(prompt.split()) // 2, False),
    ],
)
def test_a_rough_or_made_up_count_is_not_called_a_cut(count, is_blind, capsys):
    prompts = passages(20, 400, 850, 880, 900)
    with scripted_server(lambda prompt: completion("whole", prompt_tokens=count(prompt))) as server:
        assert texts(complete(server.spec(concurrency=1), prompts, 9)) == ["whole"] * 5
    assert len(server.requests) <= 5 + 7
    assert ("cannot show whether it cut" in capsys.readouterr().err) == is_blind


def test_a_server_that_counts_only_what_it_had_not_seen_is_not_called_cutting():
    def script(prompt):
        shared = (commonprefix([prompt, other]) for other in server.prompts[:-1])  # noqa: RUF071
        seen = max(map(len, shared), default=0)
        return completion("whole", prompt_tokens=count_tokens(prompt[seen:]))

    [opening] = passages(1500)
    with scripted_server(script) as server:
        prompts = [opening + ending for ending in passages(60, 50, 40)]
        assert texts(complete(server.spec(concurrency=1), prompts, 9)) == ["whole"] * 3


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize(
    "count_when_cut",
    [
        lambda prompt: 1026,  # It keeps half of its window.
        lambda prompt: min(rounded(100)(prompt), 1700),
        lambda prompt: len(prompt[-5000:].encode()) // 7,
        lambda prompt: len(prompt[:5000].encode()) // 7,
    ],
)
def test_other_ways_of_cutting_are_caught(count_when_cut, concurrency):
    def script(prompt):
        if len(prompt) > limit:
            return completion("cut", prompt_tokens=count_when_cut(prompt))
        return completion("whole", prompt_tokens=len(prompt.encode()) // 7)

    prompts, limit = passages(50, 600, 800, 1000, 1300), 5000
    with scripted_server(script) as server:
        with pytest.raises(BnqaError, match="cut a prompt"):
            complete(server.spec(concurrency=concurrency), prompts, 9)
        limit = 50_000
        assert texts(complete(server.spec(), prompts, 9)) == ["whole"] * 5


def test_a_server_that_refuses_a_reply_of_one_token_is_still_read():
    def script(_):
        return Response(400, "Too few") if server.requests[-1]["max_tokens"] == 1 else "whole"

    with scripted_server(script) as server:
        assert texts(complete(server.spec(), ["ab " * 2041], 9)) == ["whole"]


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(monkeypatch):
    with scripted_server(str) as proxy, scripted_server(str) as server:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert texts(complete(server.spec(retries=0), ["a"], 9)) == ["a"]
    assert not proxy.requests


def test_a_whole_prompt_as_long_as_a_window_is_not_called_cut():
    prompt = "ab " * 2041
    with scripted_server(lambda _: "whole") as server:
        assert complete(server.spec(), [prompt], 9) == [Reply("whole", "stop", 2048)]


def test_a_prompt_past_a_known_window_is_never_sent():
    with scripted_server(str) as server, pytest.raises(BnqaError, match="past the window of 100"):
        complete(server.spec(window=100), ["short", "word " * 500], 9)
    assert not server.requests


def test_a_count_that_fills_a_known_window_is_refused():
    with (
        scripted_server(lambda _: completion("cut", prompt_tokens=777)) as server,
        pytest.raises(BnqaError, match="past the window of 777"),
    ):
        complete(server.spec(window=777), passages(200), 9)


def test_a_providers_key_goes_to_no_other_address(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    with scripted_server(str) as server:
        complete(server.spec(), ["a"], 9)
        complete(ChatSpec(preset="gpt-4.1-nano", base_url=server.url), ["a"], 9)
    assert [headers["Authorization"] for headers in server.headers] == [None, None]


def test_a_named_key_is_sent_and_kept_nowhere(monkeypatch, empty_cache, capsys):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    script = iter([Response(500, f"Choked on {KEY}"), "fine"])
    with scripted_server(lambda _: next(script)) as server:
        spec = server.spec(key_variable="MY_KEY")
        complete(spec, ["a"], 9)
        monkeypatch.delenv("MY_KEY")
        assert texts(complete(spec, ["a"], 9)) == ["fine"]
        with pytest.raises(BnqaError, match="Set MY_KEY"):
            complete(spec, ["b"], 9)
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in chat_signature(spec) + capsys.readouterr().err
    assert not any(KEY.encode() in path.read_bytes() for path in empty_cache.iterdir())


@pytest.mark.parametrize(
    "values",
    [
        {"key_variable": KEY},
        {"request": {"api_key": KEY}},
        {"base_url": f"http://me:{KEY}@host/v1"},
        {"base_url": f"http://host/v1?key={KEY}"},
    ],
)
def test_a_key_in_the_parameters_is_refused_without_being_quoted(values):
    with pytest.raises(BnqaError, match="key_variable") as raised:
        checked(ChatSpec, values, "params.yaml")
    assert KEY not in str(raised.value)


def test_presets_name_a_provider_whose_other_models_have_no_known_price():
    nano = ChatSpec(preset="gpt-4.1-nano").resolved()
    assert (nano.base_url, nano.model, nano.prompt_price) == (OPENAI, "gpt-4.1-nano", 0.1)
    newer = ChatSpec(preset="gemini-2.5-flash-lite", model="gemini-3.1-flash-lite").resolved()
    assert (newer.base_url, newer.model, newer.prompt_price) == (GEMINI, "gemini-3.1-flash-lite", None)


def test_the_default_names_no_model_and_no_address():
    with pytest.raises(BnqaError, match="No chat model is named"):
        complete(ChatSpec(), ["a"], 9)


@pytest.mark.slow
def test_a_real_llama_cpp_server(tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    with llama_server(tmp_path, window=512, key=KEY) as server:
        spec = server.spec(key_variable="LLAMA_KEY")
        replies = complete(spec, ["বাংলাদেশের রাজধানী কোথায়?", "hello", "hello there"], 6)
        assert all(reply.text and reply.finish == "length" for reply in replies)
        assert replies[2].prompt_tokens - replies[1].prompt_tokens == len(" there")
        with pytest.raises(BnqaError, match="past the model's window"):
            complete(spec, ["word " * 200], 6)
        with pytest.raises(BnqaError, match="wants a key"):
            complete(server.spec(), ["new"], 6)
