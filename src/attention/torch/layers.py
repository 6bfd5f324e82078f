"""The layers that a Transformer stacks, which build their own parts from a few sizes."""

from functools import partial
from typing import Self

from torch import Tensor, nn

from attention._checks import check_shape
from attention.torch import _convert
from attention.torch.block import Block, ResidualLayer
from attention.torch.feed_forward import FeedForward
from attention.torch.multi_head import MultiHeadAttention
from attention.torch.norms import make_norm


class EncoderLayer(Block):
    """Self-attention, then a feed-forward network, each with a residual connection and a norm.

    Args:
        d_model: The size of a token's vector.
        num_heads: The number of heads. It must divide `d_model`.
        d_ff: The size of the feed-forward network's hidden layer.
        dropout: The probability of dropping a component during training.
        norm_first: Use pre-norm, `x + f(norm(x))`. The default is post-norm, `norm(x + f(x))`.
        activation: `"relu"`, `"gelu"`, `"gelu_tanh"`, `"swiglu"`
        eps: A small number under the square root that prevents division by zero.
        bias: Whether the layer learns biases.
        num_kv_heads: Fewer heads for keys and values, each shared by a group of query heads
            (grouped-query attention). By default, `num_heads`.
        norm: `"layer"`, `"rms"`

    Examples:
        >>> layer = EncoderLayer(d_model=8, num_heads=2, d_ff=32)
        >>> layer(torch.ones(2, 5, 8), key_mask=padding_mask([5, 3])).shape
        torch.Size([2, 5, 8])
    """

    def __init__(
        self,
        d_model: int,
        num_heads: int,
        d_ff: int,
        *,
        dropout: float = 0.0,
        norm_first: bool = False,
        activation: str = "relu",
        eps: float = 1e-5,
        bias: bool = True,
        num_kv_heads: int | None = None,
        norm: str = "layer",
    ) -> None:
        super().__init__(
            MultiHeadAttention(
                d_model, num_heads, num_kv_heads=num_kv_heads, dropout=dropout, bias=bias
            ),
            make_norm(norm, d_model, eps, bias),
            FeedForward(d_model, d_ff, activation=activation, dropout=dropout, bias=bias),
            make_norm(norm, d_model, eps, bias),
            dropout=dropout,
            norm_first=norm_first,
        )
        self.d_model = d_model

    @classmethod
    def from_torch(cls, module: nn.TransformerEncoderLayer) -> Self:
        """Copy a `torch.nn` layer with its parameters and options.

        The copy is always batch first. An option that it lacks raises `ValueError`.

        Args:
            module: The layer to copy.

        Examples:
            >>> theirs = torch.nn.TransformerEncoderLayer(8, 2, 32, batch_first=True).eval()
            >>> ours, x = EncoderLayer.from_torch(theirs), torch.randn(2, 5, 8)
            >>> torch.allclose(ours(x), theirs(x), atol=1e-5)
            True
        """
        return _convert.copy_layer(cls, module, nn.TransformerEncoderLayer)


class DecoderLayer(ResidualLayer):
    """Causal self-attention, cross-attention to the encoder, then a feed-forward network.

    The options are those of `EncoderLayer`.

    Examples:
        >>> layer = DecoderLayer(d_model=8, num_heads=2, d_ff=32)
        >>> layer(torch.ones(2, 5, 8), context=torch.ones(2, 7, 8)).shape
        torch.Size([2, 5, 8])
    """

    def __init__(
        self,
        d_model: int,
        num_heads: int,
        d_ff: int,
        *,
        dropout: float = 0.0,
        norm_first: bool = False,
        activation: str = "relu",
        eps: float = 1e-5,
        bias: bool = True,
    ) -> None:
        super().__init__(dropout, norm_first)
        self.d_model = d_model
        self.attention = MultiHeadAttention(d_model, num_heads, dropout=dropout, bias=bias)
        self.attention_norm = nn.LayerNorm(d_model, eps, bias=bias)
        self.cross_attention = MultiHeadAttention(d_model, num_heads, dropout=dropout, bias=bias)
        self.cross_attention_norm = nn.LayerNorm(d_model, eps, bias=bias)
        self.feed_forward = FeedForward(
            d_model, d_ff, activation=activation, dropout=dropout, bias=bias
        )
        self.feed_forward_norm = nn.LayerNorm(d_model, eps, bias=bias)

    def forward(
        self,
        x: Tensor,
        context: Tensor,
        *,
        mask: Tensor | None = None,
        key_mask: Tensor | None = None,
        context_key_mask: Tensor | None = None,
        causal: bool = True,
    ) -> Tensor:
        """`(batch, n, d_model) → (batch, n, d_model)`

        `mask`, `key_mask` and `causal` apply to the self-attention.

        Args:
            x: `(batch, n, d_model)`
            context: The encoder's output, `(batch, n_k, d_model)`.
            context_key_mask: `(batch, n_k)`, `True` for real tokens and `False` for padding.
        """
        check_shape("x", x, "...", "n", self.d_model)
        attend = partial(self.attention, mask=mask, key_mask=key_mask, causal=causal)
        consult = partial(self.cross_attention, context=context, key_mask=context_key_mask)
        x = self._residual(x, attend, self.attention_norm)
        x = self._residual(x, consult, self.cross_attention_norm)
        return self._residual(x, self.feed_forward, self.feed_forward_norm)

    @classmethod
    def from_torch(cls, module: nn.TransformerDecoderLayer) -> Self:
        """Copy a `torch.nn` layer with its parameters and options.

        The copy is always batch first. An option that it lacks raises `ValueError`.

        Args:
            module: The layer to copy.

        Examples:
            >>> theirs = torch.nn.TransformerDecoderLayer(8, 2, 32, batch_first=True).eval()
            >>> ours = DecoderLayer.from_torch(theirs)
            >>> x, context = torch.randn(2, 5, 8), torch.randn(2, 7, 8)
            >>> expected = theirs(x, context, tgt_mask=~causal_mask(5))
            >>> torch.allclose(ours(x, context), expected, atol=1e-5)
            True
        """
        return _convert.copy_layer(cls, module, nn.TransformerDecoderLayer)
