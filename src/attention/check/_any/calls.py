"""One way to call a subject, with every convention of its arguments settled."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from attention._messages import translator
from attention.check._any.arguments import TABLE_ROLES
from attention.check._any.build import written
from attention.check._any.forms import Layout, MaskForm
from attention.check._any.frameworks import arrays_in, seed, to_numpy
from attention.check._any.outcome import Unchecked
from attention.check._any.settings import BATCH, TOKENS
from attention.check._any.subject import Subject
from attention.check._any.weights import Weight, weights_of
from attention.check._task import Array

tr = translator("anycode")

SIDES = "query", "key", "value"
Inputs = Mapping[str, Array]
"""An array (batch, n, d) for each side. Token ids are made from it, and zeros are padding."""
Masks = Mapping[str, tuple[MaskForm, Array]]


@dataclass(frozen=True)
class Caller:
    """One way to call a subject, behind which every result is (batch, n, d) where it can be.

    Attributes:
        values: The arguments that never change.
        masks: For a mask that cannot be None, its form and what it allows.
        ids: The inputs that are token ids, and the range of those.
        pad: The id of the padding.
        swapped: Whether the first of two inputs is the memory.
        image: For a model of images, the shape that each sample is spread over.
    """

    subject: Subject
    layout: Layout
    width: int
    heads: int
    values: Mapping[str, Any]
    masks: Masks = field(default_factory=dict)
    ids: Mapping[str, range] = field(default_factory=dict)
    pad: int = 0
    swapped: bool = False
    image: tuple[int, int, int] | None = None

    @property
    def streams(self) -> dict[str, str]:
        """The parameters that get an input, and the side of each."""
        names = self.subject.named(*SIDES)
        other = {"query": "key", "key": "query"} if self.swapped else {}
        sides = {name: str(self.subject.roles[name]) for name in names if name not in self.values}
        return {name: other.get(side, side) for name, side in sides.items()}

    @cached_property
    def weights(self) -> list[Weight]:
        shared = {n: space[n] for n, space in self.subject.facts.globals if re.match("[Ww]", n)}
        given = {n: v for n, v in self.values.items() if self.subject.roles[n] not in TABLE_ROLES}
        return weights_of(self.subject.instance) or weights_of(shared | given)

    def inputs(self, number: int = 0) -> dict[str, Array]:
        """Random inputs. A side that the subject does not take is the one before it."""
        rng, inputs = np.random.default_rng(number), {}
        last = np.zeros(0)
        for side in SIDES:
            if side == "query" or side in self.streams.values():
                last = rng.normal(size=(BATCH, TOKENS, self.width)).round(3)
            inputs[side] = last
        return inputs

    def given(self, **values: Any) -> "Caller":
        masks = {name: mask for name, mask in self.masks.items() if name not in values}
        return replace(self, values={**self.values, **values}, masks=masks)

    def masked(self, name: str, form: MaskForm, allowed: Array) -> "Caller":
        return replace(self, masks={**self.masks, name: (form, allowed)})

    def __call__(self, inputs: Inputs, random_seed: int = 0) -> Array:
        """The main result."""
        results = self.results(inputs, random_seed)
        shaped = [y for y in map(self.layout.take, results) if y.ndim > 1]
        # The weights may come before the output, and a loss before the logits.
        rows = [y for y in shaped if y.ndim == 3 and y.shape[1] == inputs["query"].shape[1]]
        best = [y for y in rows if y.shape[-1] != TOKENS] + shaped + results
        return best[0].astype(float)

    def results(self, inputs: Inputs, random_seed: int = 0) -> list[Array]:
        """Every array that the call returns."""
        if "b" in self.layout.axes or not self.streams:
            return [to_numpy(y) for y in self.raw(inputs, random_seed=random_seed)]
        samples = [self.raw(inputs, index, random_seed) for index in range(BATCH)]
        return [np.stack([to_numpy(y) for y in parts]) for parts in zip(*samples, strict=False)]

    def raw(self, inputs: Inputs, sample: int = 0, random_seed: int = 0) -> list[Any]:
        subject, arguments = self.subject, self.arguments(inputs, sample)
        seed(random_seed)
        result = subject.call(subject.function, arguments)
        if arrays := arrays_in(result):
            return arrays
        text = tr("The call {call} returned no array.")
        raise Unchecked(text.format(call=written(subject.name, arguments)))

    def arguments(self, inputs: Inputs, sample: int = 0) -> dict[str, Any]:
        is_single, arrays = "b" not in self.layout.axes, {}
        for name, side in self.streams.items():
            x = inputs[side]
            if tokens := self.ids.get(name):
                drawn = tokens.start + np.abs(1000 * x[..., 0]).astype(int) % len(tokens)
                x = np.where(x.any(-1), drawn, self.pad)
            x = self.layout.give(x, self.heads)
            x = np.stack([np.resize(one, self.image) for one in x]) if self.image else x
            arrays[name] = x[sample] if is_single else x
        for name, (form, allowed) in self.masks.items():
            arrays[name] = form.write(allowed, self.heads)
        merged = {**self.values, **self.subject.framework.convert(arrays)}
        return {name: merged[name] for name in self.subject.roles if name in merged}

    def __str__(self) -> str:
        return written(self.subject.name, self.arguments(self.inputs()))
