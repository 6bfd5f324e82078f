"""What an inline program does, apart from the comments and labels that a translator changes."""

import ast
import re

from lessonkit.pages.prompts import parsed

_SHOWS_TEXT = re.compile(r"print|input|warn|(set_|sup)?([xy]label|title)|\w*(Error|Exit)")


def logic(source: str) -> str:
    """A text that is the same for two programs that differ only in comments and labels.

    A label is text written directly in `print(...)`, in an error or in a plot's title. Any
    other string may be data that the result depends on.
    """
    if not (tree := parsed(source)):  # a fragment
        return "".join(re.sub(r"""#.*|"[^"\n]*"|'[^'\n]*'""", "", source).split())
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str()) as docstring):
                _blank(docstring)
            case ast.Assert(msg=ast.expr() as message) | ast.keyword("label", message):
                _blank(message)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if _SHOWS_TEXT.fullmatch(name):
                for argument in node.args:
                    _blank(argument)
    return ast.dump(tree)


def _blank(node: ast.expr) -> None:
    match node:
        case ast.Constant(str()):
            node.value = ""
        case ast.JoinedStr(parts):
            fields = [part for part in parts if isinstance(part, ast.FormattedValue)]
            node.values = [*sorted(fields, key=ast.dump)]
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            _blank(left)
            _blank(right)
        case ast.Call(ast.Attribute(template, "format")):
            _blank(template)
