"""The routine that we call by its address gives F.linear's result, or leaves the work to it."""

import ctypes
from contextlib import nullcontext
from unittest import mock

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from torch.autograd import forward_ad
from torch.utils.flop_counter import FlopCounterMode

from attention.torch import GPT, GPTConfig, heads_off, row_dots, stream_tokens
from attention.torch.linear import FASTER_FROM, Linear
from tests.attention.frameworks import seeded

pytestmark = pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="needs x86 with AVX2"
)
DTYPES = [torch.bfloat16, torch.float16]


def whole(*shape, dtype=torch.bfloat16):
    """Small whole numbers, whose sums are exact in any order."""
    return torch.randint(-2, 3, shape).to(dtype)


@pytest.fixture
def layer(monkeypatch):
    monkeypatch.setitem(FASTER_FROM, torch.bfloat16, 0)
    torch.manual_seed(0)
    layer = Linear(512, 256, bias=False, dtype=torch.bfloat16).requires_grad_(False)
    layer.weight.copy_(whole(256, 512))
    with torch.no_grad():
        yield layer


def test_torch_still_exports_both_routines():
    assert list(row_dots.ROUTINES) == DTYPES


@seeded
@given(st.sampled_from(DTYPES), st.integers(1, 200), st.integers(1, 200), st.integers(0, 3))
def test_any_size_and_any_start_in_memory(dtype, rows, d_in, start):
    x = whole(1, 2 * d_in, dtype=dtype)[:, ::2]
    weight = whole(start + rows * d_in, dtype=dtype)[start:].view(rows, d_in)
    expected = F.linear(x.float(), weight.float()).to(dtype)
    with mock.patch.object(F, "linear", side_effect=AssertionError):
        assert torch.equal(*row_dots.by_row_dots(x, [weight]), expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_what_the_result_is_written_over_does_not_count(dtype, monkeypatch):
    monkeypatch.setattr(torch.Tensor, "new_empty", lambda x, *shape: x.new_full(shape, torch.nan))
    x, weight = whole(1, 40, dtype=dtype), whole(9, 40, dtype=dtype)
    assert torch.equal(*row_dots.by_row_dots(x, [weight]), F.linear(x, weight))


@pytest.fixture
def onednn_products(capfd):
    """Count the products that oneDNN logs. It logs none on a processor without 16-bit support."""

    def count(work):
        with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
            work()
        return capfd.readouterr().out.count(",exec,cpu,matmul")

    return count


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("d_model", [32, 64, 128, 256])
@pytest.mark.parametrize("hooked", [False, True])
def test_after_the_prompt_no_product_reaches_onednn(onednn_products, dtype, d_model, hooked):
    model = GPT(GPTConfig(400, 8, d_model, 4, 2)).to(dtype)
    with heads_off(model, [(0, 0), (1, 0)]) if hooked else nullcontext():
        tokens = stream_tokens(model, [1, 2], 4)
        next(tokens)
        assert onednn_products(lambda: [next(tokens) for _ in range(3)]) == 0


@pytest.mark.parametrize("dtype", DTYPES)
def test_smaller_matrices_never_go_to_onednn(onednn_products, dtype):
    rows = row_dots.ONEDNN_FROM.get(dtype, 10**6) // 64
    x, weight = whole(1, 1, 64, dtype=dtype), whole(rows, 64, dtype=dtype)
    assert onednn_products(lambda: F.linear(x, weight)) == 0


@pytest.mark.parametrize("shape", [(512,), (1, 512), (1, 1, 512), (1, 1, 1, 512), (1, 2, 512)])
def test_a_token_keeps_its_axes_and_gets_the_bias(layer, shape):
    layer.bias = torch.nn.Parameter(whole(256))
    x = whole(*shape)
    assert torch.equal(layer(x), F.linear(x, layer.weight, layer.bias))


def test_a_matrix_in_another_layout_goes_to_f_linear():
    x, weights = whole(1, 8), [whole(8, 5).T, whole(5, 16)[:, ::2], whole(1, 8).expand(5, 8)]
    for found, weight in zip(row_dots.by_row_dots(x, weights), weights, strict=True):
        assert torch.equal(found, F.linear(x, weight))


@pytest.mark.parametrize("weight", [whole(5, 9), whole(5, 7), whole(5, 8, dtype=torch.float16)])
def test_a_matrix_that_does_not_fit_raises_torchs_error(weight):
    with pytest.raises(RuntimeError, match=r"shapes|dtype"):
        row_dots.by_row_dots(whole(1, 8), [weight])


@pytest.mark.parametrize("error", [OSError, ValueError])
def test_a_build_without_the_routines_has_none(monkeypatch, error):
    monkeypatch.setattr(ctypes, "CDLL", mock.Mock(side_effect=error))
    assert row_dots._find() == {}


def test_a_processor_without_avx2_has_none(monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "DEFAULT")
    assert row_dots._find() == {}


@pytest.mark.filterwarnings("ignore")  # torch warns of every trace.
def test_a_trace_holds_the_product(layer):
    traced, x = torch.jit.trace(layer, whole(1, 512)), whole(1, 512)
    assert torch.equal(traced(x), F.linear(x, layer.weight))


def test_the_product_is_counted(layer):
    with FlopCounterMode(display=False) as counter:
        layer(whole(1, 512))
    assert counter.get_total_flops() == 2 * 512 * 256


def test_vmap(layer):
    x = whole(3, 1, 512)
    assert torch.equal(torch.vmap(layer)(x), F.linear(x, layer.weight))


@pytest.mark.filterwarnings("ignore")  # torch's first dual tensor warns of torch.jit.script.
def test_a_tangent_goes_through(layer):
    tangent = whole(1, 512)
    with forward_ad.dual_level():
        y = layer(forward_ad.make_dual(whole(1, 512), tangent))
        assert torch.equal(forward_ad.unpack_dual(y).tangent, F.linear(tangent, layer.weight))
