"""The part of a layer that works on each token alone."""

from collections.abc import Callable

import torch.nn.functional as F
from torch import Tensor, nn

from attention._checks import check_choice, check_count, check_probability, check_shape
from attention.torch.activations import gelu
from attention.torch.linear import Linear


def _gelu(x: Tensor) -> Tensor:
    """`F.gelu`, which gives contiguous input to oneDNN. For one token, that is slow to start."""
    if x.is_cpu and not x.requires_grad and x.numel() == x.shape[-1] <= 2048:
        return F.gelu(x.expand(2, *x.shape))[0]
    return F.gelu(x)


def _gelu_tanh(x: Tensor) -> Tensor:
    """F.gelu is faster, but in float32 its rounding moves GPT-2's logits by more than 0.001."""
    return F.gelu(x, approximate="tanh") if x.itemsize == 2 else gelu(x, approximate=True)


ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": _gelu,
    "gelu_tanh": _gelu_tanh,
    "swiglu": F.silu,
}


class FeedForward(nn.Module):
    """A two-layer network that works on each token alone: `d_model → d_ff → d_model`.

    It computes `down(activation(up(x)))`, or with SwiGLU `down(silu(gate(x)) * up(x))`.

    Args:
        d_model: The size of a token's vector.
        d_ff: The size of the feed-forward network's hidden layer.
        activation: `"relu"`, `"gelu"`, `"gelu_tanh"`, `"swiglu"`
        dropout: The probability of dropping a component during training.
        bias: Whether the layer learns biases.

    Examples:
        >>> FeedForward(d_model=8, d_ff=32, activation="swiglu")(torch.ones(2, 5, 8)).shape
        torch.Size([2, 5, 8])
    """

    def __init__(
        self,
        d_model: int,
        d_ff: int,
        *,
        activation: str = "relu",
        dropout: float = 0.0,
        bias: bool = True,
    ) -> None:
        super().__init__()
        check_count("d_model", d_model)
        check_count("d_ff", d_ff)
        check_choice("activation", activation, ACTIVATIONS)
        check_probability("dropout", dropout)
        self.d_model, self.activation, self.dropout = d_model, activation, dropout
        self.gate = Linear(d_model, d_ff, bias) if activation == "swiglu" else None
        self.up = Linear(d_model, d_ff, bias)
        self.down = Linear(d_ff, d_model, bias)

    def forward(self, x: Tensor) -> Tensor:
        """`(..., d_model) → (..., d_model)`

        Args:
            x: `(..., d_model)`
        """
        check_shape("x", x, "...", self.d_model)
        activate = ACTIVATIONS[self.activation]
        hidden = activate(self.up(x)) if self.gate is None else activate(self.gate(x)) * self.up(x)
        output: Tensor = self.down(F.dropout(hidden, self.dropout) if self.training else hidden)
        return output
