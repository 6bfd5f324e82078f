"""From logits to text: choose a token, append it, ask the model again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from attention._checks import check_count, check_ids, check_key_mask_dtype, check_shape
from attention.torch._dtypes import widen
from attention.torch.bert import BERT
from attention.torch.cache import KVCache
from attention.torch.gpt import GPT
from attention.torch.masks import padding_mask


def sample_token(
    logits: Tensor,
    *,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    generator: torch.Generator | None = None,
) -> Tensor:
    """Draw one token from each row of logits: `(..., vocab_size) → (...)`.

    Args:
        logits: `(..., vocab_size)`
        temperature: What the logits are divided by. At 0 the most likely token is always chosen.
        top_k: Keep only this many of the most likely tokens.
        top_p: Then keep the fewest most likely tokens whose probabilities add up to this much.
        generator: The source of random numbers. By default, torch's global one.

    Examples:
        >>> sample_token(torch.tensor([1.0, 3.0, 2.0]), temperature=0)
        tensor(1)
    """
    _check_sampling(temperature, top_k, top_p)
    check_shape("logits", logits, "...", "vocab_size")
    (logits,), _ = widen(logits)
    if _is_greedy(logits, temperature):
        return logits.argmax(-1)
    rows = _probabilities(logits, temperature, top_k, top_p).reshape(-1, logits.shape[-1])
    return torch.multinomial(rows, 1, generator=generator).reshape(logits.shape[:-1])


def _is_greedy(logits: Tensor, temperature: float) -> bool:
    return temperature < torch.finfo(logits.dtype).tiny  # 0, or too small to divide by.


def _probabilities(
    logits: Tensor, temperature: float, top_k: int | None, top_p: float | None
) -> Tensor:
    (logits,), _ = widen(logits)
    if _is_greedy(logits, temperature):
        return torch.zeros_like(logits).scatter(-1, logits.argmax(-1, keepdim=True), 1)
    logits = (logits - logits.amax(-1, keepdim=True)) / temperature
    if top_k is not None or top_p is not None:
        ranked, order = logits.topk(min(top_k or logits.shape[-1], logits.shape[-1]))
        if top_p is not None and top_p < 1:
            likelier = ranked.softmax(-1).cumsum(-1)[..., :-1]  # What comes before each token.
            ranked[..., 1:].masked_fill_(likelier >= top_p, -torch.inf)
        logits = torch.full_like(logits, -torch.inf).scatter(-1, order, ranked)
    return logits.softmax(-1)


def generate(
    model: GPT,
    ids: Tensor | Sequence[int],
    max_new_tokens: int,
    key_mask: Tensor | None = None,
    *,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    seed: int | None = None,
    end_token: int | Sequence[int] | None = None,
    use_cache: bool = True,
    cache: KVCache | None = None,
) -> Tensor:
    """Continue a prompt, choosing one token at a time with `sample_token`.

    Of a prompt longer than the context, the model reads the end. Whenever the context fills
    up, its older half is dropped. Dropout is off during generation.

    Args:
        model: The model that scores each next token.
        ids: The prompt's token ids, `(n,)` or `(batch, n)`.
        max_new_tokens: The most tokens to add.
        key_mask: For prompts of unequal length, padded on the left: `True` for real tokens and
            `False` for padding. Each row then gets the tokens that its prompt gets alone, with
            the same `seed` too.
        temperature: What the logits are divided by. At 0 the most likely token is always chosen.
        top_k: Keep only this many of the most likely tokens.
        top_p: Then keep the fewest most likely tokens whose probabilities add up to this much.
        seed: The same seed gives the same tokens.
        end_token: One id or several, such as `tokenizer.end_tokens`. A sequence stops after any
            of them. In a batch, the first of them pads the finished sequences.
        use_cache: Keep a `KVCache`. Without it the tokens are the same, but come more slowly.
        cache: A `KVCache` to keep between calls. It has read the first `cache.length` of `ids`,
            and goes on to read all but the last token of the result, while the context has room.

    Returns:
        The prompt's ids followed by the new ones.

    Examples:
        >>> model = GPT(GPTConfig(10, 16, d_model=8, num_heads=2, num_layers=1))
        >>> generate(model, [1, 2, 3], max_new_tokens=4, top_k=5, seed=0).shape
        torch.Size([7])
        >>> ids = torch.tensor([[1, 2, 3], [0, 0, 4]])
        >>> both = generate(model, ids, 4, key_mask=ids != 0, seed=0)
        >>> torch.equal(both[1, 2:], generate(model, [4], 4, seed=0))
        True
    """
    tokens = stream_tokens(
        model, ids, max_new_tokens, key_mask, temperature=temperature, top_k=top_k, top_p=top_p,
        seed=seed, end_token=end_token, use_cache=use_cache, cache=cache,
    )  # fmt: skip
    prompt = torch.as_tensor(ids, device=next(model.parameters()).device).long()
    return torch.cat([prompt, *(token[..., None] for token in tokens)], -1)


def stream_tokens(
    model: GPT,
    ids: Tensor | Sequence[int],
    max_new_tokens: int,
    key_mask: Tensor | None = None,
    *,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    seed: int | None = None,
    end_token: int | Sequence[int] | None = None,
    use_cache: bool = True,
    cache: KVCache | None = None,
) -> Iterator[Tensor]:
    """Like `generate`, but yield each new token as soon as it is chosen: `()` or `(batch,)`.

    Examples:
        >>> model = GPT(GPTConfig(10, 16, d_model=8, num_heads=2, num_layers=1))
        >>> tokens = [int(token) for token in stream_tokens(model, [1, 2, 3], 4, seed=0)]
        >>> tokens == generate(model, [1, 2, 3], 4, seed=0)[3:].tolist()
        True
    """
    prompt, real = _prompt(model, ids, key_mask)
    check_count("max_new_tokens", max_new_tokens, least=0)
    _check_sampling(temperature, top_k, top_p)
    *batch, n = prompt.shape
    if cache is not None and not use_cache:
        raise ValueError("cache must be left out when use_cache is False")
    if cache is not None and cache.length >= n:
        raise ValueError(
            f"ids must hold the {cache.length} tokens that the cache has read and at least one "
            f"more, got {n}: pass the whole text, not only its new part"
        )
    prompt, real = prompt.reshape(-1, n), real.reshape(-1, n)
    # Rows that shared a generator would change each other's draws.
    generators = [
        None if seed is None else torch.Generator(prompt.device).manual_seed(seed)
        for _ in range(1 if key_mask is None or seed is None else len(prompt))
    ]
    sample = partial(sample_token, temperature=temperature, top_k=top_k, top_p=top_p)

    def choose(logits: Tensor) -> Tensor:
        if len(generators) == 1:
            return sample(logits, generator=generators[0])
        parts = zip(logits.chunk(len(generators)), generators, strict=True)
        return torch.cat([sample(rows, generator=generator) for rows, generator in parts])

    ends = torch.as_tensor([] if end_token is None else end_token, device=prompt.device).flatten()
    tokens = _decode(model, prompt, real, choose, ends, (cache or KVCache()) if use_cache else None)
    return (token.reshape(batch) for token in islice(tokens, max_new_tokens))


def _decode(
    model: GPT,
    window: Tensor,
    real: Tensor,
    choose: Callable[[Tensor], Tensor],
    ends: Tensor,
    cache: KVCache | None,
) -> Iterator[Tensor]:
    """Yield tokens, (batch,), until every sequence has ended. `real` is the window's key mask."""
    size = keep = model.config.context_size
    ended = torch.zeros(len(window), dtype=torch.bool, device=window.device)
    modules = list(model.modules())
    padded = not real.all()
    while not (len(ends) and ended.all()):
        if padded or window.shape[-1] > size:
            real = F.pad(real, (0, window.shape[-1] - real.shape[-1]), value=True)
        if window.shape[-1] > size:
            # Moving the window changes every position, so the cache must be built anew.
            window, real = _shorten(window, real, size, keep)
            cache, padded = None if cache is None else KVCache(), not real.all()
        keep = max(size // 2, 1)  # After the prompt, dropping half at once makes that rare.
        unread = window if cache is None else window[:, cache.length :]
        # No mode lasts past a `yield`, where the caller may set their own or never come back.
        with torch.inference_mode(), _evaluating(modules):
            logits = model(unread, key_mask=real if padded else None, cache=cache, last_only=True)
        token = choose(logits[:, -1])
        if len(ends):
            token = token.masked_fill(ended, ends[0])
            ended = torch.isin(token, ends)
        yield token
        window = torch.cat([window, token[:, None]], -1)


def _shorten(window: Tensor, real: Tensor, size: int, keep: int) -> tuple[Tensor, Tensor]:
    """Rows of more than `size` real tokens keep their last `keep`. The others lose only padding."""
    lengths = real.sum(-1)
    real = padding_mask(lengths.masked_fill(lengths > size, keep)).flip(-1)
    return window[:, -real.shape[-1] :], real


@contextmanager
def _evaluating(modules: list[nn.Module]) -> Iterator[None]:
    training = [module for module in modules if module.training]
    try:
        for module in training:
            module.training = False
        yield
    finally:
        for module in training:
            module.training = True


def _prompt(
    model: GPT, ids: Tensor | Sequence[int], key_mask: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Return checked ids, with 0 for whatever padded them, and their key mask."""
    if isinstance(model, BERT):
        raise TypeError("a BERT is an encoder: it fills in blanks, and cannot continue a text")
    if isinstance(ids, str):
        raise ValueError("ids must be token ids, not text: write `tokenizer.encode(text)`")
    prompt = torch.as_tensor(ids, device=next(model.parameters()).device)
    if prompt.ndim not in (1, 2) or prompt.numel() == 0:
        raise ValueError(
            f"ids must have shape (n,) or (batch, n) and hold a token, got {tuple(prompt.shape)}"
        )
    real = torch.ones_like(prompt, dtype=torch.bool)
    if key_mask is not None:
        real = torch.as_tensor(key_mask, device=prompt.device)
        check_shape("key_mask", real, *prompt.shape)
        check_key_mask_dtype(real)
        if not real[..., -1].all() or (real[..., :-1] > real[..., 1:]).any():
            raise ValueError(
                "key_mask must be False for padding on the left, then True for at least one "
                "token: the model continues from the last column"
            )
        prompt = prompt.masked_fill(~real, 0)
    check_ids("ids", prompt, model.config.vocab_size)
    return prompt.long(), real


def _check_sampling(temperature: float, top_k: int | None, top_p: float | None) -> None:
    if not 0 <= temperature < torch.inf:
        raise ValueError(f"temperature must be a finite number of at least 0, got {temperature!r}")
    if top_k is not None:
        check_count("top_k", top_k)
    if top_p is not None and not 0 < top_p <= 1:
        raise ValueError(f"top_p must be above 0 and at most 1, got {top_p!r}")
