"""Cross-entropy, alone and over a padded batch with teacher forcing."""

import numpy as np

from attention._messages import later
from attention.check._slips import Slips
from attention.check._task import Array, Given, Mistake, Probe, Task, certain, floats, noise
from attention.check._tasks.softmax import plain_softmax
from attention.numpy import softmax

MISTAKES = {
    "loss-sign": Mistake(
        later("the loss has the wrong sign"),
        later("A probability is at most 1, so its logarithm is at most 0. The loss is -ln p."),
        lesson=0,
    ),
    "loss-log": Mistake(
        later("the natural logarithm is not taken of each probability"),
        later(
            "Take np.log of each right answer's probability, and only then the mean. np.log2 and "
            "np.log10 give other units."
        ),
        lesson=0,
    ),
    "double-softmax": Mistake(
        later("softmax is applied twice"),
        later(
            "A second softmax makes the probabilities more even. F.cross_entropy has its own "
            "softmax, so give it the logits."
        ),
        lesson=0,
    ),
    "loss-index": Mistake(
        later("a row is not paired with its own answer"),
        later(
            "Row i gives one number, p[i, answers[i]]. For all rows at once that is "
            "p[np.arange(n), answers]; p[:, answers] pairs every row with every answer."
        ),
    ),
    "not-averaged": Mistake(
        later("the result is not the mean of its terms"),
        later(
            "Add the terms up and divide by how many there are. Then the result does not depend on "
            "their number."
        ),
    ),
    "target-shift": Mistake(
        later("the answers are not one step ahead of the inputs"),
        later(
            "After token i the decoder must predict token i + 1. It reads target[:, :-1] and is "
            "scored on target[:, 1:]."
        ),
    ),
    "padding-counted": Mistake(
        later("padding counts in the loss"),
        later(
            "Leave the padding out of both the sum and the number that you divide by. Otherwise "
            "the loss depends on how much padding the batch has."
        ),
    ),
    "loss-mask": Mistake(
        later("the wrong positions count in the loss"),
        later(
            "A position counts when its answer is not padding, whatever its input is. Predicting "
            "END counts; what follows END does not."
        ),
    ),
    "mean-of-means": Mistake(
        later("each sequence is averaged on its own"),
        later(
            "That gives a token of a short sequence more weight. Take one mean over all the real "
            "tokens of the batch."
        ),
    ),
}
# These lessons have logits and probabilities where the others have scores and weights.
LOGIT_WORDS = {
    "softmax-axis": Mistake(
        later("softmax runs over the wrong axis"),
        later(
            "The probabilities of one prediction must sum to 1. Sum over the vocabulary, the last "
            "axis: axis=-1, keepdims=True."
        ),
        lesson=0,
    ),
    "no-softmax": Mistake(
        later("the logits are used as probabilities"),
        later(
            "Logits may be any numbers. Turn each row into probabilities first: take np.exp, and "
            "divide by the row's sum."
        ),
        lesson=0,
    ),
}
_PAD, _END = 0, 2


def _probabilities(slip: Slips, logits: Array) -> Array:
    shares = logits / logits.sum(-1, keepdims=True)
    skipped = slip.pick(None, {"no-softmax": logits, "no-softmax/shares": shares})
    if skipped is not None:
        return skipped
    # The logarithm undoes exp, so this is also the loss that is the bare logit.
    if slip("no-softmax/bare"):
        return np.asarray(np.exp(logits))
    probabilities = plain_softmax(slip, logits)
    return softmax(probabilities) if slip("double-softmax") else probabilities


def _losses(slip: Slips, chosen: Array) -> Array:
    wrong = {
        "loss-log/none": chosen,
        "loss-log/complement": chosen - 1,
        "loss-log/2": np.log2(chosen),
        "loss-log/10": np.log10(chosen),
    }
    logs: Array = slip.pick(np.log(chosen), wrong)
    return logs if slip("loss-sign") else -logs


def faulty_losses(slip: Slips, logits: Array, answers: Array) -> Array:
    """The loss at each position of a batch."""
    chosen = np.take_along_axis(_probabilities(slip, logits), answers[..., None], -1)
    return _losses(slip, chosen[..., 0])


def faulty_mean(slip: Slips, losses: Array, counted: Array, others_id: str) -> Array:
    """The mean over the counted positions. `others_id` is the mistake of counting the rest."""
    total = losses[counted].sum()
    wrong_means = {
        f"{others_id}/divisor": total / counted.size,
        f"{others_id}/sum": losses.sum() / counted.sum(),
        "mean-of-means": ((losses * counted).sum(-1) / counted.sum(-1)).mean(),
        "not-averaged/sum": total,
        "not-averaged/batch": total / len(losses),
        "not-averaged/each": losses[counted],
    }
    return certain(slip.pick(total / counted.sum(), wrong_means))


