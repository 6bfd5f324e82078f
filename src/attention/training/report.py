"""All that `attention train` prints."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import torch
from rich import progress
from rich.cells import cell_len
from rich.console import Console

from attention._messages import translator
from attention._terminal import command_line, say
from attention.torch import generate
from attention.torch.trained.contents import Checkpoint
from attention.training.trainer import Trainer

tr = translator("tools")

SAMPLES, SAMPLE_LENGTH = 3, 80
COLUMN = 14


def opening(trainer: Trainer) -> None:
    text = tr("Text: {training} characters to train on, {held_out} held out, {kinds} distinct.")
    sizes = {"training": len(trainer.training), "held_out": trainer.held_out.size}
    say(text.format(**sizes, kinds=len(trainer.characters)))
    model = tr("Model: {parameters} parameters, {steps} steps on {device}.")
    count = sum(parameter.numel() for parameter in trainer.model.parameters())
    say(model.format(parameters=count, steps=trainer.recipe.steps, device=trainer.device))
    resumed(trainer.progress.step, trainer.recipe.steps)


def resumed(step: int, steps: int) -> None:
    if step == steps:
        say(tr("This run is finished. To train on, give a larger --steps."))
    elif step:
        say(tr("Going on from step {step}.").format(step=step))


def progress_bar(step: int, steps: int) -> AbstractContextManager[Callable[[], None]]:
    """Head the table of losses, and keep a bar below it."""
    say("\n" + tr("Loss per character (lower is better). Ctrl-C stops and saves."))
    row(tr("step"), tr("training"), tr("held-out"), tr("bigram"))
    return bar(step, steps)


@contextmanager
def bar(step: int, steps: int) -> Iterator[Callable[[], None]]:
    """Yield the function that moves it on. It is drawn only if there is a terminal to draw on."""
    console = Console()
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    hidden = not console.is_interactive
    with progress.Progress(*columns, console=console, transient=True, disable=hidden) as shown:
        yield partial(shown.advance, shown.add_task("", total=steps, completed=step))


def losses(step: int, training: float, held_out: float, bigram: float) -> None:
    row(str(step), *(f"{loss:.3f}" for loss in (training, held_out, bigram)))


def stopped(step: int, folder: Path) -> None:
    message = tr("Stopped at step {step} and saved in {folder}. To go on, run again with --resume.")
    say("\n" + message.format(step=step, folder=folder))


def closing(checkpoint: Checkpoint, bigram: float, folder: Path) -> None:
    best = checkpoint.progress
    result = tr("Held-out loss: GPT {loss:.3f} (step {step}), interpolated bigram {bigram:.3f}.")
    say("\n" + result.format(loss=best.best_loss, step=best.best_step, bigram=bigram))
    if best.best_loss < bigram:
        say(tr("The GPT beats the bigram."))
    else:
        print(tr("The GPT does not beat the bigram."), end=" ")
    if best.best_step < best.step:
        say(tr("Later steps did no better, so that step's weights are kept. More text helps."))
    elif best.best_loss >= bigram:
        say(tr("It was still improving: try --resume with a larger --steps."))

    say("\n" + tr("Samples:"))
    model, tokenizer = checkpoint.best_model()
    starts = torch.tensor([tokenizer.encode("\n")] * SAMPLES)
    ids = generate(model, starts, SAMPLE_LENGTH, temperature=0.8, seed=checkpoint.recipe.seed)
    for sample in ids.tolist():
        say("> " + tokenizer.decode(sample).strip().replace("\n", "\n  "))

    say("\n" + tr("The model is in {folder}. Try it:").format(folder=folder))
    say("  " + command_line("attention", "generate", str(folder)) + ' ""')


def row(*cells: str) -> None:
    say("".join(" " * (COLUMN - cell_len(cell)) + cell for cell in cells))
