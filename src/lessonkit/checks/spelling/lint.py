"""Apply the spelling rules to a page, and to the catalogues of the scripts that it shows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lessonkit.checks.scripts import scripts_of
from lessonkit.checks.spelling import rules as spelling
from lessonkit.core.examples import catalogue_of, script_path
from lessonkit.core.files import UnreadableFile, read_text
from lessonkit.core.model import Page, Problem
from lessonkit.core.settings import Settings
from lessonkit.pages.markup import hide, hide_all_but, only_prose
from lessonkit.pages.prose import located, markdown_of, without_fences

_TRANSLATION = re.compile(r'(^msgstr\s+".*"(?:[ \t]*\n[ \t]*".*")*)', re.MULTILINE)
_NOT_WORDS = re.compile(r'^msgstr|\\.|"|\{[^{}\n]*\}|\$[^$\n]*\$|`[^`\n]*`', re.MULTILINE)
_COMMENT = re.compile(r"(?:^|(?<=\s))(# .*)", re.MULTILINE)


@dataclass(frozen=True)
class Misspelt:
    """The text of a page or a catalogue, and the slips in it, from its start to its end."""

    path: Path
    text: str
    slips: list[spelling.Slip]

    def problems(self) -> Iterator[Problem]:
        faults = ((slip.end, spelling.describe(slip, self.text)) for slip in self.slips)
        return located(self.path, self.text, faults)

    def mended(self) -> str:
        text = self.text
        for slip in reversed(self.slips):
            if slip.fix is not None:
                text = text[: slip.start] + slip.fix + text[slip.end :]
        return text


def slips(pages: Iterable[Page], settings: Settings) -> Iterator[Misspelt]:
    """Each page and each of its catalogues, with its slips."""
    for page in pages:
        yield _page_slips(page)
        yield from _catalogue_slips(page, settings)


def _page_slips(page: Page) -> Misspelt:
    """The slips in a page's prose, alt texts and captions, and in its inline programs' comments."""
    text, language = markdown_of(page), str(page.language)
    found = spelling.slips(only_prose(without_fences(page)), spelling.PROSE.get(language, []))
    inline = {
        line
        for block in page.blocks
        if not spelling.sets_utf8(block.code.body)
        for line in range(block.line, block.code.end_line - 1)
    }
    code = "\n".join(
        hide_all_but(_COMMENT, line) if index in inline else hide(line)
        for index, line in enumerate(text.split("\n"))
    )
    found += spelling.slips(code, spelling.CODE.get(language, []))
    return Misspelt(page.path, text, sorted(found, key=lambda slip: slip.end))


def _catalogue_slips(page: Page, settings: Settings) -> Iterator[Misspelt]:
    """The slips in the translations of the page's scripts and drawings."""
    language = str(page.language)
    for script in scripts_of(page):
        path = catalogue_of(script, language, settings)
        text = _text_if_readable(path)
        if spelling.sets_utf8(_text_if_readable(script_path(script, settings))):
            rules = spelling.ABOUT_TEXT
        else:
            rules = spelling.DRAWING if script.startswith("figures/") else spelling.CODE
        words = _NOT_WORDS.sub(lambda match: hide(match[0]), hide_all_but(_TRANSLATION, text))
        found = spelling.slips(words, rules.get(language, []))
        yield Misspelt(path, text, sorted(found, key=lambda slip: slip.end))


def unprintable(page: Page, settings: Settings) -> Iterator[Problem]:
    """The outputs that would crash their program on a reader's Windows, once redirected."""
    encoding = spelling.CONSOLE.get(str(page.language), "utf-8")
    for block in page.blocks:
        try:
            block.published.encode(encoding)
        except UnicodeEncodeError as error:
            name = block.example
            script = _text_if_readable(script_path(name, settings)) if name else ""
            if block.output and not spelling.sets_utf8(script + block.code.body):
                character = block.published[error.start]
                yield Problem(
                    page.path,
                    block.output.line + 1 + block.published.count("\n", 0, error.start),
                    f"{character} (U+{ord(character):04X}) cannot be printed on every reader's "
                    f"Windows: keep to {encoding.upper()}, or let the program call "
                    'sys.stdout.reconfigure(encoding="utf-8")',
                )


def _text_if_readable(path: Path) -> str:
    """A missing or unreadable file is reported when its script is localised."""
    try:
        return read_text(path)
    except UnreadableFile:
        return ""
