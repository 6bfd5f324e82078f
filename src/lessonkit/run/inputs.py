"""What a result depends on besides the program, and how each such thing stands now."""

import contextlib
import json
import os
import platform
import re
import stat
import sys
from collections.abc import Mapping
from importlib.util import cache_from_source
from pathlib import Path

from lessonkit.core.model import Program
from lessonkit.core.store import digest
from lessonkit.run.child import Job
from lessonkit.run.clock import reads_the_clock
from lessonkit.run.spy import INSTALLED
from lessonkit.run.watch import PROCESS, stamp

Fact = tuple[str, str]

_STARTS_PROCESSES = re.compile(r"\b(subprocess|multiprocessing|ProcessPoolExecutor|os\.system)\b")
_OUR_TRACES = ("__pycache__", ".lessonkit")


def facts_of(program: Program, job: Job) -> tuple[tuple[Fact, ...], str]:
    """What a run learnt from outside; or else why that cannot be known, to follow "it"."""
    try:
        noted = json.loads(job.inputs.read_bytes())
    except (OSError, ValueError):
        return (), "ended without Python's usual exit"
    facts = tuple(sorted((kind, name) for kind, name in noted["facts"]))
    sources = []
    for module in (Path(name) for kind, name in facts if kind == "file" and name.endswith(".py")):
        with contextlib.suppress(OSError):
            if not module.is_relative_to(Path(__file__).parents[1]):
                sources.append(module.read_text("utf-8", "replace"))
            _drop_hasty_bytecode(module)
    if noted["unknown"]:
        return (), noted["unknown"]
    if any(map(_STARTS_PROCESSES.search, program.cells)):
        return (), PROCESS
    if reads_the_clock("\n".join(program.cells), sources):
        return (), "reads the clock"
    for kind, path, first in noted["stamps"]:
        if first and not (stat.S_ISREG(first[0]) or stat.S_ISDIR(first[0])):
            return (), f"uses {path}, which is no ordinary file"
        if stamp(kind, path) != first:
            return (), f"uses {path}, which changed during the run"
    return facts, ""


def _drop_hasty_bytecode(file: Path) -> None:
    """Python dates bytecode to the second, so it would miss another edit within that second."""
    bytecode = Path(cache_from_source(str(file)))
    if int(bytecode.stat().st_mtime) <= int(file.stat().st_mtime):
        bytecode.unlink()


def fingerprint(fact: Fact, environment: Mapping[str, str]) -> object:
    """A JSON value that changes when a program that asked again would learn something else."""
    kind, name = fact
    try:
        if kind == "installed":  # There are thousands, so they go by size and date.
            status = os.stat(name)  # noqa: PTH116
            return stat.S_ISDIR(status.st_mode) or (status.st_size, status.st_mtime_ns)
        if kind == "variable":
            return environment.get(name.upper() if os.name == "nt" else name)
        if kind == "variables":
            return sorted(environment.items())
        return _OF_A_PATH[kind](Path(name))
    except (OSError, ValueError):
        return None


def _file(path: Path) -> object:
    link = str(path.readlink()) if path.is_symlink() else None
    if not path.exists():
        return link
    return link, path.stat().st_mode, path.is_file() and digest(path)


def _names(folder: Path) -> list[str]:
    return [entry.name for entry in folder.iterdir() if entry.name not in _OUR_TRACES]


def _entries(folder: Path) -> object:
    """`os.scandir` also gives each entry's kind, size and date."""
    return [(name, stamp("file", str(folder / name))) for name in _names(folder)]


def _module(path: Path) -> object:
    """What an import of this name would find in this folder."""
    found = sorted(name for name in _names(path.parent) if name.partition(".")[0] == path.name)
    return found, path.name in found and (path / "__init__.py").exists()


_OF_A_PATH = {
    "file": _file,
    "status": lambda path: stamp("status", str(path)),
    "listdir": _names,
    "scandir": _entries,
    "module": _module,
}


def installation() -> list[object]:
    """Python and the installed versions, which the names of their metadata folders give."""
    installed = sorted(entry.name for folder in _folders() for entry in folder.glob("*.*-info"))
    return [sys.version, sys.prefix, platform.machine(), installed]


def importable() -> list[object]:
    """What else decides whether an import succeeds: loose modules, and the paths of .pth files."""
    return [(sorted(_names(folder)), sorted(folder.glob("*.pth"))) for folder in _folders()]


def _folders() -> list[Path]:
    return [folder for folder in map(Path, INSTALLED) if folder.is_dir()]
