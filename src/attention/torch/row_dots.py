"""torch's own routine for a 16-bit matrix times one vector, called without `F.linear`.

Where the processor has 16-bit instructions, `F.linear` calls oneDNN instead, which takes up to
twice as long for one token, and only a switch of the whole process turns that off. No operator of
torch leads to the routine there, but its library exports the address.
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_float, c_int, c_uint16, c_void_p
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.autograd import forward_ad

# These C++ names spell out the types of the arguments, so a changed routine is not found.
_WINDOWS = sys.platform == "win32"
_BFLOAT16, _FLOAT16 = (
    [
        "?AVX2@?$DispatchStub@P6AXHHUBFloat16@c10@@PEBU12@H1H0PEAU12@H@ZUbf16_gemv_trans_stub_"
        "DECLARE_DISPATCH_type@native@at@@@native@at@@2P6AXHHUBFloat16@c10@@PEBU45@H1H0PEAU45@H@ZEA",
        "?AVX2@?$DispatchStub@P6AXHHMPEBUHalf@c10@@H0HMPEAU12@H@ZUfp16_gemv_trans_stub_"
        "DECLARE_DISPATCH_type@native@at@@@native@at@@2P6AXHHMPEBUHalf@c10@@H0HMPEAU45@H@ZEA",
    ]
    if _WINDOWS
    else [
        "_ZN2at6native12DispatchStubIPFviiN3c108BFloat16EPKS3_iS5_iS3_PS3_iENS0_42"
        "bf16_gemv_trans_stub_DECLARE_DISPATCH_typeEE4AVX2E",
        "_ZN2at6native12DispatchStubIPFviifPKN3c104HalfEiS5_ifPS3_iENS0_42"
        "fp16_gemv_trans_stub_DECLARE_DISPATCH_typeEE4AVX2E",
    ]
)


def _find() -> dict[torch.dtype, tuple[Callable[..., None], float]]:
    """Return each type's routine, which is BLAS's `gemv`, with the way that it writes 1."""

    def routine(name: str, factor: Any) -> Any:
        array = c_void_p, c_int  # An address and a stride.
        kind = ctypes.CFUNCTYPE(None, c_int, c_int, factor, *array, *array, factor, *array)
        return kind.in_dll(ctypes.CDLL("torch_cpu.dll" if _WINDOWS else "libtorch_cpu.so"), name)

    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return {}
    try:
        return {
            torch.bfloat16: (routine(_BFLOAT16, c_uint16), 0x3F80),
            torch.float16: (routine(_FLOAT16, c_float), 1.0),
        }
    except (OSError, ValueError):  # Another build of torch, where F.linear has to do.
        return {}


ROUTINES = _find()
# From so many weights on, F.linear calls oneDNN, in each type that the processor supports.
ONEDNN_FROM = {
    dtype: 16**3 + 1
    for dtype, name in [(torch.bfloat16, "bf16"), (torch.float16, "fp16")]
    if dtype in ROUTINES and getattr(torch.ops.mkldnn, f"_is_mkldnn_{name}_supported", bool)()
}


def can_multiply(x: Tensor) -> bool:
    """Whether `x` is one 16-bit token, and nothing records the operators that it goes through."""
    return (
        x.dtype in ROUTINES
        and not (torch._C._is_tracing() or torch._C._len_torch_dispatch_stack())
        and not torch._C._are_functorch_transforms_active()
        and type(x) is Tensor
        and x.numel() == x.shape[-1]
        and x.is_cpu
        and forward_ad.unpack_dual(x).tangent is None  # type: ignore[no-untyped-call]
    )


def by_row_dots(x: Tensor, weights: list[Tensor]) -> list[Tensor]:
    """Take the dot product of `x`, one token, with each row of each matrix."""
    (routine, one), x, outputs = ROUTINES[x.dtype], x.contiguous(), []
    for weight in weights:
        rows, d_in = weight.shape
        # The routine reads plain memory and checks nothing.
        if (
            weight.dtype == x.dtype
            and d_in == x.numel()
            and weight.is_cpu
            and weight.is_contiguous()
        ):
            y = x.new_empty(*x.shape[:-1], rows)
            routine(d_in, rows, one, weight.data_ptr(), d_in, x.data_ptr(), 1, 0, y.data_ptr(), 1)
            outputs.append(y)
        else:
            outputs.append(F.linear(x, weight))
    return outputs
