"""Inside a program's process: has it drawn a number that nothing seeded?"""

import contextlib
import os
import random
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from lessonkit.run.spy import before_call, is_housekeeping, is_own, spy_on

UNSEEDED = "draws random numbers with no seed"


class Chance:
    """Tells `give_up` why the next run may differ from this one."""

    def __init__(self, give_up: Callable[[str], None]) -> None:
        self._give_up = give_up
        self._unseeded: object = None
        spy_on(os, "urandom getrandom", self._entropy)
        spy_on(random, "_urandom", self._entropy)
        before_call(random, "seed", self._seed)
        initialise = random.Random.__init__

        def new_generator(generator: random.Random, x: Any = None) -> None:
            # The standard library has its own, for the names of temporary files.
            if x is None and is_own(sys._getframe(1).f_code.co_filename):
                give_up(UNSEEDED)
            initialise(generator, x)

        random.Random.__init__ = new_generator  # type: ignore[method-assign,assignment]

    def start(self) -> None:
        """Give a fork the generators of a new interpreter. The standard one does that itself."""
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.set_bit_generator(numpy_random.MT19937())
        if torch := sys.modules.get("torch"):
            torch.default_generator.seed()
        self._unseeded = random.getstate()
        before_call(numpy_random, "seed", self._before_seeding(_numpy_has_drawn))
        before_call(torch, "manual_seed", self._before_seeding(_torch_has_drawn))

    def finish(self) -> None:
        if self._python_has_drawn() or _numpy_has_drawn() or _torch_has_drawn():
            self._give_up(UNSEEDED)

    def _before_seeding(self, has_drawn: Callable[[], bool]) -> Callable[..., None]:
        return lambda *_, **__: self._give_up(UNSEEDED) if has_drawn() else None

    def _python_has_drawn(self) -> bool:
        return self._unseeded not in (None, random.getstate())

    def _seed(self, a: object = None, *_: Any, **__: Any) -> None:
        if a is None or self._python_has_drawn():
            self._give_up(UNSEEDED)
        self._unseeded = None

    def _entropy(self, caller: FrameType | None, *_: Any, **__: Any) -> None:
        if not is_housekeeping(caller):
            self._give_up(UNSEEDED)


def _numpy_has_drawn() -> bool:
    """`numpy.random.seed` takes the global generator's seed sequence away."""
    with contextlib.suppress(KeyError, AttributeError):
        generator = sys.modules["numpy.random"].get_bit_generator()
        if generator.seed_seq is not None:
            now, untouched = generator.state, type(generator)(generator.seed_seq).state
            return any(map(_differ, now["state"].values(), untouched["state"].values()))
    return False


def _differ(one: Any, other: Any) -> bool:
    return not sys.modules["numpy"].array_equal(one, other)


def _torch_has_drawn() -> bool:
    """The seeds that torch picks have 53 bits or more, and those that people pick do not."""
    with contextlib.suppress(KeyError, AttributeError):
        torch = sys.modules["torch"]
        if (seed := torch.initial_seed()) >= 2**32:
            untouched = torch.Generator().manual_seed(seed).get_state()
            return not torch.equal(torch.get_rng_state(), untouched)
    return False
