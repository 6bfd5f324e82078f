"""The product of a large matrix with a few tokens' vectors, where decoding spends its time.

It should take as long as reading the matrix does. `F.linear` takes up to three times that: see
`by_row_blocks`, `by_far_rows` and `by_row_dots`. `tests/benchmarks/decoding.py speed` times them.
"""

import math
import os
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from attention.torch.row_dots import ONEDNN_FROM, by_row_dots, can_multiply


def _processor() -> str:
    """Return a text that names the processor's maker on Linux and on Windows."""
    try:
        return Path("/proc/cpuinfo").read_text("latin-1")
    except OSError:
        return os.environ.get("PROCESSOR_IDENTIFIER", "")


ROW_BLOCKS = "AuthenticAMD" in _processor()
FAR_ROWS = "GenuineIntel" in _processor() and torch.backends.mkl.is_available()  # type: ignore[no-untyped-call]
LARGE = 100_000  # With fewer weights, a product takes hardly longer than cutting the matrix does.
FEW = 32  # With more tokens, F.linear is about as fast, and needs no copy of the result.
FAR_FEW = 15  # The same limit on Intel's processors, where MKL changes its routine at 16.
FAR_LARGE = 2_000_000  # There, one token gains only on so many weights, and not on a wide matrix.
FASTER_FROM = {torch.float32: LARGE, **ONEDNN_FROM}


class Linear(nn.Linear):
    """`nn.Linear`, computed by `linear`."""

    def reset_parameters(self) -> None:
        if not self.weight.is_meta:  # There, an older torch imports SymPy to draw nothing.
            super().reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`F.linear`, in another way where that is faster."""
    if (
        type(weight) is nn.Parameter  # A quantised or sharded one has its own product.
        and weight.numel() >= FASTER_FROM.get(x.dtype, math.inf)
        and not (torch.is_grad_enabled() or torch.compiler.is_compiling())
        and weight.is_cpu
        and x.dtype == weight.dtype
        and x.shape[-1] == weight.shape[1]
        and not torch.is_autocast_enabled("cpu")
        and (outputs := faster_products(x, [weight]))
    ):
        return outputs[0] if bias is None else outputs[0].add_(bias)
    return F.linear(x, weight, bias)


def faster_products(x: Tensor, weights: list[Tensor]) -> list[Tensor] | None:
    """Multiply `(..., d_in)` by each matrix, or return None if `F.linear` is as fast."""
    if x.dtype != torch.float32:
        return by_row_dots(x, weights) if can_multiply(x) else None
    if x.ndim != 2:
        outputs = faster_products(x.reshape(-1, x.shape[-1]), weights)
        return outputs and [output.view(*x.shape[:-1], -1) for output in outputs]
    if ROW_BLOCKS and 0 < x.shape[0] <= FEW:
        return by_row_blocks(x, weights, max(torch.get_num_threads(), 2))
    if FAR_ROWS and 0 < x.shape[0] <= FAR_FEW and _full_precision():
        least = max(x.shape[1], FAR_LARGE // x.shape[1]) if x.shape[0] == 1 else 0
        if all(weight.shape[0] >= least and weight.is_contiguous() for weight in weights):
            return [by_far_rows(x, weight) for weight in weights]
    return None


def _full_precision() -> bool:
    """A lower one sends float32 products to oneDNN, where `by_far_rows` is many times slower."""
    if matmul := getattr(torch.backends.mkldnn, "matmul", None):  # New in torch 2.9.
        return matmul.fp32_precision in ("none", "ieee")
    return torch.get_float32_matmul_precision() == "highest"


def by_row_blocks(x: Tensor, weights: list[Tensor], blocks: int) -> list[Tensor]:
    """Cut each matrix into a batch of blocks of rows.

    On AMD's processors, MKL gives a small float32 product to one thread and a slow routine, but
    shares a batch among all threads. For one token, blocks times a column is twice as fast as a
    row times blocks; from five tokens on, it is the slower.
    """
    (tokens, d_in), outputs = x.shape, []
    x = x.contiguous()
    repeated = x.T.expand(blocks, -1, -1) if tokens <= 4 else x.expand(blocks, -1, -1)
    for weight in weights:
        rows, left = divmod(weight.shape[0], blocks)
        cut = (weight[:-left] if left else weight).view(blocks, rows, d_in)
        if tokens == 1:
            output = torch.bmm(cut, repeated).view(1, -1)
        elif tokens <= 4:
            output = torch.bmm(cut, repeated).view(-1, tokens).T.contiguous()
        else:
            output = torch.bmm(repeated, cut.mT).transpose(0, 1).flatten(1).contiguous()
        outputs.append(torch.cat([output, F.linear(x, weight[-left:])], 1) if left else output)
    return outputs


def by_far_rows(x: Tensor, weight: Tensor, blocks: int = 16) -> Tensor:
    """Multiply by the first row of every block, then by the second of every block, and so on.

    On Intel's processors, MKL reads several rows at once. Neighbouring rows are short runs of
    memory, each over before the processor has learnt to fetch it ahead. Rows from far apart go on
    where the last ones ended. The matrix must be contiguous.
    """
    d_out, d_in = weight.shape
    rows, left = divmod(d_out, blocks)
    cut = weight.as_strided((rows, d_in, blocks), (d_in, 1, rows * d_in))
    output = torch.bmm(x.contiguous().expand(rows, -1, -1), cut)
    output = output.permute(1, 2, 0).contiguous().flatten(1)
    return torch.cat([output, F.linear(x, weight[-left:])], 1) if left else output
