"""The exact program that each block shows, in its page's language."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from lessonkit.core.examples import ScriptError, catalogue_of, find_script
from lessonkit.core.files import UnreadableFile, read_text, shown
from lessonkit.core.model import Block, CannotCheck, Page, Problem, Program, Task
from lessonkit.core.settings import Settings
from lessonkit.core.store import code_digest
from lessonkit.translate.installs import with_install_comment
from lessonkit.translate.parts import Listing, MarkerError, Span, find_markers, read_listing
from lessonkit.translate.sessions import session_task, sessions

INLINE_NAME = "inline_program.py"
_INVISIBLE = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")


def script_source(example: str, language: str | None, settings: Settings) -> str:
    """The text of a script in a language: the bytes that are shown, downloaded and run."""
    return script_listing(example, language, settings).text


def script_listing(example: str, language: str | None, settings: Settings) -> Listing:
    """That text, with the places of its parts and folds."""

    def make() -> list[Any]:
        listing = with_install_comment(_translated(example, language, settings), language, settings)
        spans = (listing.parts, listing.folds)
        return [listing.text, *([[s.name, s.lines.start, s.lines.stop] for s in e] for e in spans)]

    # Tokenising and parsing every script would be half the time of a run that is all cached.
    files = [find_script(example, settings), catalogue_of(example, language, settings)]
    installs = repr((settings.installs, settings.install_comment))
    inputs = [files, example, language, installs, code_digest("translate")]
    text, *spans = settings.store.get("listings", inputs, make)
    return Listing(text, *(tuple(Span(n, range(a, b)) for n, a, b in each) for each in spans))


def block_listing(block: Block, language: str | None, settings: Settings) -> Listing:
    """The program of a block, be it a script or written in the page."""
    if block.example:
        return script_listing(block.example, language, settings)
    inline = Listing(block.code.body)
    return inline if block.skip else with_install_comment(inline, language, settings)


def _translated(example: str, language: str | None, settings: Settings) -> Listing:
    script = find_script(example, settings)
    try:
        source = read_text(script)
    except UnreadableFile as error:
        raise ScriptError(str(error)) from None
    if found := _pasted_character(source):
        raise ScriptError(f"{shown(script)}:{found[0]}: {found[1]}")
    try:
        listing = read_listing(source)
    except MarkerError as error:
        raise ScriptError(f"{shown(script)}:{error.line}: {error}") from None
    if language is None and "gettext" not in source:
        return listing
    from lessonkit.translate.localise import localise_script  # slow: LibCST

    try:
        return read_listing(localise_script(script, settings.examples, language))
    except CannotCheck as error:
        raise ScriptError(str(error)) from None
    except MarkerError as error:
        raise ScriptError(f"{shown(script)}: once translated, {error}") from None


def script_program(example: str, language: str | None, settings: Settings) -> Program:
    """A script of the examples folder, ready for the runner."""
    source = script_source(example, language, settings)
    label = f"{example} ({language})" if language else example
    return Program(PurePosixPath(example).name, (source,), label)


def plan(
    page: Page, blocks: Iterable[Block], settings: Settings
) -> tuple[list[Task], list[Problem]]:
    """What must run to check some blocks of a page, and why the others cannot."""
    tasks, problems, wanted = [], [], {block.line for block in blocks}
    for session in sessions(page.blocks, settings):
        members = []
        for block in session if any(block.line in wanted for block in session) else ():
            program = _program(page, block, settings)
            if not isinstance(program, Program):
                problems += program
            elif not block.skip and block.needs not in settings.without:
                members.append((block, program))
        if members:
            tasks.append(session_task(page, members, settings))
    return tasks, list(dict.fromkeys(problems))


def _program(page: Page, block: Block, settings: Settings) -> Program | list[Problem]:
    if block.example:
        try:
            program = script_program(block.example, page.language, settings)
        except ScriptError as error:
            return [error.at(page, block.line)]
        return list(misplaced_parts(page, block, settings)) or program
    script = block.code.body if block.script is None else block.script
    if found := _pasted_character(script) or _inline_fold(block):
        return [Problem(page.path, block.code.origin(found[0] - 1).at, found[1])]
    source = block_listing(block, page.language, settings).text
    return Program(INLINE_NAME, (source,), f"{shown(page.path)}:{block.line}")


def misplaced_parts(page: Page, block: Block, settings: Settings) -> Iterator[Problem]:
    """A script that is not shown whole has each of its parts shown once, in order."""
    if not block.example or "part" not in block.code.options:
        return
    names = [part.name for part in script_listing(block.example, page.language, settings).parts]
    seen: dict[str, int] = {}
    for fence in block.fences:
        name = fence.options["part"]
        if name not in names:
            has = f"it has {', '.join(names)}" if names else "it has no `# part: NAME` line"
            yield Problem(page.path, fence.line, f"{block.example} has no part `{name}`: {has}")
        elif name in seen:
            message = f"the part `{name}` of {block.example} is already shown at line {seen[name]}"
            yield Problem(page.path, fence.line, message)
        else:
            if later := [other for other in seen if names.index(other) > names.index(name)]:
                message = f"in {block.example} the part `{name}` comes before `{later[0]}`"
                yield Problem(page.path, fence.line, f"{message} (line {seen[later[0]]})")
            seen[name] = fence.line
    for name in names:
        if name not in seen:
            message = f"the part `{name}` of {block.example} is never shown"
            yield Problem(page.path, block.line, message)


def _inline_fold(block: Block) -> tuple[int, str] | None:
    for line, marker in find_markers(block.code.body):
        if not block.skip and marker["part"] is None and marker["fold"] is None:
            return line, 'only a script has folds: move this program to a file, with example="…"'
    return None


def _pasted_character(source: str) -> tuple[int, str] | None:
    """The line of an invisible character that Python refuses. Strings and comments may hold one."""
    if not _INVISIBLE.search(source):
        return None
    try:
        compile(source, "<program>", "exec", dont_inherit=True)
    except SyntaxError as error:
        if match := re.search(r"non-printable character (U\+([0-9A-F]+))", error.msg):
            name = f"{match[1]} {unicodedata.name(chr(int(match[2], 16)), '')}".rstrip()
            return error.lineno or 1, f"the code holds {name}, which Python refuses: retype it"
    return None
