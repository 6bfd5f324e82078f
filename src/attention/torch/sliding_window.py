"""A sliding window: a token sees only the tokens near it, so the cache can forget the rest."""

from typing import Any

import torch
from torch import Tensor

from attention._checks import check_count, check_shape
from attention.torch.cache import KVCache, LayerState
from attention.torch.masks import combine_masks
from attention.torch.multi_head import MultiHeadAttention


class SlidingWindowAttention(MultiHeadAttention):
    """Attention to the keys that are less than `window` positions from the query, as in Mistral.

    Its cache keeps the last `window - 1` tokens, however long the text grows. Masks still cover
    the whole text, and padding takes up places in the window.

    The options are those of `MultiHeadAttention`.

    Args:
        window: How many tokens a query sees under the causal mask, counting its own.
        **options: Other arguments of `MultiHeadAttention`, by name.

    Examples:
        >>> layer, cache = SlidingWindowAttention(d_model=8, num_heads=2, window=2), KVCache()
        >>> (weights,) = attention_weights(layer, torch.ones(1, 3, 8), causal=True, cache=cache)
        >>> weights[0, 0].round(decimals=2).tolist()
        [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.0, 0.5, 0.5]]
        >>> cache.length, cache.nbytes
        (3, 64)
    """

    def __init__(self, d_model: int, num_heads: int, *, window: int, **options: Any) -> None:
        check_count("window", window)
        super().__init__(d_model, num_heads, **options)
        self.window = window

    def _mix(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        bias: Tensor | None,
        causal: bool,
        cache: KVCache | None,
    ) -> Tensor:
        if cache is not None:
            key, value = cache.state(self, RollingCache).extend(key, value, keep=self.window - 1)
        n_q, n_k = query.shape[2], key.shape[2]
        if bias is not None:
            bias = last(bias, n_k, axis=3)  # The columns of forgotten keys go too.

        if max(n_q, n_k) > self.window:  # Otherwise every key is near.
            everything = torch.ones(n_q, n_k, dtype=torch.bool, device=query.device)
            own = n_k - n_q  # The diagonal on which each query meets its own key.
            near = everything.triu(own - self.window + 1).tril(own + self.window - 1)
            band = combine_masks(query, (1, 1, n_q, n_k), near, None, causal)
            bias = band if bias is None else bias + band
        return super()._mix(query, key, value, bias, causal, cache=None)


class RollingCache(LayerState):
    """The keys and values of the last few tokens: as new ones come in, the oldest fall out."""

    keys: Tensor
    values: Tensor

    def append(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        batch, heads, n, d_head = key.shape
        if self.length:
            check_shape("the keys in this cache", self.keys, batch, heads, "n", d_head)
            key = torch.cat([self.keys.to(key), key], 2)
            value = torch.cat([self.values.to(value), value], 2)
        self.keys, self.values, self.length = key, value, self.length + n
        return key, value

    def extend(self, key: Tensor, value: Tensor, keep: int) -> tuple[Tensor, Tensor]:
        key, value = self.append(key, value)
        # A slice would hold on to the memory of the whole, and a clone does not.
        self.keys, self.values = last(key, keep, axis=2).clone(), last(value, keep, axis=2).clone()
        return key, value


def last(x: Tensor, n: int, axis: int) -> Tensor:
    """Return the last `n` entries along an axis, or all if there are fewer."""
    n = min(n, x.shape[axis])
    return x.narrow(axis, x.shape[axis] - n, n)
