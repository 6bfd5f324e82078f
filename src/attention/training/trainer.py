"""The training step. Its random numbers depend only on the seed and the step's number, so a
resumed run is the run that was never stopped."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from attention.torch import GPT, GPTConfig
from attention.torch.trained.contents import Checkpoint, Progress, Recipe, Tensors
from attention.training.bigram import count_tokens
from attention.training.corpus import Corpus, Ids, hold_out
from attention.training.loss import losses_in_place
from attention.training.moments import copied, restore_moments, with_moments


class Trainer:
    """Trains a new model, or after `restore` an old one, and remembers its best weights."""

    def __init__(
        self, corpus: Corpus, config: GPTConfig, recipe: Recipe, device: torch.device
    ) -> None:
        self.recipe, self.device = recipe, device
        self.characters, self.digest = corpus.tokenizer.characters, corpus.digest
        self.training, self.held_out = hold_out(corpus.ids, config.context_size + 1)
        self.model = _new_model(config, self.training, recipe.seed).to(device)
        matrices = [p for p in self.model.parameters() if p.ndim > 1]
        vectors = [p for p in self.model.parameters() if p.ndim == 1]
        groups: list[dict[str, Any]] = [
            {"params": matrices},
            {"params": vectors, "weight_decay": 0.0},
        ]
        self.optimiser = torch.optim.AdamW(
            groups, betas=(0.9, 0.99), weight_decay=recipe.weight_decay, fused=True
        )
        self.progress = Progress(step=0, best_step=0, best_loss=math.inf)
        self.best: Tensors = {}

    def step(self) -> float:
        """Learn from one batch of windows, and return the loss on it."""
        rng = np.random.default_rng([self.recipe.seed, self.progress.step])
        size = self.model.config.context_size
        starts = rng.integers(len(self.training) - size, size=(self.recipe.batch_size, 1))
        logits, targets = self._predict(self.training[starts + np.arange(size + 1)])
        gradient = logits.detach()
        loss = losses_in_place(gradient, targets).mean()
        self.optimiser.zero_grad()
        torch.autograd.backward(logits, gradient)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for group in self.optimiser.param_groups:
            group["lr"] = self.recipe.rate_at(self.progress.step)
        self.optimiser.step()
        self.progress.step += 1
        return loss.item()

    def evaluate(self) -> float:
        """Return the held-out loss, and keep the weights if it is the lowest yet."""
        batches = np.array_split(self.held_out, math.ceil(len(self.held_out) / 8))
        with torch.no_grad():
            losses = [losses_in_place(*self._predict(batch)) for batch in batches]
        loss = torch.cat(losses).mean().item()
        if loss < self.progress.best_loss:
            self.progress.best_step, self.progress.best_loss = self.progress.step, loss
            self.best = copied(self.model.state_dict())
        return loss

    def checkpoint(self) -> Checkpoint:
        state = with_moments(dict(self.model.named_parameters()), self.optimiser)
        return Checkpoint(
            self.model.config, self.characters, self.digest, self.recipe, replace(self.progress),
            self.best, state,
        )  # fmt: skip

    def restore(self, checkpoint: Checkpoint) -> None:
        self.progress, self.best = replace(checkpoint.progress), checkpoint.model
        parameters = dict(self.model.named_parameters())
        restore_moments(parameters, self.optimiser, checkpoint.training, self.progress.step)

    def _predict(self, windows: Ids) -> tuple[Tensor, Tensor]:
        """(batch, n + 1) -> logits, (batch * n, vocab_size), and the next ids, (batch * n,)."""
        ids = torch.from_numpy(windows.astype(np.int64)).to(self.device)
        return self.model(ids[:, :-1]).flatten(0, 1), ids[:, 1:].flatten()


def choose_device(cpu: bool) -> torch.device:
    gpu = None if cpu else torch.accelerator.current_accelerator(check_available=True)
    return gpu or torch.device("cpu")


def _new_model(config: GPTConfig, training: Ids, seed: int) -> GPT:
    """A model that already knows how common each character is, which in Chinese saves minutes."""
    torch.manual_seed(seed)
    model = GPT(config)
    if model.output_bias is not None:
        counts = torch.from_numpy(count_tokens(training, config.vocab_size) + 1)
        model.output_bias.data.copy_((counts / counts.sum()).log())
    return model
