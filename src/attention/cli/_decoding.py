"""What `generate` and `chat` share: the options of decoding, the model, and printing its text."""

import argparse
import gc
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from attention._messages import translator
from attention._terminal import visible
from attention.cli import _options
from attention.errors import UserError

if TYPE_CHECKING:
    from attention.prompting.models import AnyTokenizer
    from attention.torch import GPT

tr = translator("tools")

DTYPES = ("float32", "bfloat16", "float16", "int8")


def add_arguments(parser: argparse.ArgumentParser, tokens: int, what_tokens_are: str) -> None:
    add = parser.add_argument
    add("--tokens", type=_options.count, default=tokens, metavar="N", help=what_tokens_are)
    add(
        "--temperature",
        type=_options.number(float, 0, 100),
        default=0.8,
        metavar="T",
        help=tr("higher is more random; 0 always takes the likeliest token (default: 0.8)"),
    )
    add("--top-k", type=_options.count, metavar="K", help=tr("keep only the K likeliest tokens"))
    add(
        "--top-p",
        type=_options.number(float, 0, 1),
        metavar="P",
        help=tr("keep only the likeliest tokens whose probabilities add up to P"),
    )
    add("--seed", type=_options.seed, metavar="N", help=tr("the same seed gives the same text"))
    add(
        "--dtype",
        choices=DTYPES,
        default="float32",
        help=tr(
            "16 bits take half the memory, int8 a quarter; often faster too (default: float32)"
        ),
    )


def open_model(args: argparse.Namespace) -> tuple["GPT", "AnyTokenizer"]:
    """Refuse what needs no torch, and only then wait for its import."""
    if args.top_p == 0:
        raise UserError(tr("--top-p must be above 0."))

    with _collector_paused():
        import torch

        from attention.prompting import models

        return models.open_model(args.model, getattr(torch, args.dtype))


def sampling(args: argparse.Namespace) -> dict[str, Any]:
    """The options as `stream_tokens` takes them."""
    seed = secrets.randbits(32) if args.seed is None else args.seed
    return {"temperature": args.temperature, "top_k": args.top_k, "top_p": args.top_p, "seed": seed}


def write(text: str) -> None:
    """A file or a pipe gets the model's exact text."""
    print(visible(text) if sys.stdout.isatty() else text, end="", flush=True)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching torch's modules for garbage, of which there is none, is a quarter of the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
