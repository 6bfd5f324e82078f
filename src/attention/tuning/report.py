"""All that `attention tune` prints."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from attention._messages import translator
from attention._terminal import command_line, say
from attention.training.report import bar, resumed, row, stopped
from attention.tuning.tuner import Tuner

__all__ = ["closing", "loss", "opening", "progress", "start", "stopped"]

tr = translator("tools")


def opening(tuner: Tuner, held_out: int) -> None:
    data = tr("Conversations: {training} to train on, {held_out} held out.")
    say(data.format(training=len(tuner.training), held_out=held_out))
    lora = tr("LoRA of rank {rank}: {learned} parameters learn, for {steps} steps.")
    learned = sum(parameter.numel() for parameter in tuner.learned.values())
    say(lora.format(rank=tuner.recipe.rank, learned=learned, steps=tuner.recipe.steps))


def start(tuner: Tuner, before: float) -> None:
    say(tr("Held-out loss before tuning: {loss:.3f}").format(loss=before))
    resumed(tuner.steps_made, tuner.recipe.steps)


def progress(step: int, steps: int) -> AbstractContextManager[Callable[[], None]]:
    say("\n" + tr("Loss per token of the replies (lower is better). Ctrl-C stops and saves."))
    row(tr("step"), tr("training"))
    return bar(step, steps)


def loss(step: int, training: float) -> None:
    row(str(step), f"{training:.3f}")


def closing(before: float, after: float, folder: Path) -> None:
    result = tr("Held-out loss: {before:.3f} before, {after:.3f} after.")
    say("\n" + result.format(before=before, after=after))
    if after >= before:
        say(tr("It did not fall. Try more data, fewer --steps or a smaller --learning-rate."))
    say("\n" + tr("The model is in {folder}. Try it:").format(folder=folder))
    say("  " + command_line("attention", "chat", str(folder)))
