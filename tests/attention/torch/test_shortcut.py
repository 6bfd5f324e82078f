"""The shortcut through a block gives what the block gives, or is not taken."""

from unittest import mock

import pytest
import torch
from torch import nn

from attention.torch import (
    GPT,
    KVCache,
    QKNormAttention,
    SlidingWindowAttention,
    quantize,
    shortcut,
)
from tests.attention.frameworks import LLAMA, assert_near, each_gpt, randomised, tiny_gpt

IDS = torch.tensor([[3, 1, 4, 1, 5], [9, 2, 6, 5, 3]])


@pytest.fixture
def step(monkeypatch):
    monkeypatch.setattr(shortcut, "WIDE", 0)
    monkeypatch.setattr(shortcut, "step", spy := mock.Mock(wraps=shortcut.step))
    return spy


@torch.no_grad()
def one_by_one(model, ids=IDS, real=None):
    cache, masks = KVCache(), [real if real is None else real[:, : i + 1] for i in range(5)]
    pieces = zip(ids.split(1, 1), masks, strict=True)
    return torch.cat([model(each, key_mask=mask, cache=cache) for each, mask in pieces], 1)


@each_gpt
@pytest.mark.parametrize("batch", [1, 2])
@pytest.mark.parametrize("activation", ["relu", "gelu_tanh", "swiglu"])
def test_equals_the_whole_run(step, options, batch, activation):
    model = tiny_gpt(**options | {"activation": activation, "bias": True})
    assert_near(one_by_one(model, IDS[:batch]), model(IDS[:batch]))
    assert step.call_count == 10


@each_gpt
def test_padding_is_hidden_and_is_never_the_shortcuts_query(step, options):
    model, real = tiny_gpt(**options), IDS != 9
    assert_near(one_by_one(model, real=real), model(IDS, key_mask=real))
    assert step.call_count == 8


def test_qk_norm_and_another_head_size(step):
    model = tiny_gpt(**LLAMA)
    model.layers[0].attention = QKNormAttention(16, 4, num_kv_heads=2, d_head=6)
    randomised(model).double().eval()
    assert_near(one_by_one(model, IDS[:1]), model(IDS[:1]))
    assert step.call_count == 10


@each_gpt
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("convert", [GPT.eval, quantize])
def test_other_dtypes_stay_and_are_as_exact_as_the_block(step, options, dtype, convert):
    exact = convert(tiny_gpt(**options))(IDS[:1])
    model = convert(tiny_gpt(**options)).to(dtype)
    found = one_by_one(model, IDS[:1])
    with mock.patch.object(shortcut, "is_decoding", return_value=False):
        usual = one_by_one(model, IDS[:1])
    assert (found.dtype, step.call_count) == (dtype, 10)
    assert (found - exact).norm() <= 3 * (usual - exact).norm()


def doubled(module):
    module.forward = lambda x, forward=module.forward: 2 * forward(x)


CHANGES = {
    "hook": lambda b: b.attention.attend.register_forward_hook(lambda *args: 2 * args[-1]),
    "pre-hook": lambda b: b.register_forward_pre_hook(lambda _, inputs: 2 * inputs[0]),
    "own forward": lambda b: doubled(b.feed_forward.up),
    "other projection": lambda b: setattr(b.attention, "key", nn.Identity().eval()),
    "other network": lambda b: setattr(b, "feed_forward", nn.Tanh().eval()),
    "other mixer": lambda b: setattr(
        b, "attention", SlidingWindowAttention(16, 4, window=2).double().eval()
    ),
    "post-norm": lambda b: setattr(b, "norm_first", False),
    "training": lambda b: b.feed_forward.train(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_block_runs_as_written(step, change):
    model = tiny_gpt()
    CHANGES[change](model.layers[0])
    assert_near(one_by_one(model), model(IDS))
    assert step.call_count == 5


def test_a_hook_on_all_modules_and_gradients_see_every_module(step):
    model = tiny_gpt()
    with nn.modules.module.register_module_forward_hook(lambda *_: None):
        one_by_one(model)
    model(IDS[:, :1], cache=KVCache())
    assert not step.called


@pytest.mark.parametrize(
    ("dtype", "calls"), [(torch.float32, 0), (torch.bfloat16, 10), (torch.float16, 10)]
)
def test_a_narrow_model_takes_it_only_in_16_bits(step, monkeypatch, dtype, calls):
    monkeypatch.setattr(shortcut, "WIDE", 17)
    one_by_one(tiny_gpt().to(dtype), IDS[:1])
    assert step.call_count == calls
