"""The values that flow through the verifier, in the order in which they are made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any


class CannotCheck(Exception):
    """Nothing could be checked: no such path, no blocks, or a bad setting."""


@dataclass(frozen=True)
class Problem:
    """One failure, reported as ``PATH:LINE: message``."""

    path: Path
    line: int
    message: str
    detail: str = ""
    """Shown indented below the message: a traceback or a diff."""


@dataclass(frozen=True)
class Unchecked:
    """Something that looks like Python and was not checked."""

    path: Path
    line: int
    message: str
    """What it is, and what would have it checked."""
    is_skipped: bool = False
    """Whether the page or the settings ask for that. Then the message is their reason."""
    unless: Path | None = None
    """The page that holds it. If that one is verified too, all is well."""

    @property
    def problem(self) -> Problem:
        return Problem(self.path, self.line, f"not checked: {self.message}")


@dataclass(frozen=True)
class Origin:
    """Where a line of a block's body is written."""

    at: int
    """The line of the page that holds it or includes it."""
    path: Path | None = None
    """The file that it is included from."""
    line: int = 0
    """Its line in that file; 0 if it was picked by number, so that no line may be added."""
    indent: int = 0
    """How much further it is indented here than there."""
    saved: str = field(default="", compare=False, repr=False)
    """The text of that file."""


@dataclass(frozen=True)
class Fence:
    """A fenced block of any language. Lines count from 1."""

    language: str
    """In lower case; ``py`` and ``python3`` become ``python``."""
    options: Mapping[str, str]
    body: str
    """Without the prefix, each line ending in a line feed."""
    line: int
    end_line: int
    prefix: str
    """The indentation and quote marks that stand before each line of the body."""
    marker: str
    origins: tuple[Origin, ...] = ()
    """One for each line of the body, unless these are simply the lines below the first."""

    def origin(self, index: int) -> Origin:
        """Of a line of the body, counted from 0."""
        if self.origins:
            return self.origins[max(0, min(index, len(self.origins) - 1))]
        return Origin(min(self.line + 1 + index, self.end_line))


@dataclass(frozen=True)
class Tolerance:
    """What an output block allows beyond one unit of the last digit."""

    atol: Decimal = Decimal(0)
    rtol: Decimal = Decimal(0)


@dataclass(frozen=True)
class Exact(Tolerance):
    """Not even the last digit may differ."""


@dataclass(frozen=True)
class Claim:
    """Output that a block states among its code: under a `>>>` example, or as `#>` comments."""

    code: range
    """The lines of the body, from 0, that are said to print it."""
    lines: range
    """Those on which it stands or, if there are none, would stand."""
    text: str
    indent: str


@dataclass(frozen=True)
class Prompt(Claim):
    """A `>>>` example."""

    source: str
    flags: frozenset[str]
    """doctest's, by name."""
    exception: str | None = None
    """The end of the traceback that the text shows."""
    rest: str = ""
    """What follows the text after a blank line, where doctest stops reading."""


@dataclass(frozen=True)
class Comment(Claim):
    """`#>` comments, or a bare string below a call, as pytest-examples writes long output."""

    head: str = ""
    """The code that stands before it on its first line."""
    quotes: str = ""
    """Those of its string, if it has one."""
    is_certain: bool = True
    """If not, it is a string that is output only if the call above it prints."""


@dataclass(frozen=True)
class Block:
    """A ``python`` fence, or those of a script's parts, and the ``output`` fence below."""

    code: Fence
    """Of several, the first, with the options that any of them gives the whole script."""
    output: Fence | None = None
    tolerance: Tolerance = Tolerance()
    later_parts: tuple[Fence, ...] = ()
    prompts: tuple[Prompt, ...] = ()
    script: str | None = None
    """In a block with prompts, the code that runs before them. Otherwise the body does."""
    comments: tuple[Comment, ...] | None = None
    """None unless output is written as comments."""

    @property
    def fences(self) -> tuple[Fence, ...]:
        return (self.code, *self.later_parts)

    @property
    def line(self) -> int:
        return self.code.line

    @property
    def example(self) -> str | None:
        return self.code.options.get("example")

    @property
    def skip(self) -> str | None:
        return self.code.options.get("skip")

    @property
    def needs(self) -> str | None:
        return self.code.options.get("needs")

    @property
    def published(self) -> str:
        return self.output.body if self.output else ""

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*(self.comments or ()), *self.prompts)

    @property
    def stated(self) -> str:
        """All the output that the page gives for this block, wherever it stands."""
        return self.published + "".join(claim.text for claim in self.claims)

    @property
    def source(self) -> str:
        """An inline block's code, without prompts and their output."""
        script = self.code.body if self.script is None else self.script
        return script + "".join(prompt.source for prompt in self.prompts)


