"""From the reader's file to token ids, a chunk at a time, so that 200 MB fit in a laptop."""

import hashlib
import io
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from attention._files import read_limited
from attention._messages import translator
from attention.checkpoints.characters import CharacterTokenizer, code_points, normalise
from attention.errors import UserError

tr = translator("tools")

Ids = NDArray[np.unsignedinteger]

MAX_BYTES = 200_000_000
MIN_CHARACTERS = 1_000
MAX_VOCABULARY = 8_000
MAX_HELD_OUT_BLOCKS = 128
CHUNK = 1 << 20

# "surrogateescape" turns a byte that is not UTF-8 into one of this range. NUL is a sign of UTF-16.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_TRAILING_SPACES = re.compile(r"[ \t](?<![ \t].)[ \t]*+\n")  # The look-behind keeps it linear.


@dataclass(frozen=True)
class Corpus:
    tokenizer: CharacterTokenizer
    ids: Ids
    digest: str
    """Of the normalised text, so saving the file again with other line ends does not change it."""


def read_corpus(path: Path) -> Corpus:
    too_large = tr("{path} is larger than the limit of {limit} MB. Train on a part of it.")
    data = read_limited(path, MAX_BYTES, too_large.format(path=path, limit=MAX_BYTES // 1_000_000))
    counts, digest = np.zeros(sys.maxunicode + 1, dtype=np.int64), hashlib.sha256()
    for chunk in _chunks(data, path):
        found = np.bincount(code_points(chunk))
        counts[: len(found)] += found
        digest.update(chunk.encode("utf-8"))

    seen = np.flatnonzero(counts)
    commonest = seen[np.argsort(-counts[seen], kind="stable")[:MAX_VOCABULARY]]
    characters = "".join(map(chr, sorted(commonest)))
    if not characters.strip():
        raise UserError(tr("{path} is empty: it has no text to learn from.").format(path=path))
    if counts.sum() < MIN_CHARACTERS:
        message = tr("{path} is too short: it has {count} characters, and training needs {least}.")
        raise UserError(message.format(path=path, count=counts.sum(), least=MIN_CHARACTERS))

    tokenizer = CharacterTokenizer(characters)
    parts = [tokenizer.look_up(chunk) for chunk in _chunks(data, path)]
    del data
    return Corpus(tokenizer, np.concatenate(parts), digest.hexdigest())


def hold_out(ids: Ids, window: int) -> tuple[Ids, Ids]:
    """Split into a text to train on, `(n,)`, and evenly spread windows, `(count, window)`.

    Every tenth block is held out, or fewer of a long text. Lines would not do as blocks, since a
    file may be one line. A short text has short blocks, so that there are still several.
    """
    block = window * int(np.clip(len(ids) // (200 * window), 1, 4))
    stride = max(10 * block, len(ids) // MAX_HELD_OUT_BLOCKS)
    ends = np.arange(stride, len(ids) + 1, stride)
    parts = np.split(ids, np.stack([ends - block, ends], axis=1).ravel())
    return np.concatenate(parts[::2]), np.concatenate(parts[1::2]).reshape(-1, window)


def require_text(text: str, path: Path, line: int) -> None:
    """Refuse a piece of a file, which starts at this line, if it was not UTF-8."""
    if bad := _NOT_TEXT.search(text):
        message = tr(
            "{path} is not UTF-8 text (line {line}). It may be UTF-16, GBK or Windows-1251, "
            "or a Word or PDF document. Save it as plain text with the encoding UTF-8."
        )
        raise UserError(message.format(path=path, line=line + text.count("\n", 0, bad.end())))


def _chunks(data: bytes, path: Path) -> Iterator[str]:
    """The normalised text. No line ends with a space, and the last ends with one line break."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="surrogateescape")
    line, blank = 1, ""
    while chunk := text.read(CHUNK):
        require_text(chunk, path, line)
        line += chunk.count("\n")
        if body := chunk.rstrip():
            yield _TRAILING_SPACES.sub("\n", normalise(blank + body))
            blank = ""
        blank += chunk[len(body) :]  # White space waits to see what follows it.
    yield "\n"
