"""Latent attention: the cache keeps one short vector for each token, which all heads read."""

import math

import torch
from torch import Tensor, nn

from attention._checks import check_count, check_shape, head_size
from attention.torch.cache import KVCache
from attention.torch.heads import merge_heads, split_heads
from attention.torch.linear import Linear
from attention.torch.multi_head import Attend, _bias_for_heads
from attention.torch.positions import Rotation


class LatentAttention(nn.Module):
    """Multi-head latent attention (MLA), as in DeepSeek-V2 and V3.

    Every head makes its keys and values from one shared latent. The cache keeps that latent and
    one rotary key: `d_latent + d_rope` numbers for each token, whatever the number of heads.

    Args:
        d_model: The size of a token's vector.
        num_heads: The number of heads.
        d_latent: The size of the latent.
        d_rope: The size of the extra part of a query and a key, which alone RoPE turns.
        d_head: The size of a head. By default, `d_model / num_heads`.
        eps: A small number under the square root that prevents division by zero.
        dropout: The probability of dropping an attention weight.

    Examples:
        >>> layer, cache = LatentAttention(32, 4, d_latent=6, d_rope=2), KVCache()
        >>> layer(torch.ones(1, 5, 32), causal=True, cache=cache).shape
        torch.Size([1, 5, 32])
        >>> cache.nbytes == 5 * (6 + 2) * 4
        True
    """

    def __init__(
        self,
        d_model: int,
        num_heads: int,
        *,
        d_latent: int,
        d_rope: int,
        d_head: int | None = None,
        eps: float = 1e-6,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        d_head = head_size(d_model, num_heads, d_head)
        check_count("d_latent", d_latent)
        check_count("d_rope", d_rope)
        if d_rope % 2:
            raise ValueError(f"d_rope must be even, because RoPE turns pairs, got {d_rope}")
        self.d_model, self.num_heads = d_model, num_heads
        self.d_head, self.d_latent, self.d_rope = d_head, d_latent, d_rope

        self.query = Linear(d_model, num_heads * (d_head + d_rope), bias=False)
        self.down = Linear(d_model, d_latent, bias=False)
        self.latent_norm = nn.RMSNorm(d_latent, eps)
        self.rotary_key = Linear(d_model, d_rope, bias=False)
        # One matrix for each head. They are not layers, because they multiply from either side.
        shape, bound = (num_heads, d_latent, d_head), 1 / math.sqrt(d_latent)
        self.key_up = nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
        self.value_up = nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
        self.attend = Attend(num_heads, dropout)
        self.output = Linear(num_heads * d_head, d_model, bias=False)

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
        check_shape("x", x, "batch", "n", self.d_model)
        queries = split_heads(self.query(x), self.num_heads)
        query, rotary_query = queries[..., : self.d_head], queries[..., self.d_head :]
        latent = self.latent_norm(self.down(x).to(self.latent_norm.weight.dtype))[:, None]
        rotary_key = self.rotary_key(x)[:, None]  # (batch, 1, n, d_rope)
        if rotate is not None:
            rotary_query, rotary_key = rotate(rotary_query), rotate(rotary_key)

        n_past, bias = 0 if cache is None else cache._length_of(self), None
        if mask is not None or key_mask is not None:  # A refused mask leaves the cache as it was.
            bias = _bias_for_heads(query, n_past + x.shape[1], mask, key_mask, causal)
        rows = torch.cat([latent, rotary_key], -1)  # (batch, 1, n_k, d_latent + d_rope)
        if cache is not None:  # The rows serve as keys and as values, so they are stored once.
            rows, _ = cache.extend(self, rows, rows[..., :0])

        # The fused kernel wants values as wide as keys, so both ways blend d_rope spare columns.
        if n_past:  # Absorb the up-projections: nothing is computed again for the old tokens.
            query = torch.cat([query @ self.key_up.mT, rotary_query], -1)
            # `attend` divides by the root of this wider query's size, and not of the head's.
            query = query * math.sqrt(query.shape[-1] / (self.d_head + self.d_rope))
            blend = self.attend(query, rows, rows, bias, causal)[..., : self.d_latent]
            heads = blend @ self.value_up
        else:  # Expand the latents: heads are narrower, which pays when there are many queries.
            shared = rotary_key.expand_as(rotary_query)
            query = torch.cat([query, rotary_query], -1)
            key = torch.cat([latent @ self.key_up, shared], -1)
            value = torch.cat([latent @ self.value_up, shared], -1)
            heads = self.attend(query, key, value, bias, causal)[..., : self.d_head]
        output: Tensor = self.output(merge_heads(heads))
        return output
