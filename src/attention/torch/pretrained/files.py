"""A model's files, from a folder or from the hub. Libraries are imported only when needed."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from torch import Tensor

from attention._messages import translator
from attention._terminal import remark
from attention.errors import (
    DamagedFileError,
    DownloadError,
    MissingFileError,
    ModelNotFoundError,
    PickledWeightsError,
)

tr = translator("tools")

WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"
PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json")


class ModelFiles:
    """Finds a model's files by name. A folder wins over a hub model of the same name."""

    def __init__(self, name_or_folder: str | os.PathLike[str]) -> None:
        self.name = os.fspath(name_or_folder)
        path = Path(self.name).expanduser()
        self.folder = path if path.is_dir() else None
        self.downloaded = False  # Whether the weights had to be fetched.
        if self.folder is None and path.exists():
            raise ModelNotFoundError(self.name)

    def find(self, file: str) -> Path | None:
        if self.folder is None:
            return _download(self.name, file)
        return self.folder / file if (self.folder / file).is_file() else None

    def require(self, file: str) -> Path:
        if (path := self.find(file)) is None:
            raise MissingFileError(self.name, file)
        return path

    def read_json(self, file: str) -> dict[str, Any]:
        path = self.require(file)
        try:
            data = json.loads(path.read_bytes())
        except json.JSONDecodeError as error:
            raise DamagedFileError(str(path), str(error), "json", str(error.lineno)) from None
        except UnicodeDecodeError as error:
            raise DamagedFileError(str(path), str(error), "encoding") from None
        except OSError as error:
            raise DamagedFileError(str(path), str(error)) from None
        if not isinstance(data, dict):
            raise DamagedFileError(str(path), "it does not hold a JSON object", "json", "1")
        return data

    def fetch_optional(self, files: Sequence[str]) -> None:
        """Download those that the model has. A model that is on the disk needs no network.

        A mirror's "no such file" is not remembered, so the last file stands for all of them.
        """
        if self.folder is None and (self.downloaded or _cached(self.name, files[-1]) is None):
            with suppress(DownloadError):
                for file in files:
                    self.find(file)

    def read_tensors(self) -> tuple[dict[str, Tensor], Path]:
        """Return the tensors, and the file to name if they do not fit."""
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        tensors, paths = {}, self._weight_files()
        for path in paths:
            try:
                tensors.update(load_file(path))
            except (OSError, SafetensorError) as error:
                reason = f"{error}. It may be cut short, or be a Git LFS pointer"
                raise DamagedFileError(str(path), reason) from None
        return tensors, paths[0] if len(paths) == 1 else self.require(INDEX)

    def _weight_files(self) -> list[Path]:
        sharded = self.folder is None and isinstance(_cached(self.name, INDEX), str)
        if not sharded and self._announce([WEIGHTS]):
            return [self.require(WEIGHTS)]
        if self.find(INDEX):  # A large model is cut into shards, which the index lists.
            shards = self.read_json(INDEX).get("weight_map")
            if not (shards and isinstance(shards, dict) and all(map(_is_name, shards.values()))):
                reason = "weight_map must name files in the model's folder"
                raise DamagedFileError(INDEX, reason, "value", "weight_map")
            self._announce(names := sorted(set(shards.values())))
            return [self.require(shard) for shard in names]
        if any(self._bytes_to_fetch(file) is not None for file in PICKLES):
            raise PickledWeightsError(self.name)
        raise MissingFileError(self.name, WEIGHTS)

    def _announce(self, files: list[str]) -> bool:
        """Say how much is about to be downloaded, if anything. Return whether all files exist."""
        sizes = [self._bytes_to_fetch(file) for file in files]
        if None in sizes:
            return False
        if total := sum(filter(None, sizes)):
            from huggingface_hub.constants import HF_HUB_CACHE

            self.downloaded = True
            message = tr("Downloading {name} once: {size} MB, into {folder}. Ctrl-C cancels.")
            size = max(1, round(total / 1e6))
            remark(message.format(name=self.name, size=size, folder=HF_HUB_CACHE))
        return True

    def _bytes_to_fetch(self, file: str) -> int | None:
        """0 for a file that is on the disk, and None if the model has no such file."""
        if self.folder is not None or _cached(self.name, file) is not None:
            return 0 if self.find(file) else None
        found = _ask_hub(self.name, file, dry_run=True)
        return found and (found.file_size if found.will_download else 0)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and Path(name).name == name


def _download(name: str, file: str) -> Path | None:
    """Return a file of a hub model, or None if the model has no such file."""
    # Asking the cache first saves a request per file, and works with no network.
    found = _cached(name, file) or _ask_hub(name, file, dry_run=False)
    return Path(found) if isinstance(found, str) else None


def _cached(name: str, file: str) -> object:
    """A path, None if the hub was never asked, or else a record that there is no such file."""
    from huggingface_hub import errors, try_to_load_from_cache

    try:
        return try_to_load_from_cache(name, file)
    except errors.HFValidationError:
        raise ModelNotFoundError(name) from None
    except OSError as error:
        raise DownloadError(name, str(error)) from error


def _ask_hub(name: str, file: str, *, dry_run: bool) -> Any:
    from huggingface_hub import errors, hf_hub_download

    try:
        return hf_hub_download(name, file, dry_run=dry_run)
    except errors.RemoteEntryNotFoundError:
        return None
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise ModelNotFoundError(name) from None
    except Exception as error:  # The HTTP client, Xet and the disk share no narrower class.
        cause = error.__cause__ or error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status == 404 and file != "config.json":  # A mirror says no more than that.
            return None
        reason = str(cause).strip().partition("\n")[0] or type(cause).__name__
        raise DownloadError(name, reason) from error
