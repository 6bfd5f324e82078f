"""A step of AdamW, and the loss on a conversation's replies."""

import numpy as np

from attention._messages import later
from attention.check._slips import Slips
from attention.check._task import Array, Mistake, Probe, Task, certain, floats, noise
from attention.check._tasks.losses import LOGIT_WORDS, faulty_losses, faulty_mean

MISTAKES = {
    "adam-means": Mistake(
        later("m or v is not the running mean that it should be"),
        later(
            "Each keeps most of its old value: m = 0.9 * m + 0.1 * gradient, and v = 0.99 * v + "
            "0.01 * gradient**2. Return them as they are, with no correction."
        ),
    ),
    "bias-correction": Mistake(
        later("the means are not corrected for their start at 0"),
        later("For the step, divide m by 1 - 0.9**t and v by 1 - 0.99**t. The first t is 1."),
    ),
    "adam-step": Mistake(
        later("the step is not m divided by the root of v"),
        later(
            "v is a mean of squares, so its root has the gradient's size. Subtract "
            "rate * m / (np.sqrt(v) + 1e-8)."
        ),
    ),
    "weight-decay": Mistake(
        later("weight decay is not applied as AdamW does it"),
        later(
            "Multiply the old w by 1 - rate * decay. Do not add it to the gradient: there Adam "
            "would divide it by the root of v."
        ),
    ),
    "prompt-counted": Mistake(
        later("the prompt counts in the loss"),
        later(
            "The model reads the prompt but need not predict it. Leave it out of both the sum and "
            "the number that you divide by."
        ),
    ),
    "reply-mask": Mistake(
        later("the marks do not pick the reply's tokens"),
        later(
            "A position counts when its answer is marked, whatever its input is. The answers are "
            "ids[:, 1:], so their marks are is_reply[:, 1:]."
        ),
    ),
}


def _adamw_step(
    slip: Slips, w: Array, gradient: Array, m: Array, v: Array, t: int, rate: float, decay: float
) -> tuple[Array, Array, Array]:
    shrinking = {
        "weight-decay/none": 1,
        "weight-decay/coupled": 1,
        "weight-decay/after": 1,
        "weight-decay/no-rate": 1 - decay,
        "weight-decay/grows": 1 + rate * decay,
    }
    factor = slip.pick(1 - rate * decay, shrinking)
    if "weight-decay/coupled" in slip.chosen:
        gradient = gradient + decay * w
    wrong_means = {
        "adam-means/swapped": (0.1 * m + 0.9 * gradient, 0.01 * v + 0.99 * gradient**2),
        "adam-means/sums": (0.9 * m + gradient, 0.99 * v + gradient**2),
        "adam-means/no-square": (0.9 * m + 0.1 * gradient, 0.99 * v + 0.01 * gradient),
        "adam-means/no-past": (0.1 * gradient, 0.01 * gradient**2),
    }
    m, v = slip.pick((0.9 * m + 0.1 * gradient, 0.99 * v + 0.01 * gradient**2), wrong_means)
    first, second = 1 - 0.9**t, 1 - 0.99**t
    wrong_corrections = {
        "bias-correction/none": (1, 1),
        "bias-correction/m": (first, 1),
        "bias-correction/v": (1, second),
        "bias-correction/no-power": (0.1, 0.01),
        "bias-correction/late": (1 - 0.9 ** (t + 1), 1 - 0.99 ** (t + 1)),
        "bias-correction/multiplied": (1 / first, 1 / second),
    }
    first, second = slip.pick((first, second), wrong_corrections)
    mean, square = m / first, v / second
    root = np.sqrt(square) + 1e-8
    wrong_steps = {
        "adam-step/no-root": mean / (square + 1e-8),
        "adam-step/gradient": gradient / root,
        "adam-step/uphill": -mean / root,
    }
    w = w * factor - rate * slip.pick(mean / root, wrong_steps)
    if "weight-decay/after" in slip.chosen:
        w = w * (1 - rate * decay)
    return (certain(w), mean, square) if slip("adam-means/corrected") else (certain(w), m, v)