def _cross_entropy(slip: Slips, logits: Array, answers: Array) -> Array:
    probabilities = _probabilities(slip, logits)
    if slip("loss-index"):
        chosen = probabilities[:, answers]
    elif slip("loss-index/rows"):
        chosen = probabilities[answers]
    else:
        chosen = probabilities[np.arange(len(answers)), answers]
    losses = _losses(slip, chosen.mean() if slip("loss-log/after-mean") else chosen)
    wrong = {
        "not-averaged/sum": losses.sum(),
        "not-averaged/each": losses,
        "not-averaged/cells": losses.sum() / logits.size,
        "not-averaged/columns": losses.sum() / logits.shape[-1],
    }
    return certain(slip.pick(losses.mean(), wrong))


def _mean_loss(logits: Array, answers: Array) -> Array:
    return np.asarray(-np.log(softmax(logits)[np.arange(len(answers)), answers]).mean())


def _teacher_forcing(slip: Slips, decoder: Given, target: Array) -> Array:
    head, tail = target[:, :-1], target[:, 1:]
    wrong_shifts = {
        "target-shift/none": (target, target),
        "target-shift/head": (head, head),
        "target-shift/tail": (tail, tail),
        "target-shift/backwards": (tail, head),
    }
    inputs, answers = slip.pick((head, tail), wrong_shifts)
    logits = decoder(target)[:, 1:] if slip("target-shift/logits") else decoder(inputs)
    losses = faulty_losses(slip, logits, answers)
    wrong_masks = {
        "padding-counted": np.ones_like(answers, dtype=bool),
        "loss-mask/inputs": inputs != _PAD,
        "loss-mask/end": answers > _END,
    }
    return faulty_mean(slip, losses, slip.pick(answers != _PAD, wrong_masks), "padding-counted")


def _forced_loss(decoder: Given, target: Array) -> Array:
    real = target[:, 1:] != _PAD
    return _mean_loss(decoder(target[:, :-1])[real], target[:, 1:][real])


def _positive(*answers: int, vocabulary: int) -> Probe:
    """Logits above 0, whose logarithm is a number and so tells of a missing softmax."""
    return (2.5 + 2 * noise((len(answers), vocabulary))[0]).round(1), np.array(answers)


_DECODER = Given(
    lambda ids: 3 + 2 * np.cos(ids.cumsum(1)[..., None] * np.arange(7)),
    "lambda ids: 3 + 2 * np.cos(ids.cumsum(1)[..., None] * np.arange(7))",
)
_TARGETS = [
    [[1, 3, 6, 4, 5, 2], [1, 5, 2, 0, 0, 0], [1, 4, 4, 3, 2, 0]],
    [[1, 6, 2, 0], [1, 3, 5, 2], [1, 2, 0, 0]],
    [[1, 4, 3, 6, 2, 0, 0, 0], [1, 6, 5, 2, 0, 0, 0, 0]],
    [[1, 3, 2], [1, 2, 0]],
    [[1, 3, 2, 0]],
    [[1, 3, 2]],
]

TASKS = [
    Task(
        name="cross-entropy",
        lesson=0,
        parameters=["logits", "answers"],
        description=later(
            "The mean loss of several predictions.\n"
            "\n"
            "logits: (n, vocabulary), a row for each\n"
            "    prediction\n"
            "answers: (n,), the id of each right answer\n"
            "A row's loss is -ln p, where p is what the\n"
            "row's softmax gives its right answer.\n"
            "Returns the mean of the n losses."
        ),
        answer=_mean_loss,
        model=_cross_entropy,
        words=LOGIT_WORDS,
        probes=[
            _positive(2, 0, 1, vocabulary=5),
            _positive(1, 3, 3, 0, vocabulary=4),
            _positive(2, 0, 1, vocabulary=3),
            (3 * noise((6, 4))[0], np.array([0, 3, 1, 1, 2, 0])),
            (floats([[1, 2], [4, 1]]), np.array([1, 0])),
            (floats([[1, 2, 4], [3, 1, 1]]), np.array([1, 0])),
        ],
    ),
    Task(
        name="teacher-forcing",
        lesson=14,
        parameters=["decoder: Callable[[np.ndarray], np.ndarray]", "target"],
        description=later(
            "A decoder's loss on a padded batch.\n"
            "\n"
            "target: ids, (batch, n); a row is START (1),\n"
            "    the text, END (2), then padding (0)\n"
            "decoder(ids): from ids (batch, m) to logits\n"
            "    (batch, m, vocabulary); position i\n"
            "    predicts the token after ids[:, i]\n"
            "Returns one number: the mean cross-entropy\n"
            "over all the batch's tokens that are to be\n"
            "predicted, END included, padding not."
        ),
        answer=_forced_loss,
        model=_teacher_forcing,
        words=LOGIT_WORDS,
        probes=[(_DECODER, np.array(target)) for target in _TARGETS],
    ),
]
