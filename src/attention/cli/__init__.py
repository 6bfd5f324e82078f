"""The `attention` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(args) -> int`. Only the
chosen one is imported, so `attention check` starts without torch.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from attention._messages import LANGUAGES, current_language, later, speaking, translator
from attention._signals import exit_when_killed
from attention._terminal import remark
from attention.cli._argparse import Parser, split_at_dashes, translated_argparse
from attention.errors import UserError

__all__ = ["main"]

tr = translator("cli")

COMMANDS = {
    "check": later("check your own function and name its mistakes"),
    "train": later("train a small GPT on your own text"),
    "generate": later("continue a text with a trained model"),
    "chat": later("talk with a chat model"),
    "tune": later("teach a chat model your own conversations, with LoRA"),
    "view": later("write a page that shows every attention head"),
}
TORCH_EXTRA = ("torch", "safetensors", "tokenizers", "huggingface_hub")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    language, command = _peek(words)
    with speaking(language), translated_argparse(), exit_when_killed():
        _prepare_streams()
        try:
            status = _run(command, words) if command else _explain(words)
            sys.stdout.flush()
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:
            # Python flushes once more on exit, which would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except (UserError, OSError) as error:
            remark(f"attention: {error}")
            return 2
    return status


def _peek(words: Sequence[str]) -> tuple[str | None, str | None]:
    """The language and the subcommand, which are needed to build the real parser."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    known, rest = parser.parse_known_args(split_at_dashes(words)[0])
    command = rest[0] if rest and rest[0] in COMMANDS else None
    return known.lang if known.lang in LANGUAGES else None, command


def _run(command: str, words: list[str]) -> int:
    words.remove(command)
    try:
        module = import_module(f"{__name__}.{command}")
        parser = _parser(f"attention {command}", tr(COMMANDS[command]))
        module.add_arguments(parser)
        args = parser.parse_anywhere(words)
        args.lang = current_language()
        status: int = module.run(args)
    except ModuleNotFoundError as error:
        if error.name not in TORCH_EXTRA:
            raise
        message = tr("this command needs {name}. Install it with: {line}")
        line = 'pip install "diqqat[torch]"'
        raise UserError(message.format(name=error.name, line=line)) from None
    return status


def _explain(words: Sequence[str]) -> int:
    """There is no subcommand to run: print the help, or what is wrong."""
    parser = _parser("attention", tr("Tools for the lessons on attention and the Transformer."))
    commands = parser.add_subparsers(dest="command", title=tr("commands"))
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=tr(summary))
    parser.parse_args(words)
    parser.print_help()
    return 2


def _parser(name: str, description: str) -> Parser:
    parser = Parser(name, description=description, allow_abbrev=False)
    parser.add_argument(
        "--lang", choices=LANGUAGES, help=tr("language of the messages (default: the system's)")
    )
    return parser


def _prepare_streams() -> None:
    """Redirected output on Windows has a legacy code page, which must not stop the command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_our_letters = tr("commands").encode(stream.encoding, "ignore")
            encoding = stream.encoding if has_our_letters else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
