"""What tells one GPT from another."""

from dataclasses import dataclass

from attention._checks import (
    check_choice,
    check_count,
    check_multiple,
    check_probability,
    head_size,
)
from attention.torch.feed_forward import ACTIVATIONS
from attention.torch.norms import NORMS
from attention.torch.rope_scaling import RopeScaling


@dataclass(frozen=True)
class GPTConfig:
    """The sizes and options of a `GPT`. `dataclasses.asdict` makes it ready for JSON.

    Llama is `positions="rope", norm="rms", activation="swiglu", bias=False`.

    Args:
        vocab_size: The number of tokens in the vocabulary.
        context_size: The most tokens that the model sees at once.
        d_model: The size of a token's vector.
        num_heads: The number of heads. It must divide `d_model`.
        num_layers: The number of layers.
        d_ff: The size of the feed-forward network's hidden layer. By default, `4 * d_model`.
        num_kv_heads: Fewer heads for keys and values, each shared by a group of query heads
            (grouped-query attention). By default, `num_heads`.
        positions: `"learned"`, `"rope"`
        rope_base: The `base` of `rope`.
        norm: `"layer"`, `"rms"`
        activation: `"relu"`, `"gelu"`, `"gelu_tanh"`, `"swiglu"`
        eps: A small number under the square root that prevents division by zero.
        bias: Whether the layer learns biases.
        output_bias: Whether a learned bias is added to the logits.
        tie_embeddings: Whether the embedding matrix also scores the next token.
        dropout: The probability of dropping a component during training.
        head_size: The size of a head. By default, `d_model / num_heads`.
        attention_bias: Which of the attention's projections learn biases, whatever `bias` says:
            `"all"`, `"none"` or, as in Qwen2, `"qkv"`.
        qk_norm: Use `QKNormAttention`, as Qwen3 does.
        rope_scaling: A rule that stretches RoPE over a longer text.

    Examples:
        >>> GPTConfig(vocab_size=10, context_size=16, d_model=8, num_heads=2, num_layers=1).d_ff
        32
    """

    vocab_size: int
    context_size: int
    d_model: int
    num_heads: int
    num_layers: int
    d_ff: int | None = None
    num_kv_heads: int | None = None
    positions: str = "learned"
    rope_base: float = 10000.0
    norm: str = "layer"
    activation: str = "gelu"
    eps: float = 1e-5
    bias: bool = True
    output_bias: bool = False
    tie_embeddings: bool = True
    dropout: float = 0.0
    head_size: int | None = None
    attention_bias: str | None = None
    qk_norm: bool = False
    rope_scaling: RopeScaling | None = None

    @property
    def d_head(self) -> int:
        """The size of a head: `head_size`, or else `d_model / num_heads`."""
        return head_size(self.d_model, self.num_heads, self.head_size, "head_size")

    def __post_init__(self) -> None:
        for name in ("vocab_size", "context_size", "d_model", "num_heads", "num_layers"):
            check_count(name, getattr(self, name))
        for name, default in (("d_ff", 4 * self.d_model), ("num_kv_heads", self.num_heads)):
            if getattr(self, name) is None:
                object.__setattr__(self, name, default)  # The way to set a frozen field.
            check_count(name, getattr(self, name))
        d_head = self.d_head
        if self.attention_bias is not None:
            check_choice("attention_bias", self.attention_bias, ("all", "none", "qkv"))
        if isinstance(self.rope_scaling, dict):  # As `asdict` left it.
            object.__setattr__(self, "rope_scaling", RopeScaling(**self.rope_scaling))
        if self.rope_scaling is not None and self.positions != "rope":
            raise ValueError(f'rope_scaling needs positions="rope", got {self.positions!r}')
        check_multiple("num_heads", self.num_heads, "num_kv_heads", self.num_kv_heads or 1)
        check_choice("positions", self.positions, ("learned", "rope"))
        check_choice("norm", self.norm, NORMS)
        check_choice("activation", self.activation, ACTIVATIONS)
        check_probability("dropout", self.dropout)
        if self.positions == "rope" and d_head % 2:
            raise ValueError(f"rope needs an even d_head, got {d_head}")
        if not (self.eps >= 0 and self.rope_base > 0):
            raise ValueError(f"eps ({self.eps}) and rope_base ({self.rope_base}) must be positive")
