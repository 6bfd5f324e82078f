"""The layers, in values and gradients, against torch.nn."""

import copy
import re

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from attention.torch import (
    DecoderLayer,
    EncoderLayer,
    FeedForward,
    KVCache,
    MultiHeadAttention,
    causal_mask,
    padding_mask,
)
from attention.torch.feed_forward import ACTIVATIONS
from tests.attention.frameworks import assert_near, randomised, seeded

fewer = settings(seeded, max_examples=40)
layer_options = st.fixed_dictionaries(
    {
        "norm_first": st.booleans(),
        "bias": st.booleans(),
        "activation": st.sampled_from(["relu", "gelu", nn.ReLU(), nn.GELU(), nn.GELU("tanh")]),
        "layer_norm_eps": st.sampled_from([1e-5, 0.1]),
        "nhead": st.sampled_from([1, 2, 4]),
    }
)
lengths = st.lists(st.integers(1, 6), min_size=2, max_size=2)
COMMON = {"d_model": 8, "dim_feedforward": 12, "dropout": 0, "batch_first": True}


def draw(real):
    return torch.randn(*real.shape, 8, dtype=torch.float64, requires_grad=True)


def assert_twins(ours, theirs, output, expected, inputs):
    """Compare outputs and the gradients of the inputs and of every parameter."""
    assert_near(output, expected)
    direction = torch.randn_like(output)
    actual = torch.autograd.grad(output, [*inputs, *ours.parameters()], direction)
    wanted = torch.autograd.grad(expected, [*inputs, *theirs.parameters()], direction)
    # from_torch knows which parameter is which, so send torch's gradients through it.
    for parameter, gradient in zip(theirs.parameters(), wanted[len(inputs) :], strict=True):
        parameter.data = gradient
    renamed = [*wanted[: len(inputs)], *type(ours).from_torch(theirs).parameters()]
    for a, b in zip(actual, renamed, strict=True):
        assert_near(a, b)


@fewer
@given(lengths, st.integers(1, 6), st.booleans(), st.sampled_from([2, 3, 4]))
def test_multi_head_attention(lengths, n_q, bias, rank):
    theirs = randomised(nn.MultiheadAttention(8, 2, bias=bias, batch_first=True)).double()
    ours, real = MultiHeadAttention.from_torch(theirs), padding_mask(lengths)
    x, context = draw(torch.ones(2, n_q)), draw(real)
    mask = torch.rand(2, 2, n_q, max(lengths))[(0,) * (4 - rank)] < 0.6
    mask[..., 0] = True
    per_head = (mask[:, None] if rank == 3 else mask).expand(2, 2, -1, -1).flatten(0, 1)
    expected, _ = theirs(x, context, context, key_padding_mask=~real, attn_mask=~per_head)
    assert_twins(ours, theirs, ours(x, context, mask=mask, key_mask=real), expected, [x, context])


@fewer
@given(layer_options, lengths, st.booleans(), st.booleans())
def test_encoder_layer(options, lengths, causal, padded):
    theirs = randomised(nn.TransformerEncoderLayer(**COMMON, **options)).double()
    ours, real = EncoderLayer.from_torch(theirs), padding_mask(lengths)
    x = draw(real)
    expected = theirs(x, ~causal_mask(max(lengths)) if causal else None, ~real if padded else None)
    output = ours(x, key_mask=real if padded else None, causal=causal)
    assert_twins(ours, theirs, output, expected, [x])


@fewer
@given(layer_options, lengths, lengths)
def test_decoder_layer(options, lengths, context_lengths):
    theirs = randomised(nn.TransformerDecoderLayer(**COMMON, **options)).double()
    ours = DecoderLayer.from_torch(theirs)
    real, context_real = padding_mask(lengths), padding_mask(context_lengths)
    x, context = draw(real), draw(context_real)
    expected = theirs(x, context, ~causal_mask(max(lengths)), None, ~real, ~context_real)
    output = ours(x, context, key_mask=real, context_key_mask=context_real)
    assert_twins(ours, theirs, output, expected, [x, context])


