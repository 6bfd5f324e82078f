"""The markers of a script's parts and folds: read them, and take them out of its text."""

import contextlib
import functools
import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass

MARKER = re.compile(r"#\s*(?:part:\s*(?P<part>[\w-]+)|fold:\s*(?P<fold>.*?)|end fold)\s*$")


class MarkerError(ValueError):
    """Markers that do not fit together."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Span:
    """A part or a fold."""

    name: str
    """A part's name, or a fold's label."""
    lines: range
    """Of the text without markers, counted from 0."""


@dataclass(frozen=True)
class Listing:
    """A script as readers get it. Its parts, if it has any, cover all its lines."""

    text: str
    parts: tuple[Span, ...] = ()
    folds: tuple[Span, ...] = ()

    @property
    def lines(self) -> list[str]:
        return io.StringIO(self.text).readlines()

    def without_margins(self, lines: range) -> range:
        """These lines, less the blank ones at either end."""
        every = self.lines
        filled = [index for index in lines if every[index].strip()]
        return range(filled[0], filled[-1] + 1) if filled else range(lines.start, lines.start)

    def lines_of(self, part: str | None) -> range:
        """The lines of a part, or with None of the whole script."""
        if part is None:
            return range(len(self.lines))
        return next(span.lines for span in self.parts if span.name == part)


@functools.cache
def read_listing(source: str) -> Listing:
    r"""Take the markers out of a script, or raise MarkerError.

    >>> listing = read_listing("# part: a\nx = 1\n\n# part: b\n\nprint(x)\n")
    >>> listing.text, listing.lines_of("b")
    ('x = 1\n\nprint(x)\n', range(2, 3))
    """
    markers = dict(find_markers(source))
    if not markers:
        return Listing(source)
    kept, places = _without(io.StringIO(source).readlines(), markers)
    plain = Listing("".join(kept))
    starts: dict[str, int] = {}
    folds = []
    fold = None
    for line, marker in markers.items():
        name, label = marker["part"], marker["fold"]
        if fold and (name or label is not None):
            what = f"the part `{name}`" if name else "another fold"
            raise MarkerError(fold, f"this fold needs its `# end fold` before {what} starts")
        if name in starts:
            raise MarkerError(line, f"a second part named `{name}`")
        if name:
            starts[name] = places[line] if starts else 0
        elif label == "":
            raise MarkerError(line, "a fold needs a label: `# fold: What these lines do`")
        elif label:
            fold = line
        elif fold:
            if lines := plain.without_margins(range(places[fold], places[line])):
                folds.append(Span(markers[fold]["fold"], lines))
            fold = None
        else:
            raise MarkerError(line, "`# end fold` has no `# fold: Label` above it")
    if fold:
        raise MarkerError(fold, "this fold is never closed: end it with `# end fold`")
    ends = [*starts.values(), len(kept)][1:]
    parts = [Span(name, range(starts[name], end)) for name, end in zip(starts, ends, strict=True)]
    for part in parts:
        if not plain.without_margins(part.lines):
            line = next(line for line, marker in markers.items() if marker["part"] == part.name)
            raise MarkerError(line, f"the part `{part.name}` is empty")
    return Listing(plain.text, tuple(parts), tuple(folds))


def find_markers(source: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each marker and its line. One is a comment on a line of its own, never a string's text."""
    lines = enumerate(source.split("\n"), 1)
    found = {number: marker for number, line in lines if (marker := MARKER.match(line.lstrip()))}
    if found:
        with contextlib.suppress(tokenize.TokenError, SyntaxError):  # running it says so better
            for token in tokenize.generate_tokens(io.StringIO(source).readline):
                for inside in range(token.start[0] + 1, token.end[0] + 1):
                    found.pop(inside, None)
    yield from found.items()


def _without(
    lines: list[str], markers: dict[int, re.Match[str]]
) -> tuple[list[str], dict[int, int]]:
    """The other lines, and for each marker the index of the line of code that follows it.

    Of the blank lines above and below a marker, only the longer run stays.
    """
    kept: list[str] = []
    places: dict[int, int] = {}
    runs: list[list[str]] = [[]]
    passed: list[int] = []
    for number, line in enumerate([*lines, ""], 1):
        if number in markers:
            passed.append(number)
            runs.append([])
        elif line.isspace():
            runs[-1].append(line)
        else:
            if not passed or (kept and line):
                longest = max(runs, key=len)
                kept += longest
            places |= dict.fromkeys(passed, len(kept))
            kept += [line] if line else []
            runs, passed = [[]], []
    return kept, places
