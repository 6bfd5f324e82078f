"""Where a turn of a conversation begins and ends among a chat model's tokens."""

from collections.abc import Sequence
from contextlib import suppress

from attention._messages import translator
from attention._terminal import command_line, remark
from attention.errors import DamagedFileError, UserError
from attention.prompting.models import AnyTokenizer
from attention.torch import Tokenizer

tr = translator("tools")


def chat_tokenizer(tokenizer: AnyTokenizer, name: str) -> Tokenizer:
    """Refuse a model that has no template, and make sure that the end of a turn ends a reply.

    Some base models come with a template, but list only the token that ends a document.
    """
    try:
        if isinstance(tokenizer, Tokenizer) and tokenizer.has_chat_template:
            new = [token for token in _end_of_turn(tokenizer) if token not in tokenizer.end_tokens]
            tokenizer.end_tokens += tuple(new)
            tokenizer.end_token = next(iter(tokenizer.end_tokens), None)
            return tokenizer
    except DamagedFileError as error:
        message = tr("The chat template of '{name}' cannot be read: {file} is damaged.")
        raise UserError(message.format(name=name, file=error.file)) from None
    except ValueError as error:
        raise template_failure(error) from None
    message = tr(
        "'{name}' is not a chat model: it has no chat template, in chat_template.jinja or in "
        "tokenizer_config.json. Choose an Instruct model, such as {example}, or continue a "
        "text with 'attention generate'."
    )
    raise UserError(message.format(name=name, example="HuggingFaceTB/SmolLM2-135M-Instruct"))


def suggest_chat(tokenizer: AnyTokenizer, name: str, prompt: str) -> None:
    """Without its template, a chat model often takes a question for a finished text."""
    with suppress(DamagedFileError):
        if not (isinstance(tokenizer, Tokenizer) and tokenizer.has_chat_template):
            return
        if not any(token in prompt for token in tokenizer.special_tokens.values()):
            message = tr("This is a chat model, and 'generate' only continues a text. To ask it:")
            line = command_line("attention", "chat", name)
            remark(f"{message}\n  {line}")


def _end_of_turn(tokenizer: Tokenizer) -> list[int]:
    """The first special token that the template writes after a reply, if it writes one."""

    def backwards(reply: str) -> list[int]:
        turns = [{"role": "user", "content": "?"}, {"role": "assistant", "content": reply}]
        return tokenizer.encode_chat(turns, add_generation_prompt=False)[::-1]

    one, other = backwards("a"), backwards("b")
    closing = [] if one == other else one[: shared_length(one, other)]
    return [token for token in closing if token in tokenizer.special_tokens][-1:]


def template_failure(error: ValueError) -> UserError:
    reason = str(error).removeprefix("chat template: ")
    return UserError(tr("The model's chat template failed: {reason}").format(reason=reason))


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """The number of tokens with which both begin."""
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
