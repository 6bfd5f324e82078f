"""A Transformer block, which is given its parts and only connects them."""

from collections.abc import Callable
from functools import partial

import torch.nn.functional as F
from torch import Tensor, nn

from attention._checks import check_probability, check_shape
from attention.torch.cache import KVCache
from attention.torch.positions import Rotation


class ResidualLayer(nn.Module):
    """Wraps each sublayer in a residual connection, dropout and a norm."""

    def __init__(self, dropout: float, norm_first: bool) -> None:
        super().__init__()
        check_probability("dropout", dropout)
        self.dropout, self.norm_first = dropout, norm_first

    def _residual(
        self, x: Tensor, sublayer: Callable[[Tensor], Tensor], norm: Callable[[Tensor], Tensor]
    ) -> Tensor:
        output = sublayer(norm(x) if self.norm_first else x)
        if self.training:
            output = F.dropout(output, self.dropout)
        return x + output if self.norm_first else norm(x + output)


class Block(ResidualLayer):
    """Mix the tokens, then work on each one alone, with the parts that you give it.

    Args:
        attention: Any module that mixes tokens and takes the options of `forward`.
        attention_norm: The norm that goes with it.
        feed_forward: Any module that works on each token alone.
        feed_forward_norm: The norm that goes with it.
        dropout: The probability of dropping a component during training.
        norm_first: Use pre-norm, `x + f(norm(x))`. Otherwise post-norm, `norm(x + f(x))`.

    Examples:
        >>> from torch.nn import RMSNorm
        >>> attention = QKNormAttention(8, 2)
        >>> mlp = FeedForward(8, 32)
        >>> block = Block(attention, RMSNorm(8), mlp, RMSNorm(8))
        >>> block(torch.ones(2, 5, 8), causal=True).shape
        torch.Size([2, 5, 8])
    """

    def __init__(
        self,
        attention: nn.Module,
        attention_norm: nn.Module,
        feed_forward: nn.Module,
        feed_forward_norm: nn.Module,
        *,
        dropout: float = 0.0,
        norm_first: bool = True,
    ) -> None:
        super().__init__(dropout, norm_first)
        self.attention, self.attention_norm = attention, attention_norm
        self.feed_forward, self.feed_forward_norm = feed_forward, feed_forward_norm

    def forward(
        self,
        x: Tensor,
        *,
        mask: Tensor | None = None,
        key_mask: Tensor | None = None,
        causal: bool = False,
        cache: KVCache | None = None,
        rotate: Rotation | None = None,
    ) -> Tensor:
        """`(batch, n, d_model) → (batch, n, d_model)`

        The options are those of `MultiHeadAttention`.

        Args:
            x: `(batch, n, d_model)`
        """
        check_shape("x", x, "...", "n", getattr(self.attention, "d_model", "d_model"))
        attend = partial(
            self.attention, mask=mask, key_mask=key_mask, causal=causal, cache=cache, rotate=rotate
        )
        x = self._residual(x, attend, self.attention_norm)
        return self._residual(x, self.feed_forward, self.feed_forward_norm)
