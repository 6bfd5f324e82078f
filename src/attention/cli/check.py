"""`attention check`: exit 0 when all is right, 1 when something is wrong, 2 when not checked."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from attention._files import write_file
from attention._messages import translator
from attention._terminal import remark, say
from attention.check._class import MAX_FILES, SUFFIXES, Row, files_in, line, record, summary, table
from attention.check._diagnose import CannotCheck
from attention.check._files import WORK_SUFFIX
from attention.check._lessons import lesson_name
from attention.check._process import Job, run_jobs
from attention.check._report import Report, unchecked
from attention.check._starter import starter
from attention.check._task import Task
from attention.check._tasks import TASKS, find_task
from attention.check._work import is_work, read_work
from attention.errors import UserError

tr = translator("check")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = tr(
        "Exit status: 0 right, 1 wrong, 2 could not check. The file is run with your rights: "
        "this is no sandbox."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help=tr(
            "a .py file, a notebook, a file from the site's My work, or a folder of them; "
            "FILE:NAME is one function or class"
        ),
    )
    parser.add_argument(
        "--task",
        action="append",
        default=[],
        help=tr("an exercise to grade; with none, the code is judged by its own conventions"),
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help=tr("also write a table for Excel"))
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--list", action="store_true", help=tr("list the tasks"))
    mode.add_argument("--starter", action="store_true", help=tr("print a file to fill in"))
    mode.add_argument("--json", action="store_true", help=tr("print only the verdict, as JSON"))


def run(args: argparse.Namespace) -> int:
    if args.list:
        _print_tasks()
        return 0
    try:
        tasks = {name.replace("_", "-"): find_task(name) for name in args.task}
        if args.starter:
            _print_starter(list({task.name: task for task in tasks.values()}.values()))
            return 0
        _require_table(args.csv)
        jobs = _jobs(args.paths, list(tasks))
    except CannotCheck as error:
        # A teacher's loop gets a line for every call, also for one that cannot be checked.
        if args.json:
            print(json.dumps(record(next(iter(args.paths), ""), unchecked(str(error)))))
        raise UserError(error) from None
    is_class = len(jobs) > 1 or Path(args.paths[0]).is_dir() or len(jobs[0].tasks) > len(tasks) + 1
    rows = _check(jobs, is_class)
    try:
        if args.csv:
            write_file(args.csv, table(rows))
    finally:
        _print(rows, args.json, is_class)
    statuses = {report.status for _, report in rows}
    return 1 if "wrong" in statuses else 2 if "unchecked" in statuses else 0


def _require_table(path: Path | None) -> None:
    """Refuse before the work what would fail after it, or would replace someone's program."""
    if path and (
        path.is_dir()
        or not path.parent.is_dir()
        or path.suffix.lower() in SUFFIXES
        or is_work(path)
    ):
        text = tr(
            "The table cannot be written to {path}. Name a .csv file in a folder that exists."
        )
        raise CannotCheck(text.format(path=path))


def _jobs(targets: Sequence[str], tasks: Sequence[str]) -> list[Job]:
    if not targets:
        raise CannotCheck(tr("Name your file. To get one to fill in, use --task and --starter."))
    found: list[tuple[Path, str | None]] = []
    for target in targets:
        # What follows the colon of a Windows drive is not an identifier.
        file, _, name = target.rpartition(":")
        if Path(target).is_dir():
            code, others = files_in(Path(target))
            found += [(path, None) for path in code]
            if others:
                text = tr("Left out, as neither .py nor .ipynb ({count}): {names}")
                names = ", ".join([*map(str, others[:10]), *["..."] * (len(others) > 10)])
                remark(text.format(count=len(others), names=names))
        else:
            is_named = file and name.isidentifier() and not Path(target).is_file()
            found.append((Path(file), name) if is_named else (Path(target), None))
    if len(found) > MAX_FILES:
        raise CannotCheck(tr("The limit is {files} files at a time.").format(files=MAX_FILES))
    return [Job(path, name, tasks or _begun(path)) for path, name in dict.fromkeys(found)]


def _begun(path: Path) -> list[str]:
    """The exercises in a file of My work. If it cannot be read, its check will say why."""
    try:
        return list(read_work(path)) if path.suffix.lower() == WORK_SUFFIX else []
    except CannotCheck:
        return []


def _check(jobs: Sequence[Job], shows_progress: bool) -> list[Row]:
    done: dict[int, list[Report]] = {}
    with closing(run_jobs(jobs)) as results:
        for job, reports in results:
            done[id(job)] = reports
            if shows_progress:
                _progress(len(done), len(jobs))
    return [(job.path, report) for job in jobs for report in done[id(job)]]


def _progress(done: int, total: int) -> None:
    """One line that changes in a terminal, and at most ten lines in a log."""
    text = tr("Checked {done}/{total}").format(done=done, total=total)
    if sys.stderr.isatty():
        print(f"\r{text}", end="\n" * (done == total), file=sys.stderr, flush=True)
    elif 10 * done // total > 10 * (done - 1) // total:
        print(text, file=sys.stderr, flush=True)


def _print(rows: Sequence[Row], as_json: bool, is_class: bool) -> None:
    is_refused = not is_class and len(rows) == 1 and rows[0][1].status == "unchecked"
    if is_refused:
        remark(f"attention: {rows[0][1].text}")
    if as_json:
        for row in rows:
            print(json.dumps(record(*row)))
    elif is_class:
        say("\n".join([*(line(*row) for row in rows), "", *summary(rows)]))
    elif not is_refused:
        say("\n\n".join(report.text for _, report in rows))


def _print_tasks() -> None:
    for task in TASKS.values():
        lesson = lesson_name(task.lesson)
        print(f"{task.name:<21}{lesson}: {tr(task.description).splitlines()[0]}")


def _print_starter(tasks: Sequence[Task]) -> None:
    """Python reads a file as UTF-8, whatever code page the shell redirects in."""
    if not tasks:
        raise CannotCheck(tr("Name the task with --task. To see them all, use --list."))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    print("\n\n".join(map(starter, tasks)), end="")