def test_from_torch_makes_an_independent_copy():
    theirs = nn.TransformerEncoderLayer(8, 2, 12, dropout=0.3).eval()  # Not batch first.
    theirs.linear1.requires_grad_(False)
    x, state = torch.randn(2, 5, 8), torch.get_rng_state()
    ours = EncoderLayer.from_torch(theirs)
    assert torch.equal(state, torch.get_rng_state())
    expected = theirs(x.transpose(0, 1)).transpose(0, 1)
    randomised(theirs)
    assert_near(ours(x), expected, torch.float32)
    assert (ours.training, ours.dropout) == (False, 0.3)
    frozen = [name for name, parameter in ours.named_parameters() if not parameter.requires_grad]
    assert frozen == ["feed_forward.up.weight", "feed_forward.up.bias"]


@pytest.mark.parametrize(
    ("option", "value"), [("add_bias_kv", True), ("add_zero_attn", True), ("kdim", 4), ("vdim", 4)]
)
def test_from_torch_refuses_exotic_attention(option, value):
    with pytest.raises(ValueError, match=option):
        MultiHeadAttention.from_torch(nn.MultiheadAttention(8, 2, **{option: value}))


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("activation", F.silu, "activation=silu"),
        ("norm2", nn.RMSNorm(8), "RMSNorm"),
        ("norm2", nn.LayerNorm(8, eps=0.1), "layer_norm_eps"),
        ("norm2", nn.LayerNorm(8, bias=False), "feed_forward_norm.bias"),
        ("dropout1", nn.Dropout(0.5), "dropout"),
        ("self_attn", nn.MultiheadAttention(8, 2, 0.1, add_zero_attn=True), "add_zero_attn"),
    ],
)
def test_from_torch_refuses_an_exotic_layer(part, value, message):
    theirs = nn.TransformerEncoderLayer(8, 2, 12)
    setattr(theirs, part, value)
    with pytest.raises(ValueError, match=message):
        EncoderLayer.from_torch(theirs)


def test_from_torch_refuses_another_kind_of_layer():
    with pytest.raises(ValueError, match="TransformerEncoderLayer, got TransformerDecoderLayer"):
        EncoderLayer.from_torch(nn.TransformerDecoderLayer(8, 2, 12))


@pytest.mark.parametrize("norm_first", [False, True])
def test_dropout_is_as_strong_as_in_torch(norm_first):
    theirs = randomised(nn.TransformerEncoderLayer(8, 2, 12, 0.3, "relu", 1e-5, True, norm_first))
    ours, x = EncoderLayer.from_torch(theirs), torch.randn(1, 3, 8).expand(8000, 3, 8)
    assert ours(x).var(0).mean().item() == pytest.approx(theirs(x).var(0).mean().item(), rel=0.04)
    assert torch.equal(ours.eval()(x[:1]), ours(x[:1]))


@pytest.mark.parametrize(
    ("norm_first", "expected"), [(True, [1.0, 0, 0, 0]), (False, [1.7320, *[-0.5773] * 3])]
)
def test_norm_order(norm_first, expected):
    layer = EncoderLayer(4, 2, 8, norm_first=norm_first)
    for parameter in [*layer.attention.parameters(), *layer.feed_forward.parameters()]:
        nn.init.zeros_(parameter)
    assert layer(torch.eye(1, 4))[0].tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kv_heads", [1, 2, 3])
