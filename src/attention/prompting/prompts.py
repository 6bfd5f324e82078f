"""The reader's text as a model's tokens. Whatever had to change is said on standard error."""

from attention._messages import translator
from attention._terminal import remark
from attention.checkpoints.characters import CharacterTokenizer, normalise
from attention.prompting.models import AnyTokenizer
from attention.prompting.pieces import token_names

tr = translator("tools")

MOST_VIEWED = 128  # The page grows with the square of this: 10 MB for SmolLM2's 270 heads.
MOST_LISTED = 20


def prompt_ids(tokenizer: AnyTokenizer, prompt: str, context_size: int) -> list[int]:
    """What the model continues, which is never nothing. It reads the end of a long prompt."""
    ids = _encode(tokenizer, prompt)
    if not ids:
        remark(tr("The prompt is empty, so the model starts a text of its own."))
        return tokenizer.encode("\n") if tokenizer.end_token is None else [tokenizer.end_token]
    if len(ids) > context_size:
        message = tr("The prompt has {count} tokens. The model reads only the last {kept}.")
        remark(message.format(count=len(ids), kept=context_size))
    return ids


def viewed_tokens(
    tokenizer: AnyTokenizer, text: str, context_size: int
) -> tuple[list[int], list[str]]:
    """The ids of the text's first tokens, and what to call each one."""
    ids, kept = _encode(tokenizer, text), min(context_size, MOST_VIEWED)
    if len(ids) > kept:
        message = tr("The text has {count} tokens. The page shows only the first {kept}.")
        remark(message.format(count=len(ids), kept=kept))
    ours = isinstance(tokenizer, CharacterTokenizer)  # Then an unknown character keeps its look.
    names = list(normalise(text)) if ours else token_names(tokenizer.decode, ids[: 2 * kept])
    if len(ids) > kept and tokenizer.encode("")[-1:] == ids[-1:]:
        # An encoder's tokenizer closes every text with a token, on which many heads rest.
        return [*ids[: kept - 1], ids[-1]], [*names[: kept - 1], tokenizer.decode(ids[-1:])]
    return ids[:kept], names[:kept]


def _encode(tokenizer: AnyTokenizer, text: str) -> list[int]:
    if isinstance(tokenizer, CharacterTokenizer):
        if normalise(text).count("'") > text.count("'"):
            remark(tr("Every kind of apostrophe is read as ', as it was in training."))
        if unknown := tokenizer.unknown_in(text):
            message = tr("The model never saw these characters, and reads them as unknown: {list}")
            listed = [*map(repr, unknown[:MOST_LISTED]), "..."][: len(unknown)]
            remark(message.format(list=" ".join(listed)))
    return tokenizer.encode(text)