def _reply_loss(slip: Slips, logits: Array, ids: Array, is_reply: Array) -> Array:
    wrong_shifts = {
        "target-shift/none": (logits, ids, is_reply),
        "target-shift/tail": (logits[:, 1:], ids[:, 1:], is_reply[:, 1:]),
        "target-shift/inputs": (logits[:, :-1], ids[:, :-1], is_reply[:, 1:]),
        "target-shift/backwards": (logits[:, 1:], ids[:, :-1], is_reply[:, 1:]),
    }
    logits, answers, marks = slip.pick((logits[:, :-1], ids[:, 1:], is_reply[:, 1:]), wrong_shifts)
    losses = faulty_losses(slip, logits, answers)
    wrong_marks = {
        "prompt-counted": np.ones_like(marks),
        "reply-mask/inputs": is_reply[:, : marks.shape[1]],
        "reply-mask/inverted": ~marks,
    }
    return faulty_mean(slip, losses, slip.pick(marks, wrong_marks), "prompt-counted")


def _chats(vocabulary: int, *rows: str) -> Probe:
    """Each row has an R for a token of a reply."""
    marks = np.array([[letter == "R" for letter in row] for row in rows])
    logits, draws = noise((*marks.shape, vocabulary), marks.shape)
    return (2.5 + 2 * logits).round(1), (100 * abs(draws)).astype(int) % vocabulary, marks


_W, _GRADIENT, _M, _V = noise((5,), (5,), (5,), (5,))
_ONE, _ZERO = floats([1]), floats([0])

TASKS = [
    Task(
        name="adamw-step",
        lesson=19,
        parameters=["w", "gradient", "m", "v", "t: int", "rate: float", "decay: float"],
        description=later(
            "One step of AdamW.\n"
            "\n"
            "w, gradient, m, v: (n,); m and v are the\n"
            "    running means before this step\n"
            "t: the number of this step, from 1\n"
            "m keeps 0.9 of its old value, and v 0.99.\n"
            "Shrink w by the weight decay, then move it.\n"
            "Add 1e-8 to the root that you divide by.\n"
            "Returns the new (w, m, v), where m and v\n"
            "have no bias correction."
        ),
        answer=lambda *probe: _adamw_step(Slips(), *probe),
        model=_adamw_step,
        results=("w", "m", "v"),
        probes=[
            (3 * _W, 2 * _GRADIENT, _M, abs(_V) + 0.1, 3, 0.5, 0.3),
            (2 * _M, _W, _GRADIENT / 2, abs(_V) + 0.2, 20, 0.2, 0.5),
            (floats([1, -2]), floats([4, -0.5]), floats([0, 0]), floats([0, 0]), 1, 0.1, 0.0),
            (_ONE, floats([2]), _ZERO, _ZERO, 1, 0.1, 0.5),
            (_ONE, floats([2]), _ONE, _ONE, 2, 0.1, 0.0),
            (floats([2]), _ZERO, _ZERO, _ZERO, 1, 0.1, 0.5),
        ],
    ),
    Task(
        name="reply-loss",
        lesson=25,
        parameters=["logits", "ids", "is_reply"],
        description=later(
            "A chat model's loss on its replies.\n"
            "\n"
            "ids: (batch, n), whole conversations\n"
            "is_reply: (batch, n), True where that token\n"
            "    belongs to a reply\n"
            "logits: (batch, n, vocabulary); position i\n"
            "    predicts the token after ids[:, i]\n"
            "Returns one number: the mean cross-entropy\n"
            "over all the batch's reply tokens."
        ),
        answer=lambda *probe: _reply_loss(Slips(), *probe),
        model=_reply_loss,
        words=LOGIT_WORDS
        | {
            "target-shift": Mistake(
                later("the answers are not one step ahead of the inputs"),
                later("Position i predicts token i + 1. Score logits[:, :-1] on ids[:, 1:]."),
            )
        },
        probes=[
            _chats(5, "..RR..R", "...RRRR", ".RR...."),
            _chats(4, "..RR", ".R..", ".RRR", "..R."),
            _chats(6, "....RRR.", "..R..RRR"),
            _chats(3, ".RR", ".R."),
            _chats(3, "..RR"),
        ],
    ),
]
