"""The options of every command that asks a chat model."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

import orjson

_FIELDS = ("base_url", "model", "key_variable", "window", "concurrency", "retries", "timeout", "request")


def add_chat_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("chat model")
    group.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible endpoint, including /v1")
    group.add_argument("--model", help="the endpoint's name for the model")
    group.add_argument("--key-variable", metavar="NAME", help="the environment variable that holds the key")
    group.add_argument("--window", type=int, metavar="TOKENS", help="refuse prompts longer than this")
    group.add_argument("--concurrency", type=int, metavar="N", help="requests at a time (default: 8)")
    group.add_argument("--retries", type=int, metavar="N", help="for each request (default: 6)")
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="for one reply (default: 300)")
    group.add_argument("--request", type=_json, metavar="JSON", help="more fields for each request")


def chat_values(options: Namespace) -> dict[str, Any]:
    """The fields of a `ChatSpec` that the user gave."""
    return {name: getattr(options, name) for name in _FIELDS if getattr(options, name) is not None}


def _json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise ArgumentTypeError('give a JSON object, such as {"temperature": null}') from error
