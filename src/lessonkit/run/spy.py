"""Inside a program's process: notice a call without changing it, and tell whose call it is."""

import functools
import os
import site
import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any

INSTALLED = tuple(
    f"{path}{os.sep}" for path in (*site.getsitepackages(), site.getusersitepackages())
)
STANDARD = os.__file__.removesuffix("os.py")
_RUNNER = __file__.removesuffix("spy.py")
_HUB = f"{os.sep}huggingface_hub{os.sep}"


class Spy:
    """Stands for a built-in function. Like one, it is not bound when a class holds it."""

    def __init__(
        self, function: Callable[..., Any], before: Callable[..., None], place: str
    ) -> None:
        self.__wrapped__, self._before, self._place = function, before, place
        self.__doc__, self.__module__ = function.__doc__, function.__module__

    def __call__(self, *args: Any, **options: Any) -> Any:
        self._before(sys._getframe().f_back, *args, **options)
        return self.__wrapped__(*args, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __reduce__(self) -> Any:
        import pkgutil

        return pkgutil.resolve_name, (self._place,)

    # The standard library asks `os.stat in os.supports_dir_fd`.
    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)


def spy_on(module: Any, names: str, before: Callable[..., None]) -> None:
    """Call `before` with the caller's frame and the arguments, whenever one of these is called."""
    for name in names.split():
        if function := getattr(module, name, None):
            setattr(module, name, Spy(function, before, f"{module.__name__}:{name}"))


def before_call(
    owner: object,
    name: str,
    before: Callable[..., None] | None,
    text: Callable[[str], None] | None = None,
) -> None:
    """Call `before` with a function's arguments, and `text` with its result if that is a string.

    Unlike a `Spy`, this leaves a function: a class binds it, and Numba can stand in for it.
    """
    if function := getattr(owner, name, None):

        @functools.wraps(function)
        def watched(*args: Any, **options: Any) -> Any:
            if before:
                before(*args, **options)
            result = function(*args, **options)
            if text and isinstance(result, str):
                text(result)
            return result

        setattr(owner, name, watched)


def is_own(file: str) -> bool:
    """Whether code is the program's or a local module's, and not Python's, a library's or ours."""
    return not file.startswith((*INSTALLED, STANDARD, _RUNNER, "<frozen"))


def is_housekeeping(frame: FrameType | None) -> bool:
    """Whether a library acts for itself: it is being imported, or we called it, or it is the hub's.

    Libraries then list the environment, start `ldconfig` and seed their generators, none of which
    the program asked for. A download from the hub counts by the files that it leaves.
    """
    while frame:
        file = frame.f_code.co_filename
        if is_own(file) and file != "<string>":
            return False
        imported = frame.f_code.co_name == "<module>" and file != "<string>"
        if imported or _HUB in file or file == f"{_RUNNER}kernel.py":
            return True
        frame = frame.f_back
    return False


def without_us(error: BaseException) -> TracebackType | None:
    """An error's traceback as it would be under plain Python."""
    entries, entry = [], error.__traceback__
    while entry:
        if not entry.tb_frame.f_code.co_filename.startswith(_RUNNER):
            entries.append(entry)
        entry = entry.tb_next
    for earlier in reversed(entries):
        earlier.tb_next, entry = entry, earlier
    return entry