@dataclass(frozen=True)
class Page:
    """A scanned file. A fence that is badly written is in ``problems``, not in ``blocks``."""

    path: Path
    language: str | None
    text: str
    """As saved, with its line ends and its byte order mark."""
    fences: tuple[Fence, ...] = ()
    blocks: tuple[Block, ...] = ()
    figures: tuple[Fence, ...] = ()
    problems: tuple[Problem, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


@dataclass(frozen=True)
class Program:
    """What runs in one process: a script is one cell, a notebook several."""

    name: str
    cells: tuple[str, ...]
    label: str = field(default="", compare=False)
    """What to call it while it runs, if not its name."""
    modes: tuple[str, ...] = ()
    """In a session, how each cell runs: see `run.session`."""


@dataclass(frozen=True)
class Result:
    """What a program did."""

    outputs: tuple[str, ...]
    """The standard output of each cell that started."""
    stderr: str = ""
    error: str | None = None
    """Why the run failed, to follow the words "the program"; None after exit status 0."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The text of each ``*.json`` file left in the working folder, by file name."""
    inputs: tuple[str, ...] | None = None
    """The local modules and files that it read; None if that is not known."""
    seconds: float = 0.0
    cached: bool = False
    steps: tuple[Mapping[str, Any], ...] = ()
    """In a session, what became of each cell that came to an end."""
    facts: tuple[tuple[str, str], ...] = ()
    """All that it learnt from outside, for the cache."""
    unknown: str = ""
    """Why the next run may differ, to follow the word "it"."""

    @property
    def stdout(self) -> str:
        return "".join(self.outputs)


@dataclass(frozen=True)
class Task:
    """A program, and the blocks of a page that show it: one for each cell, but in a session."""

    page: Page
    blocks: tuple[Block, ...]
    program: Program
    cells: tuple[range, ...] = ()
    """In a session, the cells of each block: its script, then each prompt that is not skipped."""


@dataclass(frozen=True)
class Edit:
    """Lines that `--update` replaces, inside a block or in a file that the block includes."""

    path: Path | None
    """None for the page itself."""
    start: int
    stop: int
    lines: tuple[str, ...]
    saved: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Verdict:
    """A block set against what its program printed."""

    page: Page
    block: Block
    printed: str = ""
    stderr: str = ""
    cached: bool = False
    stale: Problem | None = None
    """The output block is wrong or missing, which ``--update`` mends."""
    failures: tuple[Problem, ...] = ()
    """What ``--update`` cannot mend."""
    cell: Mapping[str, Any] = field(default_factory=dict)
    """In a notebook: the source that ran, and what it displayed."""
    stale_claims: tuple[Problem, ...] = ()
    edits: tuple[Edit, ...] = ()
    """What mends those."""
    unread: tuple[int, ...] = ()
    """The lines of a session at which text stands that is neither an example nor its output."""

    @property
    def problems(self) -> tuple[Problem, ...]:
        return (*self.failures, *self.stale_claims, *filter(None, [self.stale]))


@dataclass(frozen=True)
class StaleData:
    """Committed figure data that is not what its program saves."""

    path: Path
    text: str
    problem: Problem


@dataclass(frozen=True)
class Report:
    """All that one run of the verifier found."""

    pages: tuple[Page, ...]
    verdicts: tuple[Verdict, ...]
    problems: tuple[Problem, ...]
    """Every failure, those of the verdicts included."""
    updated: tuple[tuple[Path, int], ...] = ()
    """The file and line of each block or data file that was rewritten."""
    skipped: int = 0
    left_out: int = 0
    notes: tuple[str, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


@dataclass(frozen=True)
class Confirmation:
    """What `lessonkit confirm` did with the languages of one page."""

    pages: tuple[Path, ...]
    mended: tuple[tuple[Path, int], ...]
    problems: tuple[Problem, ...]
