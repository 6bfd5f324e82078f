"""Tell the user. No other part of lessonkit prints.

A terminal gets colour and a progress bar from Rich; a log gets plain lines, and never loads it.
"""

import contextlib
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator

from lessonkit.checks.output import excerpt
from lessonkit.core.files import shown, split_lines
from lessonkit.core.model import Confirmation, Problem, Program, Report, Result
from lessonkit.run.batch import Progress
from lessonkit.verify import github

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_DIFF_STYLES = {"-": "red", "+": "green"}


def prepare_streams() -> None:
    """Make sure that no file name or output is beyond what the console can encode."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def silence() -> None:
    """Stop printing, because the reader has gone, as in ``lessonkit verify | head``."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_line(text: str, style: str = "") -> None:
    """Print text as text: neither Rich's markup nor a program's escape codes take effect."""
    text = _as_text(text)
    if style and sys.stdout.isatty():
        from rich.console import Console

        Console().out(text, style=style, highlight=False)
    else:
        print(text, flush=True)


def _as_text(text: str) -> str:
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def print_error(message: str) -> None:
    print(f"lessonkit: {message}", file=sys.stderr)


def problem_lines(problem: Problem) -> list[str]:
    """A problem as it is shown: ``PAGE:LINE: message``, then its detail."""
    heading = f"{shown(problem.path)}:{problem.line}: {problem.message}"
    return [heading, *(f"    {line}" for line in split_lines(problem.detail))]


def print_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        heading, *detail = problem_lines(problem)
        print_line(heading, "bold")
        for line in detail:
            print_line(line, _DIFF_STYLES.get(line[4:5], ""))


def print_report(report: Report, seconds: float) -> None:
    if github.is_running():
        with github.annotated(report, print_line):
            _print_findings(report)
    else:
        _print_findings(report)
    style = "bold red" if report.problems else "bold yellow" if report.unchecked else "bold green"
    print_line(_summary(report, seconds), style)


def _print_findings(report: Report) -> None:
    for verdict in report.verdicts:
        if verdict.stderr:
            where = f"{shown(verdict.page.path)}:{verdict.block.line}"
            print_line(f"{where}: note: the program wrote to stderr", "yellow")
            for line in split_lines(excerpt(verdict.stderr)):
                print_line(f"    {line}")
    for path, number in report.updated:
        print_line(f"{shown(path)}:{number}: updated", "cyan")
    print_problems(report.problems)
    if any(verdict.stale or verdict.edits for verdict in report.verdicts):
        print_line("If the programs are right, `lessonkit verify --update` rewrites their outputs.")
    for note in report.notes:
        print_line(note)
    for each in report.unchecked:
        print_line(problem_lines(each.problem)[0], "yellow")


def print_confirmation(confirmation: Confirmation) -> None:
    for path, count in confirmation.mended:
        print_line(f"{shown(path)}: {count} mended")
    print_problems(confirmation.problems)
    names = " and ".join(map(shown, confirmation.pages))
    print_line(f"{names}: {'not confirmed' if confirmation.problems else 'confirmed'}")


def _summary(report: Report, seconds: float) -> str:
    failed = {(problem.path, problem.line) for problem in report.problems}
    passed = [
        verdict
        for verdict in report.verdicts
        if not verdict.problems and (verdict.page.path, verdict.block.line) not in failed
    ]
    cached = sum(verdict.cached for verdict in passed)
    counts = {
        "failed": len(report.problems),
        "updated": len(report.updated),
        "skipped": report.skipped,
        'left out (needs="hub")': report.left_out,
        "not checked": len(report.unchecked),
    }
    parts = [f"{len(passed)} passed" + (f" ({cached} cached)" if cached else "")]
    parts += [f"{count} {what}" for what, count in counts.items() if count]
    pages = f"{len(report.pages)} page{'s' * (len(report.pages) != 1)}"
    return f"{', '.join(parts)}, on {pages} in {seconds:.1f} s"


@contextlib.contextmanager
def show_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, one line on stderr for each program that has run."""
    if not sys.stderr.isatty():
        yield _progress_line
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda program, result, done, total: bar.update(
            task, description=program.label or program.name, completed=done, total=total
        )


def _progress_line(program: Program, result: Result, done: int, total: int) -> None:
    line = f"[{done}/{total}] {program.label or program.name} ran in {result.seconds:.2f} s"
    if result.unknown and not result.error:
        line += f", and is not cached: it {result.unknown}"
    print(_as_text(line), file=sys.stderr)
