"""Multi-head attention as a layer. A variant is a subclass that replaces `_project` or `_mix`."""

from typing import Self

import torch
from torch import Tensor, nn

from attention._checks import check_mask, check_multiple, check_probability, check_shape, head_size
from attention.torch import _convert
from attention.torch.cache import KVCache
from attention.torch.fused import fused_kernel
from attention.torch.heads import merge_heads, split_heads
from attention.torch.linear import Linear
from attention.torch.masks import combine_masks
from attention.torch.positions import Rotation


class MultiHeadAttention(nn.Module):
    """Multi-head attention: project, split into heads, attend, join and project again.

    Args:
        d_model: The size of a token's vector.
        num_heads: The number of heads. It must divide `d_model`.
        num_kv_heads: Fewer heads for keys and values, each shared by a group of query heads
            (grouped-query attention). By default, `num_heads`.
        dropout: The probability of dropping an attention weight.
        bias: Whether the layer learns biases.
        d_head: The size of a head. By default, `d_model / num_heads`.

    Examples:
        >>> layer = MultiHeadAttention(d_model=8, num_heads=2)
        >>> layer(torch.ones(2, 5, 8), key_mask=padding_mask([5, 3]), causal=True).shape
        torch.Size([2, 5, 8])
    """

    def __init__(
        self,
        d_model: int,
        num_heads: int,
        *,
        num_kv_heads: int | None = None,
        dropout: float = 0.0,
        bias: bool = True,
        d_head: int | None = None,
    ) -> None:
        super().__init__()
        num_kv_heads = num_heads if num_kv_heads is None else num_kv_heads
        d_head = head_size(d_model, num_heads, d_head)
        check_multiple("num_heads", num_heads, "num_kv_heads", num_kv_heads)
        self.d_model, self.d_head = d_model, d_head
        self.num_heads, self.num_kv_heads = num_heads, num_kv_heads
        self.query = Linear(d_model, num_heads * d_head, bias)
        self.key = Linear(d_model, num_kv_heads * d_head, bias)
        self.value = Linear(d_model, num_kv_heads * d_head, bias)
        self.attend = Attend(num_heads, dropout)
        self.output = Linear(num_heads * d_head, d_model, bias)

    def forward(
        self,
        x: Tensor,
        context: Tensor | None = None,
        *,
        mask: Tensor | None = None,
        key_mask: Tensor | None = None,
        causal: bool = False,
        cache: KVCache | None = None,
        rotate: Rotation | None = None,
    ) -> Tensor:
        """Let each token of `x` attend to the tokens of `context`.

        The masks are those of `scaled_dot_product_attention`. A 3-D `mask` is one per sample.

        Args:
            x: The source of the queries, `(batch, n_q, d_model)` or `(n_q, d_model)`.
            context: The source of the keys and values, `(batch, n_k, d_model)`. By default, `x`.
            cache: The keys and values of earlier tokens. The new ones are added to it.
            rotate: A function applied to the queries and the new keys, such as `rope`.

        Returns:
            An array of the same shape as `x`.
        """
        if cache is not None and context is not None:
            raise ValueError("a cache is for self-attention: pass either `context` or `cache`")
        context = x if context is None else context
        single = x.ndim == 2  # A single sequence is a batch of one.
        if single:
            x, context = x[None], context[None]
        check_shape("x", x, "batch", "n_q", self.d_model)
        if context is not x:
            check_shape("context", context, x.shape[0], "n_k", self.d_model)

        query, key, value = self._project(x, context)
        if rotate is not None:
            query, key = rotate(query), rotate(key)
        bias = None
        if mask is not None or key_mask is not None:  # A refused mask leaves the cache as it was.
            n_k = key.shape[2] + (0 if cache is None else cache._length_of(self))
            bias = _bias_for_heads(query, n_k, mask, key_mask, causal)
        heads = self._mix(query, key, value, bias, causal, cache)  # (batch, heads, n_q, d_head)
        output: Tensor = self.output(merge_heads(heads))
        return output[0] if single else output

    def _project(self, x: Tensor, context: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the queries, keys and values, each `(batch, heads, n, d_head)`."""
        query = split_heads(self.query(x), self.num_heads)
        key = split_heads(self.key(context), self.num_kv_heads)
        value = split_heads(self.value(context), self.num_kv_heads)
        return query, key, value

    def _mix(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        bias: Tensor | None,
        causal: bool,
        cache: KVCache | None,
    ) -> Tensor:
        """Attend to the cached and the new keys. `bias` is what the masks add to the scores."""
        if cache is not None:
            key, value = cache.extend(self, key, value)
        heads: Tensor = self.attend(query, key, value, bias, causal)
        return heads

    @classmethod
    def from_torch(cls, module: nn.MultiheadAttention) -> Self:
        """Copy a `torch.nn` layer with its parameters and options.

        The copy is always batch first. An option that it lacks raises `ValueError`.

        Args:
            module: The layer to copy.

        Examples:
            >>> theirs = torch.nn.MultiheadAttention(8, 2, batch_first=True)
            >>> ours, x = MultiHeadAttention.from_torch(theirs), torch.randn(2, 5, 8)
            >>> torch.allclose(ours(x), theirs(x, x, x)[0], atol=1e-5)
            True
        """
        return _convert.copy_attention(cls, module)


class Attend(nn.Module):
    """The step between the projections. It is a module so that `probes` can hook into it."""

    def __init__(self, num_heads: int, dropout: float) -> None:
        super().__init__()
        check_probability("dropout", dropout)
        self.num_heads, self.dropout = num_heads, dropout

    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, causal: bool
    ) -> Tensor:
        dropout = self.dropout if self.training else 0.0
        return fused_kernel(query, key, value, bias, causal, dropout=dropout)


def _bias_for_heads(
    query: Tensor, n_k: int, mask: Tensor | None, key_mask: Tensor | None, causal: bool
) -> Tensor:
    batch, heads, n_q, _ = query.shape
    if mask is not None and (mask := torch.as_tensor(mask)).ndim == 3:
        check_mask(mask, (batch, n_q, n_k))
        mask = mask[:, None]  # (batch, 1, n_q, n_k)
    return combine_masks(query, (batch, heads, n_q, n_k), mask, key_mask, causal)
