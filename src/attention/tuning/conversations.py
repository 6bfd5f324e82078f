"""The reader's file of conversations, one on each line. Every line is checked before any work."""

import hashlib
import io
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attention._files import read_limited
from attention._messages import translator
from attention.errors import UserError
from attention.training.corpus import require_text

tr = translator("tools")

MAX_BYTES = 100_000_000
MAX_CONVERSATIONS = 100_000
MOST_LISTED = 10
ROLES = ("system", "user", "assistant")
EXAMPLE = (
    '{"messages": [{"role": "user", "content": "2+2?"}, {"role": "assistant", "content": "4"}]}'
)


Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Conversations:
    path: Path
    lines: dict[int, Messages]
    """By the number of the line, as an editor counts."""
    digest: str
    """Of the messages alone, so saving the file again in another way does not change it."""


class BadLineError(Exception):
    """What is wrong with one line."""


def read_conversations(path: Path) -> Conversations:
    too_large = tr("{path} is past the limit of {size} MB or {count} conversations. Use a part.")
    too_large = too_large.format(path=path, size=MAX_BYTES // 1_000_000, count=MAX_CONVERSATIONS)
    data = io.BytesIO(read_limited(path, MAX_BYTES, too_large))
    filled = {}
    for number, line in enumerate(io.TextIOWrapper(data, "utf-8-sig", "surrogateescape"), 1):
        require_text(line, path, number)
        if line.strip():
            filled[number] = line.rstrip()
        if len(filled) > MAX_CONVERSATIONS:
            raise UserError(too_large)

    lines, faults = {}, {}
    for number, line in filled.items():
        try:
            lines[number] = _messages(line)
        except BadLineError as error:
            faults[number] = str(error)
    if faults:
        advice = tr("Each line must hold one conversation, like this:")
        raise UserError(f"{list_faults(path, faults)}\n{advice}\n  {EXAMPLE}")
    if len(set(map(repr, lines.values()))) < 2:
        message = tr("{path} needs at least 2 different conversations: some are held out.")
        raise UserError(message.format(path=path))
    return Conversations(
        path, lines, hashlib.sha256(json.dumps([*lines.values()]).encode()).hexdigest()
    )


def list_faults(path: Path, faults: dict[int, str]) -> str:
    heading = tr("Nothing was trained. Lines of {path} that cannot be used: {count}.")
    row = "  " + tr("line {line}: {fault}")
    rows = [row.format(line=line, fault=faults[line]) for line in [*faults][:MOST_LISTED]]
    return "\n".join(
        [heading.format(path=path, count=len(faults)), *[*rows, "  ..."][: len(faults)]]
    )


def _messages(line: str) -> Messages:
    try:
        record = json.loads(line, object_pairs_hook=_each_key_once)
    except (ValueError, RecursionError) as error:
        message = tr("it is not valid JSON, from column {column} on")
        raise BadLineError(message.format(column=getattr(error, "colno", 1))) from None
    given = record.get("messages") if isinstance(record, dict) else None
    if not isinstance(given, list):
        raise BadLineError(tr('it has no list called "messages"'))
    if record.get("tools"):
        raise BadLineError(tr("{key!r} is not supported").format(key="tools"))
    messages = [_message(each, number) for number, each in enumerate(given, 1)]
    roles = [message["role"] for message in messages]
    if "assistant" not in roles:
        raise BadLineError(tr("it has no reply to learn: no message has the role 'assistant'"))
    if "user" not in roles[: roles.index("assistant")]:
        raise BadLineError(tr("no message with the role 'user' comes before the first reply"))
    return messages


def _message(given: object, number: int) -> dict[str, str]:
    fields = given if isinstance(given, dict) else {}
    role, content = fields.get("role"), fields.get("content")
    # Each of these would change what is learned, so none may be dropped in silence.
    for key in ("tool_calls", "function_call", "reasoning_content", "thinking"):
        if fields.get(key):
            raise BadLineError(tr("{key!r} is not supported").format(key=key))
    if fields.get("weight", 1) != 1:
        raise BadLineError(tr("{key!r} is not supported").format(key="weight"))
    if role not in ROLES:
        fault = tr('the "role" of message {number} must be system, user or assistant')
    elif not isinstance(content, str):
        fault = tr('the "content" of message {number} must be a text in quotes')
    elif role != "system" and not content.strip():
        fault = tr("message {number} is empty")
    elif re.search("[\ud800-\udfff]", content):
        fault = tr("message {number} has half of a character, written as \\ud...")
    else:
        return {"role": role, "content": content}
    raise BadLineError(fault.format(number=number))


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two messages that lack the braces between them are valid JSON, and one would be lost."""
    if len(found := dict(pairs)) < len(pairs):
        raise BadLineError(tr("one pair of braces has the same key twice"))
    return found
