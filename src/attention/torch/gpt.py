"""One class that is, by configuration, the lessons' tiny model, GPT-2, Llama and Qwen."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Self, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from attention._checks import align_key_mask, check_fits, check_ids, check_shape
from attention.torch import shortcut
from attention.torch.block import Block
from attention.torch.cache import KVCache
from attention.torch.config import GPTConfig
from attention.torch.feed_forward import FeedForward
from attention.torch.int8 import Int8Embedding
from attention.torch.layers import EncoderLayer
from attention.torch.linear import linear
from attention.torch.multi_head import MultiHeadAttention
from attention.torch.norms import make_norm
from attention.torch.positions import rotation
from attention.torch.qk_norm import QKNormAttention


class GPT(nn.Module):
    """A GPT: causal pre-norm layers that score the next token at every position.

    Args:
        config: The model's sizes and options.
        layers: `config.num_layers` blocks of your own, in place of those that `config` describes.

    Examples:
        >>> config = GPTConfig(vocab_size=10, context_size=16, d_model=8, num_heads=2, num_layers=2)
        >>> GPT(config)(torch.tensor([[0, 1, 2]])).shape
        torch.Size([1, 3, 10])
        >>> mixers = [SlidingWindowAttention(8, 2, window=4), QKNormAttention(8, 2)]
        >>> norm = torch.nn.LayerNorm
        >>> blocks = [Block(each, norm(8), FeedForward(8, 32), norm(8)) for each in mixers]
        >>> generate(GPT(config, layers=blocks), [0, 1, 2], 9).shape
        torch.Size([12])
    """

    def __init__(self, config: GPTConfig, *, layers: Iterable[nn.Module] | None = None) -> None:
        super().__init__()
        self.config = config
        vocab_size, d_model = config.vocab_size, config.d_model
        learned = config.positions == "learned"
        self.embedding = embedding_table(vocab_size, d_model)
        self.positions = embedding_table(config.context_size, d_model) if learned else None
        usual = (_layer(config) for _ in range(config.num_layers))
        self.layers = nn.ModuleList(usual if layers is None else layers)
        if len(self.layers) != config.num_layers:
            raise ValueError(f"layers must hold {config.num_layers} blocks, got {len(self.layers)}")
        self.norm = make_norm(config.norm, d_model, config.eps, config.bias)
        self.output = None if config.tie_embeddings else embedding_table(vocab_size, d_model)
        self.output_bias = nn.Parameter(torch.zeros(vocab_size)) if config.output_bias else None

    def forward(
        self,
        ids: Tensor,
        *,
        key_mask: Tensor | None = None,
        cache: KVCache | None = None,
        last_only: bool = False,
        where: Tensor | None = None,
    ) -> Tensor:
        """Score the next token at every position.

        Args:
            ids: Token ids, `(batch, n)`.
            key_mask: `(batch, n_k)`, `True` for real tokens and `False` for padding.
            cache: The keys and values of earlier tokens. The new ones are added to it.
            last_only: Score only the last position, which is all that generation needs.
            where: `(batch, n)`. Score only the positions that are `True`, one row of logits each.

        Returns:
            Logits, `(batch, n, vocab_size)`.
        """
        config = self.config
        ids = torch.as_tensor(ids, device=next(self.parameters()).device)
        check_shape("ids", ids, "batch", "n")
        check_ids("ids", ids, config.vocab_size)
        if where is not None:
            check_shape("where", where, *ids.shape)
            if where.dtype != torch.bool or last_only:
                raise ValueError("where must be boolean, and cannot go with last_only")
        positions = self._count_positions(ids, key_mask, cache)  # (batch, n)

        x = self.embedding(ids.long())  # (batch, n, d_model)
        rotate = None
        if self.positions is not None:
            x = x + self.positions(positions)
        else:
            rotate = rotation(
                positions[:, None, :, None], config.rope_base, x.dtype, config.rope_scaling
            )
        x = F.dropout(x, config.dropout) if self.training else x
        with nullcontext() if cache is None else cache.step():
            decoding = shortcut.is_decoding(x, key_mask)
            for layer in self.layers:
                if decoding and cache is not None and (parts := shortcut.usual_parts(layer)):
                    x = shortcut.step(parts, x, key_mask, cache, rotate)  # The same, sooner.
                else:
                    x = layer(x, key_mask=key_mask, causal=True, cache=cache, rotate=rotate)
        x = self.norm(x[:, -1:] if last_only else x if where is None else x[where])
        output = self.embedding if self.output is None else self.output
        if isinstance(output, Int8Embedding):
            return output.score(x, self.output_bias)
        return linear(x, output.weight, self.output_bias)

    @classmethod
    def from_state_dict(
        cls,
        config: GPTConfig,
        tensors: Mapping[str, Tensor],
        *,
        layers: Iterable[nn.Module] | None = None,
    ) -> Self:
        """Build a model, in evaluation mode, around saved parameters without copying them.

        A model with blocks of your own needs its `layers` again.

        Args:
            config: The model's sizes and options.
            tensors: The parameters by name, as `state_dict` gives them.
            layers: `config.num_layers` blocks of your own, in place of those that `config`
                describes.

        Examples:
            >>> model, ids = GPT(GPTConfig(10, 16, 8, 2, 1)), torch.tensor([[0, 1, 2]])
            >>> torch.equal(GPT.from_state_dict(model.config, model.state_dict())(ids), model(ids))
            True
        """
        with torch.device("meta"):  # Shapes only: no memory is filled, no random number drawn.
            model = cls(config) if layers is None else cls(config, layers=layers)
        model.load_state_dict(tensors, assign=True)
        return model.eval()

    def _count_positions(
        self, ids: Tensor, key_mask: Tensor | None, cache: KVCache | None
    ) -> Tensor:
        """Number the new tokens. Cached tokens come before them, and padding does not count."""
        batch, n = ids.shape
        start = 0 if cache is None else cache.length
        check_fits(start + n, self.config.context_size)
        if key_mask is None:
            return torch.arange(start, start + n, device=ids.device)[None]
        real = torch.as_tensor(key_mask, device=ids.device)
        align_key_mask(real, (batch, n, start + n))
        return (real.cumsum(-1) - 1).clamp(min=0)[:, start:]


def _layer(config: GPTConfig) -> Block:
    """A GPT has no encoder to consult, so its layer is an encoder layer under the causal mask."""
    if config.head_size or config.attention_bias or config.qk_norm:
        return _layer_of_parts(config)
    return EncoderLayer(
        config.d_model,
        config.num_heads,
        cast(int, config.d_ff),
        dropout=config.dropout,
        norm_first=True,
        activation=config.activation,
        eps=config.eps,
        bias=config.bias,
        num_kv_heads=config.num_kv_heads,
        norm=config.norm,
    )


def _layer_of_parts(config: GPTConfig) -> Block:
    """The same layer around another attention, such as Qwen's."""
    d_model, dropout, bias = config.d_model, config.dropout, config.bias
    biases = config.attention_bias or ("all" if bias else "none")
    kind = partial(QKNormAttention, eps=config.eps) if config.qk_norm else MultiHeadAttention
    attention = kind(
        d_model,
        config.num_heads,
        num_kv_heads=config.num_kv_heads,
        dropout=dropout,
        bias=biases != "none",
        d_head=config.d_head,
    )
    if biases == "qkv":
        attention.output.register_parameter("bias", None)
    d_ff, activation = cast(int, config.d_ff), config.activation
    return Block(
        attention,
        make_norm(config.norm, d_model, config.eps, bias),
        FeedForward(d_model, d_ff, activation=activation, dropout=dropout, bias=bias),
        make_norm(config.norm, d_model, config.eps, bias),
        dropout=dropout,
    )


def embedding_table(rows: int, d_model: int) -> nn.Embedding:
    """Small embeddings give small logits, so at first every token is about as likely."""
    weight = torch.empty(rows, d_model)
    if not weight.is_meta:  # There, normal_ would spend a second importing torch's compiler.
        weight.normal_(std=0.02)
    return nn.Embedding(rows, d_model, _weight=weight)
