"""Print what a reader's file or a model wrote, without letting it command the terminal."""

import os
import re
import shlex
import subprocess
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def visible(text: str) -> str:
    r"""Spell out each control character but the tab and the line break: ESC becomes `\x1b`."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(text: str) -> None:
    """Print a line of a report."""
    print(visible(text), flush=True)


def remark(text: str) -> None:
    """Print a line that is no part of the command's result."""
    print(visible(text), file=sys.stderr, flush=True)


def command_line(*words: str) -> str:
    """A command that the reader can paste into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
