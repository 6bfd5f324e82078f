"""What a program's reader must install, and the comment that tells them in the program itself."""

import ast
import functools
import re
from dataclasses import replace

from lessonkit.core.settings import Install, Settings
from lessonkit.pages.prompts import parsed
from lessonkit.translate.parts import Listing, Span

_HAS_CELLS = re.compile(r"^# ?%%", re.MULTILINE)


@functools.cache
def imports_of(source: str) -> tuple[str, ...]:
    """Each module that a program imports, in full: `from a import b` gives `a` and `a.b`."""
    nodes = list(ast.walk(parsed(source) or ast.Pass()))  # A skipped fragment has none.
    found = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module:
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return tuple(sorted(found))


def installs_for(source: str, settings: Settings) -> list[Install]:
    """Those of the project's `installs` that a program imports."""
    mentioned = [  # parsing every script would slow a cached run
        install
        for install in settings.installs
        if any(module.partition(".")[0] in source for module in install.imports)
    ]
    return [install for install in mentioned if any(map(install.provides, imports_of(source)))]


def install_comment(source: str, language: str | None, settings: Settings) -> str:
    """The line that names them, or "". A notebook's script has none: its cells are as written."""
    template = settings.install_comment.get(language or "")
    if not template or _HAS_CELLS.search(source):
        return ""
    names = ", ".join(install.name_in(language) for install in installs_for(source, settings))
    return f"# {template.replace('{names}', names)}\n" if names else ""


def with_install_comment(listing: Listing, language: str | None, settings: Settings) -> Listing:
    """The program with that line at its top, below a `#!` line."""
    if not (comment := install_comment(listing.text, language, settings)):
        return listing
    lines = listing.lines
    lines.insert(listing.text.startswith("#!"), comment)

    def moved(span: Span) -> Span:
        return replace(span, lines=range(span.lines.start + 1, span.lines.stop + 1))

    parts = [*map(moved, listing.parts)]
    parts[:1] = (replace(first, lines=range(first.lines.stop)) for first in parts[:1])
    return Listing("".join(lines), tuple(parts), tuple(map(moved, listing.folds)))
