"""What `--resume` needs, in one file. `docs/contributing/tools.md` describes the format.

The file is replaced whole or not at all, and a checksum covers its facts and its tensors.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from attention._files import replace_file
from attention._messages import translator
from attention.checkpoints.folder import TUNING, check_version
from attention.errors import UserError
from attention.tuning.recipe import Recipe

tr = translator("tools")

FORMAT_VERSION = 1


@dataclass(frozen=True)
class State:
    model: str
    """The name or the folder that the run was given. Only its checksum identifies it."""
    model_sha256: str
    data_sha256: str
    recipe: Recipe
    step: int
    loss_before: float
    tensors: dict[str, Tensor]
    """LoRA's matrices and the optimiser's moments."""


def save_state(folder: Path, state: State) -> None:
    facts = asdict(replace(state, tensors={}))
    del facts["tensors"]
    text = json.dumps(facts)
    metadata = {"format_version": str(FORMAT_VERSION), "run": text}
    metadata["sha256"] = checksum(state.tensors, text)
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(folder / TUNING, safetensors.torch.save(state.tensors, metadata))


def load_state(folder: Path) -> State:
    path = folder / TUNING
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
        check_version(folder, int(metadata["format_version"]), FORMAT_VERSION)
        tensors = safetensors.torch.load(path.read_bytes())  # Windows cannot replace a mapped file.
        if checksum(tensors, metadata["run"]) != metadata["sha256"]:
            raise ValueError
        facts = json.loads(metadata["run"])
        return State(**facts | {"recipe": Recipe(**facts["recipe"]), "tensors": tensors})
    except (KeyError, TypeError, ValueError, SafetensorError):
        message = tr("{path} is damaged. Copy it again, or start anew with --overwrite.")
        raise UserError(message.format(path=path)) from None


def checksum(tensors: Mapping[str, Tensor], text: str = "") -> str:
    digest = hashlib.sha256(text.encode())
    for name in sorted(tensors):
        digest.update(f"{name}{list(tensors[name].shape)}".encode())
        digest.update(tensors[name].detach().contiguous().numpy().data)
    return digest.hexdigest()
