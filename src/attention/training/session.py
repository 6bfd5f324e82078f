"""One run of `attention train`: start or resume, train and save, then report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import torch

from attention._messages import translator
from attention._signals import deferred_interrupts
from attention.checkpoints.folder import check_resuming
from attention.errors import UserError
from attention.torch import GPTConfig
from attention.torch.trained.storage import load_checkpoint, save_checkpoint
from attention.training import report
from attention.training.bigram import bigram_loss
from attention.training.corpus import Corpus
from attention.training.recipe import WIDTH, default_config, default_recipe
from attention.training.trainer import Trainer, choose_device

tr = translator("tools")


@dataclass(frozen=True)
class Request:
    """The command's options. None is the default, or on resuming what the checkpoint says."""

    out: Path
    steps: int | None
    seed: int | None
    width: int | None
    layers: int | None
    resume: bool
    cpu: bool


def train(corpus: Corpus, request: Request) -> int:
    """Return the exit status: 0, or 128 plus the number of the signal that stopped the run."""
    trainer = (_resume if request.resume else _start)(corpus, request)
    bigram = bigram_loss(trainer.training, trainer.held_out, corpus.tokenizer.vocab_size)
    report.opening(trainer)
    with _threads_for(trainer.model.config), deferred_interrupts() as interrupts:
        if trainer.progress.step < trainer.recipe.steps:
            _fit(trainer, request.out, bigram, interrupts)
        if trainer.progress.step < trainer.recipe.steps:
            report.stopped(trainer.progress.step, request.out)
            return 128 + interrupts[0]
    report.closing(trainer.checkpoint(), bigram, request.out)
    return 0


def _start(corpus: Corpus, request: Request) -> Trainer:
    config = default_config(corpus.tokenizer.vocab_size, request.width, request.layers)
    recipe = default_recipe(config, len(corpus.ids), request.steps, request.seed or 0)
    trainer = Trainer(corpus, config, recipe, choose_device(request.cpu))
    with _threads_for(config):
        trainer.evaluate()
    return trainer


def _resume(corpus: Corpus, request: Request) -> Trainer:
    saved = load_checkpoint(request.out, resuming=True)
    if saved.text_sha256 != corpus.digest:
        message = tr(
            "The model in {folder} was trained on a different text. Resume with that text, or "
            "train on this one in another folder."
        )
        raise UserError(message.format(folder=request.out))
    config = saved.config
    kept = {"seed": saved.recipe.seed, "width": config.d_model, "layers": config.num_layers}
    check_resuming(vars(request), kept, saved.progress.step)
    recipe = replace(saved.recipe, steps=request.steps or saved.recipe.steps)
    trainer = Trainer(corpus, config, recipe, choose_device(request.cpu))
    trainer.restore(saved)
    return trainer


@contextmanager
def _threads_for(config: GPTConfig) -> Iterator[None]:
    """A narrow model gets one thread. Its matrices are so small that more threads gain little,
    and beside another busy program they wait for each other, up to ten times as long."""
    available = torch.get_num_threads()
    torch.set_num_threads(1 if config.d_model <= WIDTH else available)
    try:
        yield
    finally:
        torch.set_num_threads(available)


def _fit(trainer: Trainer, folder: Path, bigram: float, interrupts: list[int]) -> None:
    recipe, progress, losses = trainer.recipe, trainer.progress, []
    save_checkpoint(folder, trainer.checkpoint())  # A folder that cannot be written fails now.
    with report.progress_bar(progress.step, recipe.steps) as advance:
        while progress.step < recipe.steps and not interrupts:
            losses.append(trainer.step())
            advance()
            if recipe.evaluates_at(progress.step):
                held_out = trainer.evaluate()
                save_checkpoint(folder, trainer.checkpoint())
                report.losses(progress.step, fmean(losses), held_out, bigram)
                losses.clear()
        if losses:
            save_checkpoint(folder, trainer.checkpoint())
