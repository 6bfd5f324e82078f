"""Gated DeltaNet: linear attention that corrects what it has stored, and can forget it."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from attention._checks import check_count, check_multiple, check_shape, head_size
from attention.torch._dtypes import no_autocast, widen
from attention.torch._recurrent import CHUNK, Memory, find_padding, unit
from attention.torch.cache import KVCache
from attention.torch.heads import merge_heads, split_heads
from attention.torch.linear import Linear
from attention.torch.norms import rms_norm
from attention.torch.positions import Rotation


class DeltaMemory(Memory):
    """The matrices, and the last few real tokens, which the convolution will need again."""

    recent: Tensor


class GatedDeltaNet(nn.Module):
    """Linear attention with the gated delta rule, as in Qwen3-Next.

    Each token fades the memory, `S *= alpha`, corrects it, `S += beta kᵀ (v - k S)`, and then
    reads `q S`. It chooses its own `alpha` and `beta`, between 0 and 1.

    Args:
        d_model: The size of a token's vector.
        num_heads: The number of heads.
        num_key_heads: Fewer heads for queries and keys, each shared by a group of heads.
            By default, `num_heads`.
        d_head: The size of a head. By default, `d_model / num_heads`.
        conv_size: How many tokens, counting its own, go into a token's query, key and value.
        eps: A small number under the square root that prevents division by zero.

    Examples:
        >>> layer, cache = GatedDeltaNet(d_model=8, num_heads=2), KVCache()
        >>> for n in (5, 500):
        ...     output = layer(torch.ones(1, n, 8), causal=True, cache=cache)
        ...     print(cache.length, cache.nbytes)
        5 416
        505 416
    """

    def __init__(
        self,
        d_model: int,
        num_heads: int,
        *,
        num_key_heads: int | None = None,
        d_head: int | None = None,
        conv_size: int = 4,
        eps: float = 1e-6,
    ) -> None:
        super().__init__()
        num_key_heads = num_heads if num_key_heads is None else num_key_heads
        d_head = head_size(d_model, num_heads, d_head)
        check_count("conv_size", conv_size)
        check_multiple("num_heads", num_heads, "num_key_heads", num_key_heads)
        self.d_model, self.d_head, self.eps = d_model, d_head, eps
        self.num_heads, self.num_key_heads = num_heads, num_key_heads
        self.widths = [num_key_heads * d_head, num_key_heads * d_head, num_heads * d_head]

        self.query, self.key, self.value = (Linear(d_model, d, bias=False) for d in self.widths)
        bound = 1 / math.sqrt(conv_size)
        self.conv = nn.Parameter(torch.empty(sum(self.widths), conv_size).uniform_(-bound, bound))
        self.beta = Linear(d_model, num_heads, bias=False)
        # alpha = exp(-rate * softplus(decay(x))). At first the heads keep 99% to 85% at a step.
        self.decay = Linear(d_model, num_heads)
        nn.init.constant_(self.decay.bias, math.log(0.01))
        self.log_rate = nn.Parameter(torch.linspace(0, math.log(16), num_heads))
        self.norm_weight = nn.Parameter(torch.ones(d_head))
        self.gate = Linear(d_model, num_heads * d_head, bias=False)
        self.output = Linear(num_heads * d_head, d_model, bias=False)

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
            rotate: Not used: the layer knows the order of the tokens without it.
        """
        check_shape("x", x, "batch", "n", self.d_model)
        padding = find_padding(self, x, mask, key_mask, causal, cache)
        x = x.masked_fill(padding[..., None], 0)
        state = DeltaMemory() if cache is None else cache.state(self, DeltaMemory)

        projected = torch.cat([self.query(x), self.key(x), self.value(x)], -1)
        (projected, beta, decay), _ = widen(projected, self.beta(x), self.decay(x))
        mixed, recent = self._convolve(projected, padding, state)
        query, key, value = torch.split(F.silu(mixed), self.widths, -1)
        group = self.num_heads // self.num_key_heads
        query, key = (
            unit(split_heads(each, self.num_key_heads)).repeat_interleave(group, 1)
            for each in (query, key)
        )
        value = split_heads(value, self.num_heads)  # (batch, heads, n, d_head)
        beta, log_alpha = (  # (batch, heads, n, 1). Padding neither writes nor fades.
            split_heads(each.masked_fill(padding[..., None], 0), self.num_heads)
            for each in (beta.sigmoid(), -self.log_rate.to(decay).exp() * F.softplus(decay))
        )

        memory, outputs = state.recall(key), []
        inputs = query / math.sqrt(self.d_head), key, value, beta, log_alpha
        with no_autocast(x):
            for chunk in zip(*(torch.split(each, CHUNK, 2) for each in inputs), strict=True):
                read, memory = delta_chunk(memory, *chunk)
                outputs.append(read)
        state.matrix, state.recent, state.length = memory, recent, state.length + x.shape[1]

        heads = merge_heads(rms_norm(torch.cat(outputs, 2), self.norm_weight, eps=self.eps))
        output: Tensor = self.output(heads.to(x.dtype) * F.silu(self.gate(x)))
        return output

    def _convolve(self, new: Tensor, padding: Tensor, state: DeltaMemory) -> tuple[Tensor, Tensor]:
        """Blend each component with its last few values. Also return the tokens to remember."""
        (batch, n, width), keep = new.shape, self.conv.shape[1] - 1
        recent = state.recent.to(new) if state.length else new.new_zeros(batch, keep, width)
        check_shape("the tokens in this cache", recent, batch, keep, width)
        # Padding moves to the front and back again, so that it never parts two real tokens.
        real = F.pad(~padding, (keep, 0), value=True)
        order = real.byte().argsort(dim=1, stable=True)[..., None].expand(-1, -1, width)
        tokens = torch.cat([recent, new], 1).gather(1, order)  # (batch, keep + n, width)
        blended = torch.zeros_like(new)
        for offset, weights in enumerate(self.conv.T):
            blended = blended + weights * tokens[:, offset : offset + n]
        blended = torch.zeros_like(tokens).scatter(1, order[:, keep:], blended)
        return blended[:, keep:], tokens[:, n:].clone()


def delta_chunk(
    memory: Tensor, query: Tensor, key: Tensor, value: Tensor, beta: Tensor, log_alpha: Tensor
) -> tuple[Tensor, Tensor]:
    """Run the gated delta rule over several tokens at once. Return their outputs and the memory.

    The rule is linear attention in which a token writes its correction in place of its value.
    A correction depends on the earlier ones linearly, so one triangular solve finds them all.
    """
    n, faded = key.shape[2], log_alpha.cumsum(2)  # The log of what is left of the old memory.
    future = torch.ones(n, n, dtype=torch.bool, device=key.device).triu(1)
    left = (faded - faded.mT).masked_fill(future, -torch.inf).exp()  # Of write j, at token i.

    errors = beta * (value - faded.exp() * (key @ memory))  # If no token of the chunk had written.
    overlaps = beta * (key @ key.mT) * left  # Only the part below the diagonal is read.
    corrections = torch.linalg.solve_triangular(overlaps, errors, upper=False, unitriangular=True)

    output = faded.exp() * (query @ memory) + (query @ key.mT * left) @ corrections
    total = log_alpha.sum(2, keepdim=True)
    return output, total.exp() * memory + (key * (faded[:, :, -1:] - faded).exp()).mT @ corrections
