"""The names in a checkpoint's folder, and whether a run may write there or go on from it."""

import json
import re
import shutil
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from attention._files import PARTIAL
from attention._messages import translator
from attention.errors import UserError

tr = translator("tools")

INDEX = "attention.json"
TUNING = "tuning.safetensors"
"""What `attention tune` keeps in place of the index."""

# What a save writes before the index, and so what one that was killed may leave.
_LEFTOVER = re.compile(
    rf"(model|training)-[0-9a-f]{{12}}\.safetensors|attention\.partial|{PARTIAL.pattern}"
)
# What a file manager or git may leave in a folder that looks empty.
_LITTER = re.compile(r"\..*|Thumbs\.db|desktop\.ini")


def tensor_file(kind: str, digest: str) -> str:
    return f"{kind}-{digest[:12]}.safetensors"


def holds_checkpoint(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def remove_leftovers(folder: Path, keep: Container[str]) -> None:
    for path in list(folder.iterdir()):
        if _LEFTOVER.fullmatch(path.name) and path.name not in keep:
            path.unlink()


def remove_partial(folder: Path) -> None:
    """Remove what killed writes have left: files, and the folders of `save_pretrained`."""
    for path in list(folder.glob(".*")):
        if PARTIAL.fullmatch(path.name):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def check_folder(folder: Path, *, resume: bool, overwrite: bool, index: str = INDEX) -> None:
    """Refuse a folder in which this run would lose, or mix with, something of the reader's."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(tr("{path} is a file, and --out needs a folder.").format(path=nearest))
    if (folder / index).is_file():
        if resume or overwrite or (index == INDEX and _is_untrained(folder)):
            return
        message = tr(
            "{folder} already holds a model. Add --resume to go on training it or --overwrite "
            "to replace it, or choose another folder."
        )
    elif resume:
        message = tr("{folder} holds no checkpoint to resume. Start without --resume.")
    elif any(_is_the_readers(path.name) for path in folder.glob("*")):
        message = tr("{folder} holds other files. Choose a new or an empty folder.")
    else:
        return
    raise UserError(message.format(folder=folder))


def check_version(folder: Path, version: int, known: int) -> None:
    if version > known:
        message = tr(
            "The model in {folder} has format version {version}, and this program reads up to "
            "version {known}. Install a newer diqqat."
        )
        raise UserError(message.format(folder=folder, version=version, known=known))


def check_resuming(asked: Mapping[str, Any], kept: Mapping[str, Any], step: int) -> None:
    """A run goes on with the options that it began with, but may be given more steps."""
    for name, value in kept.items():
        if name != "steps" and asked.get(name) not in (None, value):
            message = tr("This run began with {option} {value}, and --resume cannot change that.")
            raise UserError(message.format(option="--" + name.replace("_", "-"), value=value))
    if (asked.get("steps") or step) < step:
        message = tr("--steps counts from the start, and this run has already made {step} steps.")
        raise UserError(message.format(step=step))


def _is_untrained(folder: Path) -> bool:
    """Whether the run ended before its second save, so that starting anew loses nothing."""
    try:
        return bool(json.loads((folder / INDEX).read_bytes())["progress"]["step"] == 0)
    except (KeyError, TypeError, ValueError):
        return False


def _is_the_readers(name: str) -> bool:
    return not (_LITTER.fullmatch(name) or _LEFTOVER.fullmatch(name))
