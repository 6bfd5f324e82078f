"""A trained model's folder. `docs/contributing/tools.md` describes the format.

`attention.json` names the tensor files by their checksums, and is replaced last. So a save that
is cut short at any point leaves the previous checkpoint whole, and damage is always noticed.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError

from attention._files import replace_file
from attention._messages import translator
from attention.checkpoints.characters import CharacterTokenizer
from attention.checkpoints.folder import INDEX, check_version, remove_leftovers, tensor_file
from attention.errors import UserError
from attention.torch.config import GPTConfig
from attention.torch.gpt import GPT
from attention.torch.trained.contents import Checkpoint, Progress, Recipe, Tensors

tr = translator("tools")

FORMAT_VERSION = 1
# Fields of GPTConfig that this version of the format lacks. `attention train` never sets them.
NOT_STORED = ("head_size", "attention_bias", "qk_norm", "rope_scaling")


def save_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {"model": checkpoint.model, "training": checkpoint.training}
    saved = {kind: safetensors.torch.save(found) for kind, found in tensors.items()}
    digests = {kind: hashlib.sha256(data).hexdigest() for kind, data in saved.items()}
    index = {
        "format_version": FORMAT_VERSION,
        "sha256": digests,
        "config": _stored_config(checkpoint.config),
        "characters": checkpoint.characters,
        "text_sha256": checkpoint.text_sha256,
        "recipe": asdict(checkpoint.recipe),
        "progress": asdict(checkpoint.progress),
    }
    files = {tensor_file(kind, digests[kind]): data for kind, data in saved.items()}
    files[INDEX] = (json.dumps(index, ensure_ascii=False, indent=2) + "\n").encode()
    before = {path.name for path in folder.iterdir()}
    try:
        for name, data in files.items():
            replace_file(folder / name, data, like=folder / INDEX)
    except UserError:
        remove_leftovers(folder, keep=before)  # The disk may be full.
        raise
    remove_leftovers(folder, keep=files)


def load_checkpoint(folder: Path, *, resuming: bool = False) -> Checkpoint:
    with _reading(folder / INDEX):
        index = json.loads((folder / INDEX).read_bytes())
        check_version(folder, _typed(index["format_version"], int), FORMAT_VERSION)
        checkpoint = Checkpoint(
            GPTConfig(**index["config"]),
            _typed(index["characters"], str),
            _typed(index["text_sha256"], str),
            _record(Recipe, index["recipe"]),
            _record(Progress, index["progress"]),
            _read_tensors(folder, "model", index["sha256"]["model"]),
            _read_tensors(folder, "training", index["sha256"]["training"]) if resuming else {},
        )
        if CharacterTokenizer(checkpoint.characters).vocab_size != checkpoint.config.vocab_size:
            raise ValueError("characters, vocab_size")
        GPT.from_state_dict(checkpoint.config, checkpoint.model)  # The shapes must fit.
    return checkpoint


def _stored_config(config: GPTConfig) -> dict[str, Any]:
    fields = asdict(config)
    for name in NOT_STORED:
        if fields.pop(name):
            raise ValueError(f"a checkpoint of format {FORMAT_VERSION} cannot hold {name}")
    return fields


def _read_tensors(folder: Path, kind: str, digest: str) -> Tensors:
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise ValueError(f"sha256.{kind}")
    path = folder / tensor_file(kind, digest)
    if not path.is_file():
        raise UserError(tr("The checkpoint is incomplete: {path} is missing.").format(path=path))
    with _reading(path):
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() != digest:
            raise ValueError(tr("the checksum does not match"))
        return safetensors.torch.load(data)


def _record(kind: Any, fields: dict[str, Any]) -> Any:
    """A dataclass of numbers, none of which is negative."""
    for name, expected in kind.__annotations__.items():
        if not _typed(fields[name], expected | int) >= 0:
            raise ValueError(name)
    return kind(**fields)


def _typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(repr(value))
    return value


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        message = tr("{path} is damaged ({reason}). Copy the model's folder again, or train anew.")
        reason = " ".join(str(error).split())[:160]
        raise UserError(message.format(path=path, reason=reason)) from None
