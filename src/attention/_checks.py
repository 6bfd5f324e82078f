"""Input checks, written once: they use only what NumPy arrays and torch tensors share."""

from collections.abc import Collection
from numbers import Integral
from typing import Any

import numpy as np

Shape = tuple[int, ...]


def check_shape(name: str, array: Any, *expected: int | str) -> None:
    """Compare a shape with a pattern: a name stands for any size, a first "..." for any axes."""
    actual, axes = array.shape, len(expected)
    fits = len(actual) >= axes - 1 if expected[0] == "..." else len(actual) == axes
    for axis, wanted in enumerate(expected, -axes):  # Decoding comes here 9 times a layer.
        if fits and type(wanted) is not str:
            fits = wanted == actual[axis]
    if not fits:
        pattern = ", ".join(map(str, expected)) + "," * (len(expected) == 1)
        raise ValueError(f"{name} must have shape ({pattern}), got {tuple(actual)}")


def check_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, (int, Integral)) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, got {value!r}")


def check_multiple(name: str, value: int, divisor_name: str, divisor: int) -> None:
    check_count(divisor_name, divisor)
    if value % divisor:
        raise ValueError(f"{name} ({value}) must be a multiple of {divisor_name} ({divisor})")


def head_size(d_model: int, num_heads: int, d_head: int | None, name: str = "d_head") -> int:
    """Check a layer's sizes. A head has the size that is given, or else its share of d_model."""
    check_count("d_model", d_model)
    check_count("num_heads", num_heads)
    if d_head is None:
        check_multiple("d_model", d_model, "num_heads", num_heads)
        return d_model // num_heads
    check_count(name, d_head)
    return d_head


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")


def check_probability(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be between 0 and 1, got {value!r}")


def check_attention(query: Any, key: Any, value: Any, *, same_width: bool = True) -> Shape:
    """Check that the three fit together, and return the shape of the scores."""
    check_shape("query", query, "...", "n_q", "d_k")
    check_shape("key", key, "...", "n_k", query.shape[-1] if same_width else "d_k")
    check_shape("value", value, "...", key.shape[-2], "d_v")
    try:
        leading = np.broadcast_shapes(query.shape[:-2], key.shape[:-2], value.shape[:-2])
    except ValueError:
        raise ValueError(
            f"key and value must have the query's leading axes {tuple(query.shape[:-2])}, got "
            f"query {tuple(query.shape)}, key {tuple(key.shape)} and value {tuple(value.shape)}"
        ) from None
    return (*leading, query.shape[-2], key.shape[-2])


def check_additive(query: Any, key: Any, value: Any, w_query: Any, w_key: Any, v: Any) -> Shape:
    """Check the inputs of additive attention, and return the shape of the scores."""
    shape = check_attention(query, key, value, same_width=False)
    check_shape("w_query", w_query, query.shape[-1], "d_hidden")
    check_shape("w_key", w_key, key.shape[-1], w_query.shape[-1])
    check_shape("v", v, w_query.shape[-1])
    return shape


def check_mask(mask: Any, shape: Shape) -> None:
    """Check a mask against scores of the given shape."""
    if not _holds(mask, "bool", "float"):
        raise ValueError(
            f"mask must be boolean (True means 'may attend') or additive floats, got {mask.dtype}: "
            "write `mask == 1` if 1 means 'may attend'"
        )
    if mask.ndim not in (2, len(shape)) or not _broadcasts(mask.shape, shape[-mask.ndim :]):
        whole = f" or that of the scores, {shape}" if len(shape) > 2 else ""
        raise ValueError(
            f"mask must have shape (n_q, n_k) = {shape[-2:]}{whole}, got {tuple(mask.shape)}. "
            "An axis of size 1 broadcasts: write `mask[None]` or `mask[:, None]` to add one. "
            "Pass a padding mask of shape (batch, n_k) as `key_mask=`"
        )
    if _holds(mask, "float") and (mask == 1).any() and ((mask == 0) | (mask == 1)).all():
        raise ValueError(
            "a float mask is added to the scores, so 0s and 1s hide nothing: "
            "write `mask == 1` to get a boolean mask, where True means 'may attend'"
        )


def check_key_mask_dtype(key_mask: Any) -> None:
    if not _holds(key_mask, "bool"):
        raise ValueError(
            f"key_mask must be boolean (True means 'may attend'), got {key_mask.dtype}: "
            "write `key_mask == 1` if 1 means 'may attend'"
        )


def align_key_mask(key_mask: Any, shape: Shape) -> Any:
    """Check a (batch, n_k) mask, and give it the axes of the scores: (batch, 1, ..., n_k)."""
    check_key_mask_dtype(key_mask)
    batch, n_k = shape[0] if len(shape) > 2 else 1, shape[-1]
    if tuple(key_mask.shape) not in ((batch, n_k), (1, n_k)):
        raise ValueError(
            f"key_mask must have shape (batch, n_k) = {(batch, n_k)}, got {tuple(key_mask.shape)}. "
            "Write `key_mask[None]` for one sequence, and pass any other mask as `mask=`"
        )
    return key_mask.reshape(len(key_mask), *[1] * (len(shape) - 2), n_k)


def padded_size(lengths: Any, size: int | None) -> int:
    """Check the lengths of a batch's sequences, and return the size that they are padded to."""
    check_shape("lengths", lengths, "batch")
    if len(lengths) and (not _holds(lengths, "int") or lengths.min() < 0):
        raise ValueError(f"lengths must be integers of at least 0, got {lengths}")
    longest = int(lengths.max()) if len(lengths) else 0
    if size is None:
        return longest
    check_count("size", size, least=longest)
    return size


def align_positions(positions: Any, x: Any) -> Any:
    """Check RoPE's inputs, and give the positions the axes of x: (..., n, 1)."""
    if x.ndim == 0 or x.shape[-1] % 2:
        raise ValueError(f"x must have shape (..., n, d) with an even d, got {tuple(x.shape)}")
    if positions.ndim == 2 and x.ndim > 2:
        check_shape("positions", positions, 1 if len(positions) == 1 else len(x), x.shape[-2])
        return positions.reshape(len(positions), *[1] * (x.ndim - 3), x.shape[-2], 1)
    if positions.ndim > 0:
        check_shape("x", x, "...", "n", "d")
        check_shape("positions", positions, x.shape[-2])
    return positions[..., None]


def check_norm(x: Any, weight: Any, bias: Any = None) -> None:
    check_shape("x", x, "...", "d_model")
    for name, parameter in (("weight", weight), ("bias", bias)):
        if parameter is not None:
            check_shape(name, parameter, x.shape[-1])


def check_ids(name: str, ids: Any, vocab_size: int) -> None:
    if not _holds(ids, "int"):
        raise ValueError(f"{name} must hold integer token ids, got {ids.dtype}")
    if 0 not in ids.shape and not 0 <= int(ids.min()) <= int(ids.max()) < vocab_size:
        raise ValueError(
            f"{name} must hold token ids from 0 to {vocab_size - 1}, "
            f"got ids from {int(ids.min())} to {int(ids.max())}"
        )


def check_fits(length: int, context_size: int) -> None:
    if length > context_size:
        raise ValueError(f"the model's context holds {context_size} tokens, got {length}")


def _holds(array: Any, *kinds: str) -> bool:
    """Both frameworks name a dtype by its kind: float32, torch.bfloat16, uint8, torch.bool."""
    return any(kind in str(array.dtype) for kind in kinds)


def _broadcasts(actual: Shape, expected: Shape) -> bool:
    return all(size in (1, wanted) for size, wanted in zip(actual, expected, strict=True))
