"""The loss of a masked language model."""

import numpy as np

from attention._messages import later
from attention.check._slips import Slips
from attention.check._task import Array, Mistake, Probe, Task, noise
from attention.check._tasks.losses import LOGIT_WORDS, faulty_losses, faulty_mean

MISTAKES = {
    "unchosen-counted": Mistake(
        later("positions that were not chosen count in the loss"),
        later(
            "There the model can copy its input. Leave them out of both the sum and the number "
            "that you divide by."
        ),
    ),
    "blanks-only": Mistake(
        later("the positions are picked by looking at the inputs"),
        later(
            "A chosen token may have become a random one or stayed as it was, and it still "
            "counts. Only chosen tells which positions those are."
        ),
    ),
    "input-as-answer": Mistake(
        later("the answers are taken from the inputs"),
        later("The inputs have blanks where the answers were. Take the answers from ids."),
    ),
}
_WORDS = LOGIT_WORDS | {
    "target-shift": Mistake(
        later("the answers are shifted, as for a GPT"),
        later("An encoder fills a blank in place: logits[:, i] is scored on ids[:, i]."),
    ),
    "mean-of-means": Mistake(
        later("each sequence is averaged on its own"),
        later("Sequences have different numbers of chosen tokens. Take one mean over them all."),
    ),
}
_BLANK = 0


def _model(slip: Slips, logits: Array, inputs: Array, ids: Array, chosen: Array) -> Array:
    wrong_positions = {
        "unchosen-counted": np.ones_like(chosen),
        "unchosen-counted/instead": ~chosen,
        "blanks-only": inputs == _BLANK,
        "blanks-only/changed": inputs != ids,
    }
    counted = slip.pick(chosen, wrong_positions)
    answers = inputs if slip("input-as-answer") else ids
    shifts = {"target-shift": counted[:, 1:], "target-shift/same-mask": counted[:, :-1]}
    if (shifted := slip.pick(None, shifts)) is not None:
        logits, answers, counted = logits[:, :-1], answers[:, 1:], shifted
    return faulty_mean(slip, faulty_losses(slip, logits, answers), counted, "unchosen-counted")


def _probe(ids: list[list[int]], *plans: str, vocabulary: int) -> Probe:
    """In a plan, a token becomes a blank (_) or another one (r), is kept (k) or is not chosen."""
    original, plan = np.array(ids), np.array([list(row) for row in plans])
    inputs = np.select([plan == "_", plan == "r"], [_BLANK, original % 2 + 1], original)
    logits = (2.5 + 2 * noise((*original.shape, vocabulary))[0]).round(1)
    return logits, inputs, original, plan != "."


TASKS = [
    Task(
        name="masked-loss",
        lesson=20,
        parameters=["logits", "inputs", "ids", "chosen"],
        description=later(
            "The loss of a masked language model.\n"
            "\n"
            "logits: (batch, n, vocabulary)\n"
            "inputs: (batch, n), what the model read;\n"
            "    0 is a blank\n"
            "ids: (batch, n), the original text\n"
            "chosen: booleans (batch, n), True where\n"
            "    a token is to be predicted\n"
            "Returns one number: the mean cross-entropy\n"
            "over all the batch's chosen tokens."
        ),
        answer=lambda *probe: _model(Slips(), *probe),
        model=_model,
        words=_WORDS,
        probes=[
            _probe([[3, 6, 4, 5, 2], [5, 2, 1, 1, 4]], "._rk.", ".._..", vocabulary=7),
            _probe([[1, 2, 2], [2, 1, 2], [2, 2, 1]], "k_.", "._.", "._r", vocabulary=3),
            _probe([[1, 2, 1], [2, 1, 2]], "._.", ".__", vocabulary=4),
            _probe([[1, 2, 1]], "._k", vocabulary=3),
            _probe([[1, 2, 1]], "._.", vocabulary=3),
        ],
    )
]
