"""Inside a program's process: note all that it learns from outside, for the cache.

Python's audit events tell of opened files, listed folders, processes and sockets. It has none for
`stat`, for the environment or for the search for a module, so those are wrapped.
"""

# ruff: noqa: PTH100, PTH109, PTH114, PTH117, PTH118, PTH120 (pathlib is among the watched)
import _thread
import contextlib
import json
import os
import pathlib
import stat
import sys
from collections.abc import Iterator
from importlib.machinery import FileFinder
from types import BuiltinFunctionType, CodeType, FrameType
from typing import Any

from lessonkit.run.chance import Chance
from lessonkit.run.spy import INSTALLED, STANDARD, before_call, is_housekeeping, is_own, spy_on

PROCESS = "starts another process"
_UNKNOWABLE = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.spawn"), PROCESS),
    **dict.fromkeys(("os.posix_spawn", "os.fork", "os.forkpty", "os.startfile"), PROCESS),
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.bind"), "uses the network"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), "uses the network"),
}
_CHANGES = {
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.chmod": [(0, 2)],
    "os.rename": [(0, 2), (1, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.symlink": [(1, 2)],
}
"""Which arguments of an event are a path and the descriptor of its folder."""
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_HANDS_ON_STATUS = ("stat", "lstat", "getsize", "getmtime", "getctime", "getatime")
_SYSTEM = ("/proc/", "/sys/", "/dev/")
_CONSTANT = ("/dev/null", "/proc/cpuinfo", "/sys/devices/system/cpu/")
_stat, _readlink = os.stat, os.readlink


def stamp(kind: str, path: str) -> list[int] | None:
    """Changes if a file, or the listing of a folder, is touched in any way."""
    try:
        status = _stat(path)
    except (OSError, ValueError):
        return None
    if kind == "file" and stat.S_ISDIR(status.st_mode):
        return [status.st_mode]
    return [status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class Watch:
    """A server watches while it preloads, and each of its forks goes on from there.

    A fact is a kind and a name, which `inputs.fingerprint` can look up again.
    """

    def __init__(self, scratch: str) -> None:
        self.is_on = True
        self._facts: set[tuple[str, str]] = set()
        self._stamps: dict[tuple[str, str], list[int] | None] = {}
        self._unknown = ""
        self._temporary: tuple[str, ...] = (scratch + os.sep,)
        self._has_links = False
        self._busy: set[int] = set()
        self._names: set[str] = set()
        self._bases: set[str] = set()
        self._listed: dict[int, object] = {}
        self._chance = Chance(self._give_up)
        self._watch_paths()
        self._watch_variables()
        self._watch_imports()
        sys.addaudithook(self._hear)

    def start(self) -> None:
        """The program is about to run."""
        self.is_on = False
        self._chance.start()
        self.is_on = True

    def report(self) -> str:
        """What was noted, as JSON."""
        self._chance.finish()
        for folder in sys.path:
            self._note("file", folder)
        # Compiled code opens files unseen, so a file also counts if the program only names it.
        for name in list(self._names):
            for path in {os.path.join(base, name) for base in ("", *self._bases)}:
                if os.path.isabs(path) and stat.S_ISREG((stamp("file", path) or [0])[0]):
                    self._note("file", path)
        self.is_on = False
        stamps = [[*fact, first] for fact, first in self._stamps.items()]
        return json.dumps({"facts": list(self._facts), "stamps": stamps, "unknown": self._unknown})

    def _give_up(self, reason: str) -> None:
        if self.is_on:
            self._unknown = self._unknown or reason

    def _note(self, kind: str, name: Any, folder: int | None = None) -> None:
        """A path, which may be relative to the current folder or to an open one."""
        if not self.is_on or (thread := _thread.get_ident()) in self._busy:
            return
        self._busy.add(thread)
        try:
            path = self._absolute(name, folder)
        except (TypeError, ValueError):  # no path: the call itself will say so
            return
        except OSError:
            return self._give_up("reaches a file by a way that cannot be followed")
        finally:
            self._busy.discard(thread)
        if "__pycache__" in path or (kind, path) in self._facts:
            return
        if path.startswith(INSTALLED):
            self._facts.add(("installed", path))
        elif not (path + os.sep).startswith((*self._temporary, STANDARD, *_SYSTEM)):
            self._facts.add((kind, path))
            self._stamps[kind, path] = stamp(kind, path)

    def _absolute(self, name: Any, folder: int | None) -> str:
        if isinstance(name, int):
            name, folder = "", name
        path = os.fsdecode("." if name is None else name)
        if not os.path.isabs(path):
            is_open = isinstance(folder, int) and folder >= 0
            base = _readlink(f"/proc/self/fd/{folder}") if is_open else os.getcwd()
            path = os.path.join(base, path)
        if self._has_links or os.pardir in path:
            return _way_out(path, (*self._temporary, STANDARD, *INSTALLED))
        return path

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if not self.is_on:
            return
        if event == "open":
            self._opened(args[0], args[2], sys._getframe().f_back)
        elif event == "exec":  # A module's source, even if its bytecode was read instead.
            self._executed(args[0])
        elif event == "import":
            if args[1]:  # An extension module.
                self._note("file", args[1])
        elif event in ("os.listdir", "os.scandir"):
            caller = sys._getframe().f_back
            if not (caller and caller.f_code.co_filename.startswith("<frozen importlib")):
                self._note(event.removeprefix("os."), args[0])
        elif event in _UNKNOWABLE:
            if not is_housekeeping(sys._getframe().f_back):
                self._give_up(_UNKNOWABLE[event])
        elif event in _CHANGES:
            self._has_links |= event == "os.symlink"
            if not is_housekeeping(sys._getframe().f_back):
                for path, folder in _CHANGES[event]:
                    self._note("file", args[path], args[folder])
        elif event in ("tempfile.mkstemp", "tempfile.mkdtemp"):
            self._temporary += (os.path.abspath(os.fsdecode(args[0])) + os.sep,)
        elif event == "os.chdir":
            self._note("file", args[0])
            with contextlib.suppress(OSError):
                self._bases.add(self._absolute(args[0], None))
        elif event == "sqlite3.connect":
            name = os.fsdecode(args[0])
            name = name[5:].partition("?")[0] if name.startswith("file:") else name
            for suffix in ("", "-wal"):
                self._note("file", name + suffix)
        elif event == "ctypes.dlopen" and args[0]:
            self._note("file", args[0])

    def _opened(self, name: Any, flags: int, caller: FrameType | None) -> None:
        if isinstance(name, int) or (flags & _WRITING and is_housekeeping(caller)):
            return
        self._note("file", name)
        is_device = str(name).startswith(_SYSTEM) and not str(name).startswith(_CONSTANT)
        if is_device and not flags & _WRITING and _is_asked_for(caller):
            self._give_up(f"reads {name}")

    def _executed(self, code: object) -> None:
        if not isinstance(code, CodeType) or code.co_filename.startswith("<frozen"):
            return
        file = code.co_filename
        if os.path.isabs(file):
            self._note("file", file)
        if file.startswith(f"{STANDARD}multiprocessing{os.sep}popen_"):
            self._give_up(PROCESS)  # Imported to start one, which raises no event.
        elif is_own(file) and file != "<string>":
            self._bases.add(os.path.dirname(file))
            self._names.update(_file_names(code))

    def _watch_paths(self) -> None:
        def looked(caller: FrameType | None, path: Any = 0, *_: Any, **options: Any) -> None:
            if not isinstance(path, int):
                self._note("file", path, options.get("dir_fd"))

        def measured(caller: FrameType | None, path: Any = 0, *_: Any, **options: Any) -> None:
            looked(caller, path, **options)
            while caller and caller.f_code.co_name in _HANDS_ON_STATUS:
                caller = caller.f_back
            if caller and is_own(caller.f_code.co_filename):
                self._note("status", path, options.get("dir_fd"))

        def opened(caller: FrameType | None, *args: Any, **options: Any) -> None:
            if options.get("dir_fd") is not None:  # The audit event leaves the folder out.
                looked(caller, *args, **options)

        spy_on(os, "stat lstat fstat", measured)
        spy_on(os, "access readlink", looked)
        spy_on(os, "open", opened)
        spy_on(getattr(sys.modules.get("glob"), "_StringGlobber", None), "lstat", looked)  # 3.13
        for name in ("exists", "lexists", "isfile", "isdir", "islink"):
            if isinstance(getattr(os.path, name), BuiltinFunctionType):  # on Windows
                spy_on(os.path, name, looked)
        before_call(pathlib.PurePath, "__str__", None, self._names.add)

    def _watch_variables(self) -> None:
        def read(environ: object, key: Any) -> None:
            if self.is_on and id(key) not in self._listed and isinstance(key, str | bytes):
                self._facts.add(("variable", os.fsdecode(key)))

        def listed(*_: object) -> None:
            if self.is_on and not is_housekeeping(sys._getframe(2)):
                self._facts.add(("variables", ""))

        def handed_out(names: Iterator[object]) -> Iterator[object]:
            """Looking up a name that the listing gave is part of the listing."""
            for name in names:
                self._listed[id(name)] = name
                yield name

        kind: Any = type(os.environ)
        iterate = kind.__iter__
        kind.__iter__ = lambda environ: handed_out(iterate(environ))
        before_call(kind, "__getitem__", read, self._names.add)
        for method in ("__iter__", "__len__", "__repr__"):
            before_call(kind, method, listed)

    def _watch_imports(self) -> None:
        def sought(folder: str, name: str) -> None:
            folder = os.path.abspath(folder) + os.sep
            if self.is_on and is_own(folder) and not folder.startswith(self._temporary):
                self._facts.add(("module", folder + name.rpartition(".")[2]))

        for name in {name.partition(".")[0] for name in sys.modules}:
            for folder in sys.path:
                sought(folder, name)
        before_call(FileFinder, "find_spec", lambda it, name="", *_, **__: sought(it.path, name))


def _way_out(path: str, folders: tuple[str, ...]) -> str:
    """Follow `..` and links as long as a path is in these folders, and leave the rest as it is."""
    for _ in range(100):
        if not (head := next((f for f in folders if path.startswith(f)), None)):
            break
        parts = path.removeprefix(head).split(os.sep)  # noqa: PTH206
        for index, part in enumerate(parts, 1):
            if part == os.pardir or os.path.islink(os.path.join(head, part)):
                step = part if part == os.pardir else _readlink(os.path.join(head, part))
                path = os.path.join(os.path.normpath(os.path.join(head, step)), *parts[index:])
                break
            head = os.path.join(head, part)
        else:
            break
    return path


def _is_asked_for(frame: FrameType | None) -> bool:
    """Whether the program's own code made a call, at most through the standard library."""
    while frame and not frame.f_code.co_filename.startswith(INSTALLED):
        if is_own(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


def _file_names(constant: object) -> Iterator[str]:
    """The strings in some code that could name a file."""
    if isinstance(constant, CodeType):
        constant = constant.co_consts
    if isinstance(constant, tuple | frozenset):
        for each in constant:
            yield from _file_names(each)
    elif isinstance(constant, str) and len(constant) < 1000 and "\n" not in constant:
        yield from [constant] * ("." in constant or os.sep in constant)
