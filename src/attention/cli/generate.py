"""`attention generate`: the prompt and its continuation go to standard output, notes to error."""

import argparse
from itertools import takewhile

from attention._messages import translator
from attention.cli import _decoding, _options

tr = translator("tools")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _options.add_model(parser)
    add(
        "prompt",
        type=_options.text,
        nargs="?",
        default="",
        metavar="PROMPT",
        help=tr("the text to continue, in quotes"),
    )
    _decoding.add_arguments(parser, 200, tr("the most tokens to add (default: 200)"))


def run(args: argparse.Namespace) -> int:
    model, tokenizer = _decoding.open_model(args)

    from attention.prompting.pieces import stream_text
    from attention.prompting.prompts import prompt_ids
    from attention.prompting.turns import suggest_chat
    from attention.torch import stream_tokens

    suggest_chat(tokenizer, args.model, args.prompt)
    ids = prompt_ids(tokenizer, args.prompt, model.config.context_size)
    tokens = stream_tokens(model, ids, args.tokens, **_decoding.sampling(args))
    until_end = takewhile(lambda token: token not in tokenizer.end_tokens, map(int, tokens))
    _options.print_in_utf8()
    try:
        _decoding.write(args.prompt)
        for text in stream_text(tokenizer.decode, until_end, ids, tokenizer.is_open):
            _decoding.write(text)
    finally:
        print()
    return 0
