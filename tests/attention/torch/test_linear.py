"""The product with a few tokens is F.linear's, whichever way it is computed."""

from unittest import mock

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from attention.torch import linear, row_dots
from tests.attention.frameworks import assert_near, seeded

DOTS = "by_row_dots" if row_dots.ROUTINES else None


@seeded
@given(st.integers(1, 9), st.integers(1, 30), st.integers(1, 7), st.booleans())
def test_row_blocks(blocks, d_out, tokens, turned):
    x, weight = torch.randn(tokens, 10).double()[..., ::2], torch.randn(d_out, 5).double()
    weights = [weight.T.contiguous().T if turned else weight, weight[:2]]
    for found, weight in zip(linear.by_row_blocks(x, weights, blocks), weights, strict=True):
        assert_near(found, F.linear(x, weight))
        assert found.is_contiguous()


@seeded
@given(st.integers(1, 9), st.integers(1, 30), st.integers(1, 7))
def test_far_rows(blocks, d_out, tokens):
    x, weight = torch.randn(tokens, 100)[..., ::2], torch.randn(d_out + 1, 50)[1:]
    found = linear.by_far_rows(x, weight, blocks)
    assert_near(found, F.linear(x, weight), torch.float32)
    assert found.is_contiguous()


@pytest.mark.parametrize(
    ("tokens", "d_in", "d_out", "turned", "far"),
    [
        (1, 256, 8001, False, True),
        (1, 1536, 1536, False, True),
        (1, 768, 768, False, False),
        (1, 3072, 768, False, False),
        (2, 512, 256, False, True),
        (15, 256, 512, False, True),
        (16, 256, 512, False, False),
        (0, 256, 512, False, False),
        (2, 256, 512, True, False),
    ],
)
@torch.no_grad()
def test_intel_reads_far_rows_where_it_gains(monkeypatch, tokens, d_in, d_out, turned, far):
    monkeypatch.setattr(linear, "ROW_BLOCKS", False)
    monkeypatch.setattr(linear, "FAR_ROWS", True)
    monkeypatch.setattr(linear, "by_far_rows", mock.Mock(wraps=linear.by_far_rows))
    torch.manual_seed(0)
    layer, x = linear.Linear(d_in, d_out), torch.randn(tokens, 1, d_in)
    if turned:
        layer.weight.data = layer.weight.T.contiguous().T
    assert_near(layer(x), F.linear(x, layer.weight, layer.bias), torch.float32)
    assert linear.by_far_rows.called == far


@pytest.mark.parametrize("precision", ["medium", "high", "highest"])
def test_far_rows_are_for_full_precision(monkeypatch, precision):
    monkeypatch.setattr(linear, "ROW_BLOCKS", False)
    monkeypatch.setattr(linear, "FAR_ROWS", True)
    torch.set_float32_matmul_precision(precision)
    try:
        found = linear.faster_products(torch.ones(2, 8), [torch.ones(16, 8)])
    finally:
        torch.set_float32_matmul_precision("highest")
    assert (found is not None) == (precision == "highest")


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="needs MKL")
@pytest.mark.parametrize("tokens", [1, 8])
def test_far_rows_are_one_product_over_the_matrix_as_it_lies(tokens):
    x, weight = torch.randn(tokens, 256), torch.randn(1024, 256)
    with torch.profiler.profile(profile_memory=True) as profile:
        linear.by_far_rows(x, weight)
    events = profile.events()
    assert not [event.name for event in events if "addmm" in event.name]
    assert max(event.cpu_memory_usage for event in events) <= tokens * 1024 * 4


@pytest.mark.parametrize(
    ("shape", "dtype", "mode", "way"),
    [
        ((1, 1), torch.float32, torch.no_grad, "by_row_blocks"),
        ((8, 2), torch.float32, torch.inference_mode, "by_row_blocks"),
        ((1, 1), torch.float32, torch.enable_grad, None),
        ((33, 1), torch.float32, torch.no_grad, None),
        ((0, 1), torch.float32, torch.no_grad, None),
        ((1, 1), torch.float32, lambda: torch.autocast("cpu", torch.bfloat16), None),
        ((1, 1), torch.bfloat16, torch.no_grad, DOTS),
        ((1, 1), torch.float16, torch.inference_mode, DOTS),
        ((1, 1), torch.bfloat16, torch.enable_grad, None),
        ((2, 1), torch.bfloat16, torch.no_grad, None),
    ],
)
@torch.no_grad()
def test_only_a_few_tokens_without_gradients_go_another_way(monkeypatch, shape, dtype, mode, way):
    monkeypatch.setattr(linear, "ROW_BLOCKS", True)
    monkeypatch.setattr(linear, "FAR_ROWS", False)
    monkeypatch.setitem(linear.FASTER_FROM, dtype, linear.LARGE)
    ways = ["by_row_blocks", "by_row_dots"]
    for name in ways:
        monkeypatch.setattr(linear, name, mock.Mock(wraps=getattr(linear, name)))
    torch.manual_seed(0)
    layer, x = linear.Linear(512, 256, dtype=dtype), torch.randn(*shape, 512, dtype=dtype)
    with mode():
        assert_near(layer(x), F.linear(x, layer.weight, layer.bias), dtype)
    assert [name for name in ways if getattr(linear, name).called] == [way] * (way is not None)


def test_windows_names_its_processor_in_the_environment(monkeypatch):
    monkeypatch.setattr(linear.Path, "read_text", mock.Mock(side_effect=FileNotFoundError))
    monkeypatch.setenv("PROCESSOR_IDENTIFIER", "AMD64 Family 25 Model 80 Stepping 0, AuthenticAMD")
    assert "AuthenticAMD" in linear._processor()
