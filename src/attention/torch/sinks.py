"""Attention sinks: a sliding window that never forgets the first few tokens."""

from typing import Any

import torch
from torch import Tensor

from attention._checks import check_count
from attention.torch.cache import KVCache
from attention.torch.masks import combine_masks
from attention.torch.multi_head import MultiHeadAttention
from attention.torch.sliding_window import RollingCache


class SinkAttention(MultiHeadAttention):
    """Attention to a sliding window and to the first tokens, where heads put their spare weight.

    Its cache keeps at most `sinks + window - 1` tokens. The sinks are the first tokens that are
    not padding. Every token keeps its position in the text, so the context does not grow.

    The options are those of `MultiHeadAttention`.

    Args:
        window: How many tokens a query sees under the causal mask, counting its own.
        sinks: How many of the first tokens it sees as well.
        **options: Other arguments of `MultiHeadAttention`, by name.

    Examples:
        >>> layer = SinkAttention(d_model=8, num_heads=2, window=1, sinks=1)
        >>> (weights,) = attention_weights(layer, torch.ones(1, 3, 8), causal=True)
        >>> weights[0, 0].round(decimals=2).tolist()
        [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.5, 0.0, 0.5]]
    """

    def __init__(
        self, d_model: int, num_heads: int, *, window: int, sinks: int = 4, **options: Any
    ) -> None:
        check_count("window", window)
        check_count("sinks", sinks, least=0)
        super().__init__(d_model, num_heads, **options)
        self.window, self.sinks = window, sinks

    def _mix(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        bias: Tensor | None,
        causal: bool,
        cache: KVCache | None,
    ) -> Tensor:
        state = SinkCache() if cache is None else cache.state(self, SinkCache)
        key, value, places = state.add(key, value)  # places: (batch, n_k), in the whole text
        (batch, _, n_q, _), n = query.shape, state.length
        if bias is None:
            bias = combine_masks(query, (1, 1, n_q, n), None, None, causal)
        bias = bias.expand(batch, -1, n_q, n)

        real = (bias > -torch.inf).flatten(1, 2).any(1)  # (batch, n): no query sees padding.
        sink = (real & (real.cumsum(-1) <= self.sinks)).gather(-1, places)  # (batch, n_k)
        distance = torch.arange(n - n_q, n, device=key.device)[:, None] - places[:, None]
        seen = sink[:, None] | (distance.abs() < self.window)  # (batch, n_q, n_k)
        bias = bias.take_along_dim(places[:, None, None], -1)  # Only the columns of these keys.
        bias = bias.masked_fill(~seen[:, None], -torch.inf)

        if cache is not None:
            state.keep(self.sinks + self.window - 1, sink)
        return super()._mix(query, key, value, bias, causal=False, cache=None)


class SinkCache(RollingCache):
    """The keys and values of the first and the last few tokens, and their places in the text."""

    places: Tensor

    def add(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        batch, _, n, _ = key.shape
        places = torch.arange(self.length, self.length + n, device=key.device).expand(batch, n)
        self.places = torch.cat([self.places.to(places), places], 1) if self.length else places
        return *self.append(key, value), self.places

    def keep(self, count: int, sink: Tensor) -> None:
        """Forget all but `count` tokens: the sinks stay, and then the latest."""
        priority = self.places + self.length * sink
        kept = priority.topk(min(count, priority.shape[1])).indices.sort().values
        self.places = self.places.gather(1, kept)
        self.keys = self.keys.take_along_dim(kept[:, None, :, None], 2)
        self.values = self.values.take_along_dim(kept[:, None, :, None], 2)
