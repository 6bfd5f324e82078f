"""Linear attention: with no softmax, all keys and values so far add up to one matrix."""

import torch
from torch import Tensor, nn

from attention._checks import check_shape, head_size
from attention.torch._dtypes import no_autocast, widen
from attention.torch._recurrent import CHUNK, Memory, find_padding, unit
from attention.torch.cache import KVCache
from attention.torch.heads import merge_heads, split_heads
from attention.torch.linear import Linear
from attention.torch.norms import rms_norm
from attention.torch.positions import Rotation


class LinearAttention(nn.Module):
    """Causal attention with no softmax: each token writes `S += kᵀ v`, and then reads `q S`.

    Queries and keys have length 1, and each head's output goes through RMSNorm. The cache is one
    `(d_head, d_head)` matrix for each head, however long the text grows.

    Args:
        d_model: The size of a token's vector.
        num_heads: The number of heads. It must divide `d_model`.
        eps: A small number under the square root that prevents division by zero.

    Examples:
        >>> layer, cache = LinearAttention(d_model=8, num_heads=2), KVCache()
        >>> for n in (5, 500):
        ...     output = layer(torch.ones(1, n, 8), causal=True, cache=cache)
        ...     print(cache.length, cache.nbytes)
        5 128
        505 128
    """

    def __init__(self, d_model: int, num_heads: int, *, eps: float = 1e-6) -> None:
        super().__init__()
        d_head = head_size(d_model, num_heads, None)
        self.d_model, self.num_heads, self.eps = d_model, num_heads, eps
        self.query = Linear(d_model, d_model, bias=False)
        self.key = Linear(d_model, d_model, bias=False)
        self.value = Linear(d_model, d_model, bias=False)
        self.norm_weight = nn.Parameter(torch.ones(d_head))
        self.output = Linear(d_model, d_model, bias=False)

    def forward(
        self,
        x: Tensor,
        *,
        mask: Tensor | None = None,
        key_mask: Tensor | None = None,
        causal: bool = True,
        cache: KVCache | None = None,
        rotate: Rotation | None = None,
    ) -> Tensor:
        """`(batch, n, d_model) → (batch, n, d_model)`

        Args:
            x: `(batch, n, d_model)`
            mask: Refused: there is no matrix of scores to apply it to.
            key_mask: `(batch, n_k)`, `True` for real tokens. Padding writes nothing. A token
                that is already in the cache cannot be hidden later.
            causal: It must be `True`.
            cache: What the layer remembers of earlier tokens. The new ones are added to it.
            rotate: A function applied to the queries and the new keys, such as `rope`.
        """
        check_shape("x", x, "batch", "n", self.d_model)
        padding = find_padding(self, x, mask, key_mask, causal, cache)
        x = x.masked_fill(padding[..., None], 0)  # With no biases, its keys are zeros too.
        projected, _ = widen(self.query(x), self.key(x), self.value(x))
        query, key, value = (split_heads(each, self.num_heads) for each in projected)
        query, key = unit(query), unit(key)
        if rotate is not None:
            query, key = rotate(query), rotate(key)

        state = Memory() if cache is None else cache.state(self, Memory)
        memory, outputs = state.recall(key), []
        chunks = (torch.split(each, CHUNK, 2) for each in (query, key, value))
        with no_autocast(x):
            for q, k, v in zip(*chunks, strict=True):  # (batch, heads, chunk, d_head)
                outputs.append(q @ memory + (q @ k.mT).tril() @ v)  # Earlier chunks, and this one.
                memory = memory + k.mT @ v
        state.matrix, state.length = memory, state.length + x.shape[1]

        # The sums grow with the text, and may not fit into 16 bits before they are normalised.
        heads = rms_norm(torch.cat(outputs, 2), self.norm_weight, eps=self.eps)
        output: Tensor = self.output(merge_heads(heads).to(x.dtype))
        return output
