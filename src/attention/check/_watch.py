"""Run a reader's code quietly, knowing which line it is on, and stop it when it never ends.

A trace function needs no thread, signal or process, so this works in a notebook, on Windows and
in the browser.
"""

import linecache
import os
import sys
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

TIME_LIMIT = 5
# One slow line, such as `import torch`, is not a loop. It counts for this many seconds at most.
LINE_LIMIT = 0.5


class EndlessLoop(BaseException):
    """Not an `Exception`, so that the reader's own `except Exception` lets it through."""


@dataclass(frozen=True)
class Line:
    """A line of the reader's code."""

    filename: str
    number: int

    @property
    def text(self) -> str:
        return linecache.getline(self.filename, self.number).strip()


class Watch:
    """One run of the code in the module named `module`. With None, no line is followed.

    Attributes:
        value: What the code returned.
        error: What it raised instead.
        line: Where it raised, or else its last line.
        lines: The lines that it ran.
        lines_run: How far it got.
        culprit: The first line after which `alarm()` was true.
    """

    def __init__(self, module: str | None, alarm: Callable[[], bool] = lambda: False) -> None:
        self.value: Any = None
        self.error: BaseException | None = None
        self.line: Line | None = None
        self.lines: set[Line] = set()
        self.lines_run = 0
        self.culprit: Line | None = None
        self._module, self._alarm = module, alarm
        self._spent, self._clock = 0.0, time.monotonic()

    def run(self, function: Callable[..., Any], *arguments: Any) -> "Watch":
        previous = sys.gettrace()
        # Named to keep it alive: when the stack runs out in a collection of garbage, Python 3.11
        # lets go of the trace function and then calls it.
        trace = self._trace if self._module else None
        with (
            Path(os.devnull).open("w", encoding="utf-8", errors="replace") as sink,
            redirect_stdout(sink),
            redirect_stderr(sink),
            warnings.catch_warnings(action="ignore"),
        ):
            sys.settrace(trace)
            try:
                self.value = function(*arguments)
            except (Exception, SystemExit, EndlessLoop) as error:
                self.error = error
            finally:
                sys.settrace(previous)
        if self.error is not None:
            self.line = self._raised_at(self.error) or self.line
        return self

    def _raised_at(self, error: BaseException) -> Line | None:
        lines = [
            Line(frame.f_code.co_filename, number)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if self._is_readers(frame)
        ]
        if lines and isinstance(error, RecursionError):
            # The stack may run out on any line. The call that fills it is the one that repeats.
            return Counter(lines).most_common(1)[0][0]
        return lines[-1] if lines else None

    def _is_readers(self, frame: FrameType) -> bool:
        return bool(frame.f_globals.get("__name__") == self._module)

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if not self._is_readers(frame):
            return None
        if self.culprit is None and self._alarm():
            self.culprit = self.line
        if event == "call":
            # Python 3.11 reports no line for a jump to itself, as in `while True: pass`.
            frame.f_trace_opcodes = sys.version_info < (3, 12)
        if event == "line":
            self.line = Line(frame.f_code.co_filename, frame.f_lineno)
            self.lines.add(self.line)
            self.lines_run += 1
        if event in ("line", "opcode"):
            now = time.monotonic()
            self._spent += min(now - self._clock, LINE_LIMIT)
            self._clock = now
            if self._spent > TIME_LIMIT:
                raise EndlessLoop
        return self._trace