@pytest.mark.parametrize("n_q", [1, 5])
@pytest.mark.parametrize("hidden", ["nothing", "future", "padding", "by sample", "by head"])
def test_grouped_heads_equal_repeated_ones(kv_heads, n_q, hidden):
    torch.manual_seed(0)
    grouped, full = MultiHeadAttention(12, 6, num_kv_heads=kv_heads), MultiHeadAttention(12, 6)
    state = grouped.state_dict()
    for name in ("key.weight", "key.bias", "value.weight", "value.bias"):
        heads = state[name].unflatten(0, (kv_heads, 2))
        state[name] = heads.repeat_interleave(6 // kv_heads, 0).flatten(0, 1)
    full.load_state_dict(state)
    masks = {
        "nothing": {},
        "future": {"causal": True},
        "padding": {"key_mask": padding_mask([5, 2, 0]), "causal": True},
        "by sample": {"mask": torch.randn(3, n_q, 5)},
        "by head": {"mask": torch.rand(3, 6, n_q, 5) < 0.5},
    }[hidden]
    x = torch.randn(3, 5, 12, requires_grad=True)
    outputs = [layer(x[:, -n_q:], x, **masks) for layer in (grouped, full)]
    assert_near(*outputs, torch.float32)
    assert_near(*(torch.autograd.grad(y.square().sum(), x)[0] for y in outputs), torch.float32)


@pytest.mark.parametrize(("batch", "n_k"), [(0, 3), (2, 0)])
def test_one_grouped_query_with_nothing_to_read(batch, n_k):
    layer = MultiHeadAttention(8, 4, num_kv_heads=2, bias=False)
    output = layer(torch.ones(batch, 1, 8), torch.ones(batch, n_k, 8))
    assert torch.equal(output, torch.zeros(batch, 1, 8))


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("dropout", [0, 0.1])
def test_an_empty_sequence_stays_finite(dtype, dropout):
    layer = DecoderLayer(8, 2, 12, dropout=dropout).to(dtype)
    x, real = torch.randn(2, 3, 8, dtype=dtype), padding_mask([3, 0])
    output = layer(x, x, key_mask=real, context_key_mask=real)
    output.square().sum().backward()
    assert output.dtype == dtype
    assert all(x.isfinite().all() for x in [output, *(p.grad for p in layer.parameters())])


def test_state_dict_deepcopy_and_autocast():
    torch.manual_seed(0)
    layer, other, x = EncoderLayer(8, 2, 12), EncoderLayer(8, 2, 12), torch.randn(2, 5, 8)
    masks = {"mask": -torch.rand(5, 5), "key_mask": padding_mask([5, 0]), "causal": True}
    expected = layer(x, **masks)
    other.load_state_dict(layer.state_dict())
    assert torch.equal(copy.deepcopy(other)(x, **masks), expected)
    with torch.autocast("cpu", torch.bfloat16):
        assert layer.attention(x, **masks).dtype == torch.bfloat16
        assert_near(layer(x, **masks), expected, torch.bfloat16)


LAYER, X = MultiHeadAttention(8, 2), torch.ones(2, 5, 8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MultiHeadAttention(8, 3), "d_model (8) must be a multiple of num_heads (3)"),
        (lambda: MultiHeadAttention(8, 4, num_kv_heads=3), "multiple of num_kv_heads (3)"),
        (lambda: EncoderLayer(8, 2, 12, dropout=2), "dropout must be between 0 and 1"),
        (lambda: FeedForward(8, 12, activation="tanh"), "one of 'relu', 'gelu'"),
        (lambda: LAYER(X.mT), "x must have shape (batch, n_q, 8), got (2, 8, 5)"),
        (lambda: LAYER(X, X[:1]), "context must have shape (2, n_k, 8), got (1, 5, 8)"),
        (lambda: LAYER(X, mask=torch.ones(4, 5, 5).bool()), "(2, 5, 5), got (4, 5, 5)"),
        (lambda: LAYER(X, X, cache=KVCache()), "a cache is for self-attention"),
        (lambda: EncoderLayer(4, 2, 4, norm_first=True)(X), "(..., n, 4), got (2, 5, 8)"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


@pytest.mark.parametrize("shape", [(8,), (1, 8), (1, 1, 8), (2, 1, 8), (0, 8)])
@pytest.mark.parametrize("mode", [torch.no_grad, torch.enable_grad])
def test_one_tokens_gelu_is_torchs(shape, mode):
    torch.manual_seed(0)
    layer, x = FeedForward(8, 32, activation="gelu"), torch.randn(shape)
    with mode():
        assert_near(layer(x), layer.down(F.gelu(layer.up(x))), torch.float32)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_in_16_bits_the_tanh_gelu_is_rounded_once(dtype):
    x = torch.linspace(-3, 6, 999).to(dtype)
    exact = F.gelu(x.double(), approximate="tanh")
    found = ACTIVATIONS["gelu_tanh"](x)
    assert found.dtype == dtype
    assert ((found - exact).abs() <= torch.finfo(dtype).eps * exact.abs()).all()
