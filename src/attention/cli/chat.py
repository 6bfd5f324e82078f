"""`attention chat`: the replies go to standard output, and notes to standard error."""

import argparse
import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from attention._messages import translator
from attention._terminal import remark
from attention.cli import _decoding, _options
from attention.errors import UserError

if TYPE_CHECKING:
    from attention.prompting.conversation import Conversation

tr = translator("tools")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=tr("a chat model: a folder or a hub name"))
    add(
        "message",
        type=_options.text,
        nargs="?",
        metavar="MESSAGE",
        help=tr("one message, in quotes. Without it, each line that you type is a message"),
    )
    add(
        "--system",
        type=_options.text,
        metavar="TEXT",
        help=tr("instructions that stand before the conversation"),
    )
    _decoding.add_arguments(parser, 500, tr("the most tokens in a reply (default: 500)"))


def run(args: argparse.Namespace) -> int:
    if args.message is not None and not args.message.strip():
        raise UserError(tr("The message is empty. For a conversation, leave it out."))
    model, tokenizer = _decoding.open_model(args)

    from attention.prompting.conversation import Conversation
    from attention.prompting.turns import chat_tokenizer

    tokenizer = chat_tokenizer(tokenizer, args.model)
    conversation = Conversation(model, tokenizer, system=args.system, most_tokens=args.tokens)
    sampling = _decoding.sampling(args)
    _options.print_in_utf8()
    at_terminal = args.message is None and sys.stdin.isatty()
    messages = [args.message] if args.message else _typed() if at_terminal else _piped()
    for message in filter(str.strip, messages):
        try:
            _answer(conversation, message, sampling)
        except KeyboardInterrupt:
            if not at_terminal:
                raise
        except UserError as error:
            if not at_terminal:
                raise
            remark(str(error))
        sampling["seed"] += 1
    return 0


def _answer(conversation: "Conversation", message: str, sampling: dict[str, Any]) -> None:
    try:
        _options.text(message)
    except argparse.ArgumentTypeError as error:
        raise UserError(f"MESSAGE: {error}") from None
    pieces = conversation.reply(message, **sampling)
    _decoding.write(next(pieces, ""))  # A refused message prints nothing, not even a line break.
    try:
        for text in pieces:
            _decoding.write(text)
    finally:
        print(flush=True)
    if conversation.was_cut:
        remark(tr("The reply was cut off: it reached --tokens, or filled the context."))


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  With it, input() has arrow keys and erases wide characters.
    remark(tr("Type a message and press Enter. Ctrl-C stops a reply, and again leaves."))
    while True:
        try:
            yield input("> " if sys.stdout.isatty() else "")
        except (EOFError, KeyboardInterrupt):
            print(file=sys.stderr)
            return


def _piped() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    return (line.rstrip("\r\n") for line in sys.stdin)
