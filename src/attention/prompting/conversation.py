"""A conversation, and the cache of what the model has already read of it."""

from collections.abc import Iterator
from typing import Any

from attention._messages import translator
from attention._terminal import remark
from attention.errors import UserError
from attention.prompting.pieces import stream_text
from attention.prompting.turns import shared_length, template_failure
from attention.torch import GPT, KVCache, Tokenizer, stream_tokens

tr = translator("tools")

Messages = list[dict[str, str]]


class Conversation:
    """The template lays out all the messages anew for each reply, and the model reads only from
    the first token that differs from those in its cache. So the cache never changes a reply."""

    def __init__(
        self, model: GPT, tokenizer: Tokenizer, *, system: str | None = None, most_tokens: int
    ) -> None:
        self.model, self.tokenizer, self.most_tokens = model, tokenizer, most_tokens
        self.system: Messages = [] if system is None else [{"role": "system", "content": system}]
        self.turns: Messages = []
        self.was_cut = False
        """Whether the last reply ran out of tokens or of context."""
        self._cache = KVCache()
        self._read: list[int] = []

    def reply(self, message: str, **sampling: Any) -> Iterator[str]:
        """Yield the reply piece by piece. One that is stopped is remembered as far as it got."""
        ids = self._add(message)
        self.turns.append(reply := {"role": "assistant", "content": ""})
        tokens = self._continue(ids, sampling)
        for text in stream_text(self.tokenizer.decode, tokens, ids, self.tokenizer.is_open):
            reply["content"] += text
            yield text

    def _add(self, message: str) -> list[int]:
        """Add a message, forget what must make way for its reply, and return the prompt."""
        size, question = self.model.config.context_size, {"role": "user", "content": message}
        if (alone := len(self._encode([question]))) >= size:
            refusal = tr(
                "With its template, the message has {count} tokens, and the model's context holds "
                "{size}. Shorten it."
            )
            raise UserError(refusal.format(count=alone, size=size))
        turns = [*self.turns, question]
        ids = self._encode(turns)
        if len(ids) + min(self.most_tokens, size // 4) > size and self.turns:
            # What remains must be read again. Going down to half makes that rare.
            while len(ids) > size // 2 and len(turns) > 1:
                turns = turns[2:]
                ids = self._encode(turns)
            note = tr("The context is full, so the {count} oldest messages are forgotten.")
            remark(note.format(count=len(self.turns) + 1 - len(turns)))
        self.turns = turns
        return ids

    def _encode(self, turns: Messages) -> list[int]:
        try:
            return self.tokenizer.encode_chat(self.system + turns)
        except ValueError as error:
            raise template_failure(error) from None

    def _continue(self, ids: list[int], sampling: dict[str, Any]) -> Iterator[int]:
        self._read = ids[: shared_length(self._read, ids[:-1])]
        try:
            self._cache.truncate(len(self._read))
        except ValueError:  # A window cannot go back.
            self._cache, self._read = KVCache(), []
        room = min(self.most_tokens, self.model.config.context_size - len(ids))
        unread, self.was_cut = ids[len(self._read) :], False
        for token in map(int, stream_tokens(self.model, ids, room, cache=self._cache, **sampling)):
            self._read, unread = self._read + unread, [token]
            if token in self.tokenizer.end_tokens:
                return
            yield token
        self.was_cut = True
