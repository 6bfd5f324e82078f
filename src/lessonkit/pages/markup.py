"""Tell the prose of a piece of Markdown from its code, formulas and markup.

What is not prose is overwritten character for character, so that a place in the result is the
same place in the source.
"""

import re
from collections.abc import Iterator

HIDDEN = "\ufffc"
"""Stands for each character that is not prose."""

_WITHIN_PARAGRAPH = r"(?:(?!\n[ \t>]*\n).)"
_NOT_PROSE = re.compile(
    "|".join(
        [
            r"<!--(?:(?!<!--).)*?-->",
            r"<(?P<tag>code|pre|kbd|script|style|svg)\b(?:(?!<(?P=tag)\b).)*?</(?P=tag)>",
            r"\\[\\`$]",
            # A backtick inside an Uzbek word, as in o`q, is a mistyped apostrophe.
            rf"(?<!`)(?!(?<=[oOgG])`[a-z])(?P<ticks>`+)(?!`){_WITHIN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)",
            r"\$\$(?P<display>.+?)\$\$",
            r"\$(?!\s)(?P<inline>(?:\\.|[^\\$\n]|\n(?!\s*\n))+?)(?<!\s)\$",
            r"(?<=\])(?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\]\n]*\])",  # a link's target
            r"^[ \t]*\[[^\]^\n]+\]:[^\n]*",  # a link's definition
            r"^:::[^\n]*(?:\n[ \t]+[^\n]*)*",  # a directive of mkdocstrings
            r"\{:? *[#.][^}\n]*\}",  # an attribute list
            r"</?[a-zA-Z][^<>\n]*>",
            r"https?://[!-~]+",
            r"&#?\w+;",
        ]
    ),
    re.DOTALL | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_TITLED = re.compile(r'^([ \t>]*(?:!!!|\?\?\?\+?|===)[ \w-]*")(.*)"(?=[ \t]*$)', re.MULTILINE)


def hide(text: str) -> str:
    """As many characters as `text`, on the same lines, and none of them prose."""
    return "\n".join(HIDDEN * len(line) for line in text.split("\n"))


def hide_all_but(pattern: re.Pattern[str], text: str) -> str:
    """Keep what the pattern's one group matches."""
    parts = pattern.split(text)
    parts[::2] = map(hide, parts[::2])
    return "".join(parts)


def only_prose(markdown: str) -> str:
    """`markdown`, which holds no fenced block, with everything but its prose hidden."""
    text = _FRONT_MATTER.sub(lambda match: hide(match[0]), markdown)
    text = _NOT_PROSE.sub(lambda match: hide(match[0]), text)
    return _TITLED.sub(lambda match: hide(match[1]) + match[2] + HIDDEN, text)


def formulas(markdown: str) -> Iterator[tuple[int, str, bool]]:
    """Each formula's offset and TeX, and whether it is displayed on lines of its own."""
    for match in _NOT_PROSE.finditer(markdown):
        if tex := match["display"] or match["inline"]:
            yield match.start(), tex, match["display"] is not None
