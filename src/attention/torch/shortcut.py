"""One decoding step through a usual block, in fewer calls. `Block` is the one to read.

Reading a matrix pushes everything else out of the processor's caches, so each small operation
between two products is slow, and together they take as long as the products of an int8 model.
A block that has a hook, or any part that is not listed here, runs in the ordinary way.
"""

from typing import Any, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.modules import module as torch_module

from attention.torch.block import Block
from attention.torch.cache import KVCache
from attention.torch.feed_forward import ACTIVATIONS, FeedForward
from attention.torch.int8 import Int8Linear, by_kernel
from attention.torch.layers import EncoderLayer
from attention.torch.linear import Linear, faster_products
from attention.torch.multi_head import Attend, MultiHeadAttention
from attention.torch.positions import Rotation
from attention.torch.qk_norm import QKNormAttention

WIDE = 256  # A narrower model is a reader's own, and runs the code that the lessons show.
ZERO = torch.zeros((), device="cpu")
BLOCKS = {Block, EncoderLayer}
NORMS = {nn.LayerNorm, nn.RMSNorm}
PROJECTIONS = {Linear, Int8Linear}
PARTS: dict[str, Any] = {
    "block": BLOCKS,
    "attention": {MultiHeadAttention, QKNormAttention},
    "attend": {Attend},
    "feed_forward": {FeedForward},
    **dict.fromkeys(["attention_norm", "feed_forward_norm", "query_norm", "key_norm"], NORMS),
    **dict.fromkeys(["query", "key", "value", "output", "gate", "up", "down"], PROJECTIONS),
}


def is_decoding(x: Tensor, key_mask: Tensor | None) -> bool:
    """Whether `x` holds one real token for each sequence, and nothing watches the modules."""
    return (
        x.shape[1] == 1
        and (x.shape[2] >= WIDE or x.itemsize == 2)  # In 16 bits, F.linear may start oneDNN.
        and x.is_cpu
        and not (torch.is_grad_enabled() or torch.compiler.is_compiling())
        and not torch.is_autocast_enabled("cpu")
        and not (torch_module._global_forward_hooks or torch_module._global_forward_pre_hooks)
        and (key_mask is None or (isinstance(key_mask, Tensor) and bool(key_mask[:, -1].all())))
    )


def usual_parts(block: Any) -> dict[str, Any] | None:
    """Return the parts of a pre-norm block by name, or None if `step` would not equal it."""
    if type(block) not in BLOCKS or not block.norm_first:
        return None
    parts = {"block": block, **block._modules}  # As attributes, they take far longer to fetch.
    parts |= parts["attention"]._modules
    parts |= parts["feed_forward"]._modules
    for name, part in parts.items():
        if type(part) not in PARTS.get(name, ()):
            return None
        own = part.__dict__
        if (
            own["_forward_hooks"]
            or own["_forward_pre_hooks"]
            or own["training"]
            or "forward" in own
        ):
            return None
    return parts


def step(
    parts: dict[str, Any],
    x: Tensor,
    key_mask: Tensor | None,
    cache: KVCache,
    rotate: Rotation | None,
) -> Tensor:
    """What the block returns for `x`, `(batch, 1, d_model)`."""
    attention, batch, dtype = parts["attention"], x.shape[0], x.dtype
    heads, kv_heads = attention.num_heads, attention.num_kv_heads
    x = x.view(batch, -1)

    normed = _norm(parts["attention_norm"], x)
    joined = torch.cat(_multiply(normed, dtype, parts["query"], parts["key"], parts["value"]), 1)
    joined = joined.type_as(x).view(batch, -1, 1, attention.d_head)
    turned, value = joined.split_with_sizes((heads + kv_heads, kv_heads), 1)
    if type(attention) is QKNormAttention:
        query, key = turned.split_with_sizes((heads, kv_heads), 1)
        turned = torch.cat([parts["query_norm"](query), parts["key_norm"](key)], 1)
    turned = turned if rotate is None else rotate(turned)  # Queries and keys in one call.
    query, key = turned.split_with_sizes((heads, kv_heads), 1)
    mixed = _attend(query, *cache.extend(attention, key, value), key_mask)
    (output,) = _multiply(mixed, dtype, parts["output"])
    x = x + output.type_as(x)

    normed = _norm(parts["feed_forward_norm"], x)
    activate = ACTIVATIONS[parts["feed_forward"].activation]
    if "gate" in parts:
        gate, up = _multiply(normed, dtype, parts["gate"], parts["up"])
        hidden = activate(gate).mul_(up)
    else:
        hidden = activate(*_multiply(normed, dtype, parts["up"]))
    (output,) = _multiply(hidden, dtype, parts["down"])
    return (x + output.type_as(x)).view(batch, 1, -1)


def _norm(norm: Any, x: Tensor) -> Tensor:
    """On a processor, `nn.RMSNorm` is seven operations. One token needs two and a Python float."""
    weight = norm._parameters["weight"]
    if type(norm) is not nn.RMSNorm or x.shape[0] > 1 or not norm.eps or weight is None:
        return cast(Tensor, norm.forward(x))
    length = torch.linalg.vector_norm(x if x.itemsize > 2 else x.float()).item()
    return torch.addcmul(ZERO, x, weight, value=(length * length / x.shape[1] + norm.eps) ** -0.5)


def _multiply(x: Tensor, dtype: torch.dtype, *layers: Any) -> list[Tensor]:
    """Layers with one input share the work on it. The results of int8 may stay in bfloat16."""
    if type(layers[0]) is Int8Linear and (outputs := by_kernel(x, layers)):
        return outputs
    x = x if x.dtype == dtype else x.to(dtype)
    weights = [layer._parameters.get("weight") for layer in layers]
    if {*map(type, weights)} == {nn.Parameter} and (outputs := faster_products(x, weights)):
        biases = [layer._parameters["bias"] for layer in layers]
        return [y if b is None else y.add_(b) for y, b in zip(outputs, biases, strict=True)]
    return [layer.forward(x) for layer in layers]


def _attend(query: Tensor, key: Tensor, value: Tensor, key_mask: Tensor | None) -> Tensor:
    """The heads that share a key become that key's queries, so the cache is read once."""
    batch, kv_heads, _, d_head = key.shape
    if batch == 1 and key_mask is None and key.itemsize > 2:  # The kernel takes longer to start.
        query = query.view(kv_heads, -1, d_head)
        scores = torch.baddbmm(ZERO.type_as(key), query, key[0].mT, alpha=d_head**-0.5)
        return torch.bmm(scores.softmax(-1), value[0]).view(1, -1)
    mask = None if key_mask is None else key_mask[:, None, None]
    query = query.view(batch, kv_heads, -1, d_head)
    return F.scaled_dot_product_attention(query, key, value, mask).reshape(batch, -1)
