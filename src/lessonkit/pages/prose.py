"""The text of a scanned page, apart from its programs and outputs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lessonkit.core.files import BOM, with_line_feeds
from lessonkit.core.model import Page, Problem
from lessonkit.pages import ipynb
from lessonkit.pages.markup import hide, hide_all_but

_READ_BY_PEOPLE = re.compile(r'(?:(?<=\balt=")|(?<=\bskip="))([^"]*)')


def markdown_of(page: Page) -> str:
    """The page's Markdown with plain line feeds, each line at its number in the file."""
    if page.text and ipynb.is_notebook(page.path):
        return ipynb.markdown_view(ipynb.load(page.text))
    return with_line_feeds(page.text.removeprefix(BOM))


def without_fences(page: Page) -> str:
    """The page's Markdown with its fences hidden, but for alt texts, captions and reasons."""
    lines = markdown_of(page).split("\n")
    for fence in page.fences:
        lines[fence.line - 1] = hide_all_but(_READ_BY_PEOPLE, lines[fence.line - 1])
        start = fence.end_line - 1 if fence.language == "figure" else fence.line
        lines[start : fence.end_line] = map(hide, lines[start : fence.end_line])
    return "\n".join(lines)


def located(path: Path, text: str, faults: Iterable[tuple[int, str]]) -> Iterator[Problem]:
    """Turn offsets in `text`, given in rising order, into lines of a file."""
    line, position = 1, 0
    for offset, message in faults:
        line, position = line + text.count("\n", position, offset), offset
        yield Problem(path, line, message)
