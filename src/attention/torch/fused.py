"""The same attention through torch's fused kernels, which never store the scores."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from attention._checks import check_attention, check_probability
from attention.torch._dtypes import result_dtype
from attention.torch.masks import combine_masks

CPU_GROUPS = torch.__version__ >= "2.9"  # Before it, grouped keys build the matrix of scores.


def fused_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    *,
    mask: Tensor | None = None,
    key_mask: Tensor | None = None,
    causal: bool = False,
    scale: float | None = None,
    dropout: float = 0.0,
) -> Tensor:
    """The output of `scaled_dot_product_attention`, computed by torch's fused kernels.

    It is faster, and without dropout it keeps no matrix of scores. The layers use it.

    Args:
        query: `(..., n_q, d_k)`
        key: `(..., n_k, d_k)`
        value: `(..., n_k, d_v)`
        dropout: The probability of dropping an attention weight.

    Returns:
        `(..., n_q, d_v)`

    Examples:
        >>> query, key = torch.zeros(2, 4), torch.zeros(2, 4)
        >>> fused_attention(query, key, torch.tensor([[10.0], [20.0]]), causal=True).tolist()
        [[10.0], [15.0]]
    """
    dtype = result_dtype(query, key, value)
    *leading, n_q, _ = shape = check_attention(query, key, value)
    check_probability("dropout", dropout)
    d_k, d_v = query.shape[-1], value.shape[-1]
    scale = 1 / math.sqrt(d_k) if scale is None else scale
    if scale <= 0:  # Some kernels scale the -inf of their causal mask too, and return NaN.
        query, scale = query * scale, 1.0

    # The kernels take only (batch, heads, n, d), with one d for all three. For anything else
    # torch would quietly build the whole matrix of scores. Columns of zeros change no result.
    def four_axes(x: Tensor) -> Tensor:
        if len(leading) > 2:
            return x.expand(*leading, -1, -1).flatten(0, -4)
        return x[(None,) * (4 - x.ndim)]

    def fit(x: Tensor) -> Tensor:
        x = x if d_k == d_v else F.pad(x, (0, max(d_k, d_v) - x.shape[-1]))
        x = x if x.stride(-1) == 1 else x.contiguous()
        return four_axes(x.to(dtype).expand(*leading, -1, -1))

    query, key, value = fit(query), fit(key), fit(value)
    bias = None
    if mask is not None or key_mask is not None:
        bias = four_axes(combine_masks(query, shape, mask, key_mask, causal))
    output = fused_kernel(query, key, value, bias, causal, scale, dropout)
    return output[..., :d_v].reshape(*leading, n_q, d_v)


def fused_kernel(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    bias: Tensor | None,
    causal: bool,
    scale: float | None = None,
    dropout: float = 0.0,
) -> Tensor:
    """Attend over (batch, heads, n, d) inputs. Keys and values may have fewer heads.

    A `bias` comes from `combine_masks`, and so already holds the causal mask.
    """
    (batch, heads, n_q, d_k), (_, groups, n_k, _) = query.shape, key.shape
    if n_q == 1 and groups < heads and (bias is None or bias.shape[1] == 1):
        # The heads that share a key become that key's queries, so the cache is read once.
        query = query.reshape(batch, groups, heads // groups, d_k)
        output = fused_kernel(query, key, value, bias, False, scale, dropout)
        return output.reshape(batch, heads, 1, value.shape[-1])
    knows_groups = CPU_GROUPS and query.is_cpu  # Some GPU kernels do not.
    if groups != heads and not knows_groups:
        key, value = (x.repeat_interleave(heads // groups, 1) for x in (key, value))

    def run(query: Tensor, bias: Tensor | None = None, causal: bool = False) -> Tensor:
        grouped = key.shape[1] != query.shape[1]
        return F.scaled_dot_product_attention(
            query, key, value, bias, dropout, causal, scale=scale, enable_gqa=grouped
        )

    if bias is not None:
        # Kernels disagree about a query with no key, so it sees all keys and is zeroed after.
        empty = (bias == -torch.inf).all(-1, keepdim=True)
        return run(query, bias.expand(-1, -1, -1, n_k).masked_fill(empty, 0)).masked_fill(empty, 0)
    if not causal or n_q == 1 or n_k == 0:  # A lone query is the last one, and sees every key.
        return run(query)
    if n_q == n_k:
        return run(query, causal=True)
    # torch aligns the first query with the first key, and we align the last with the last.
    # A few queries get a mask. Many are padded or cut to one per key, which needs no mask.
    if 2 * n_q <= n_k:
        return run(query, combine_masks(query, (n_q, n_k), None, None, causal=True))
    output = run(F.pad(query, (0, 0, n_k - n_q, 0)), causal=True)
    return F.pad(output, (0, 0, n_q - n_k, 0))
