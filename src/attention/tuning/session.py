"""One run of `attention tune`: start or resume, train and save, merge, then report."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from attention._messages import translator
from attention._signals import deferred_interrupts
from attention.checkpoints.folder import check_resuming, remove_partial
from attention.errors import UserError
from attention.prompting.models import open_model
from attention.prompting.turns import chat_tokenizer
from attention.torch import GPT, Tokenizer, merge_lora, save_pretrained
from attention.tuning import report
from attention.tuning.conversations import Conversations
from attention.tuning.examples import split_examples
from attention.tuning.recipe import Recipe, default_steps
from attention.tuning.state import State, checksum, load_state, save_state
from attention.tuning.tuner import Tuner, mean_loss

tr = translator("tools")

SAVE_EVERY = 5


@dataclass(frozen=True)
class Request:
    model: str
    out: Path
    resume: bool
    options: dict[str, Any]
    """The fields of `Recipe` that the command was given."""


def tune(conversations: Conversations, request: Request) -> int:
    """Return the exit status: 0, or 128 plus the number of the signal that stopped the run."""
    saved = _saved_run(conversations, request) if request.resume else None
    model, any_tokenizer = open_model(request.model)
    tokenizer = chat_tokenizer(any_tokenizer, request.model)
    training, held_out = split_examples(conversations, tokenizer, model.config.context_size)
    digest = checksum(model.state_dict())
    if saved and saved.model_sha256 != digest:
        message = tr("The run in {folder} began from other weights, those of '{name}'.")
        raise UserError(message.format(folder=request.out, name=saved.model))

    steps = default_steps(len(training), request.options.get("batch_size", Recipe.batch_size))
    recipe = replace(saved.recipe if saved else Recipe(steps), **request.options)
    tuner = Tuner(model, training, recipe)
    report.opening(tuner, len(held_out))
    if saved:
        tuner.restore(saved.tensors, saved.step)
    before = saved.loss_before if saved else mean_loss(model, held_out)
    report.start(tuner, before)
    run = State(request.model, digest, conversations.digest, recipe, 0, before, {})
    with deferred_interrupts() as interrupts:
        _fit(tuner, run, request.out, interrupts)
        if interrupts:
            report.stopped(tuner.steps_made, request.out)
            return 128 + interrupts[0]

    merge_lora(model)
    after = _finite(mean_loss(model, held_out), tuner)
    _write_model(model, tokenizer, request.out)
    report.closing(before, after, request.out)
    return 0


def _saved_run(conversations: Conversations, request: Request) -> State:
    saved = load_state(request.out)
    if saved.data_sha256 != conversations.digest:
        message = tr(
            "The run in {folder} began with other conversations. Resume with those, or tune on "
            "these in another folder."
        )
        raise UserError(message.format(folder=request.out))
    check_resuming(request.options, vars(saved.recipe), saved.step)
    return saved


def _fit(tuner: Tuner, run: State, folder: Path, interrupts: list[int]) -> None:
    def save() -> None:
        save_state(folder, replace(run, step=tuner.steps_made, tensors=tuner.tensors()))

    remove_partial(folder)
    save()  # A folder that cannot be written fails now.
    steps, losses = tuner.recipe.steps, []
    if tuner.steps_made == steps:
        return
    with report.progress(tuner.steps_made, steps) as advance:
        while tuner.steps_made < steps and not interrupts:
            losses.append(_finite(tuner.step(), tuner))
            advance()
            if tuner.steps_made % SAVE_EVERY == 0 or tuner.steps_made in (1, steps):
                save()
                report.loss(tuner.steps_made, fmean(losses))
                losses.clear()
        if losses:
            save()


def _finite(loss: float, tuner: Tuner) -> float:
    if not math.isfinite(loss):
        message = tr(
            "At step {step} the loss is no longer a number. Start again with --overwrite and a "
            "smaller --learning-rate."
        )
        raise UserError(message.format(step=tuner.steps_made))
    return loss


def _write_model(model: GPT, tokenizer: Tokenizer, folder: Path) -> None:
    try:
        save_pretrained(model, tokenizer, folder)
    except OSError as error:
        message = tr(
            "Could not write the model into {folder}: {reason}. The training is saved: make room, "
            "and run again with --resume."
        )
        raise UserError(message.format(folder=folder, reason=error.strerror or error)) from error
