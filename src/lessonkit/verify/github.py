"""Under GitHub Actions, each failure is also an annotation on its line of the pull request."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from lessonkit.core.model import Report

_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextlib.contextmanager
def annotated(report: Report, say: Callable[[str], None]) -> Iterator[None]:
    """Annotate, and let the runner take what is said inside the block for text, not commands."""
    for problem in report.problems:
        text = f"{problem.message}\n{problem.detail}".rstrip()
        say(_annotation("error", problem.path, problem.line, text))
    for each in report.unchecked:
        say(_annotation("warning", each.path, each.line, each.problem.message))
    token = os.urandom(16).hex()
    say(f"::stop-commands::{token}")
    try:
        yield
    finally:
        say(f"::{token}::")


def _annotation(level: str, path: Path, line: int, text: str) -> str:
    """GitHub counts paths from the top of the checkout, wherever the command ran."""
    for top in (os.environ.get("GITHUB_WORKSPACE"), Path.cwd()):
        if top and path.is_relative_to(top):
            path = path.relative_to(top)
            break
    file = path.as_posix().translate(_IN_A_PROPERTY)
    return f"::{level} file={file},line={line},title=lessonkit::{text.translate(_IN_A_MESSAGE)}"
