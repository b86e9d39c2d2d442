"""Reads "a * (b - 1)", where a name may hold any character, also a space or a hyphen."""

from collections.abc import Callable
from typing import Literal

from tallytree_sqlgen.planning.by_model.conditions import number
from tallytree_sqlgen.planning.by_model.form import mistake
from tallytree_sqlgen.plans.model import Arithmetic, Constant, Expression

_LOOSEST_FIRST: tuple[tuple[Literal["+", "-", "*", "/"], ...], ...] = (("+", "-"), ("*", "/"))
_SIGNS = "+-*/()"


def read_arithmetic(
    text: str, is_name: Callable[[str], bool], operand: Callable[[str], Expression]
) -> Expression:
    """`operand` gets each part that is no number, and raises for one that it does not know."""
    tokens = _tokens(text, is_name)
    malformed = mistake(f'Can\'t read "{text}": only names, numbers, + - * / and brackets fit.')

    def read(level: int = 0) -> Expression:
        if level < len(_LOOSEST_FIRST):
            value = read(level + 1)
            while operator := next(
                (op for op in _LOOSEST_FIRST[level] if [op] == tokens[:1]), None
            ):
                del tokens[0]
                value = Arithmetic(operator=operator, left=value, right=read(level + 1))
            return value
        token = tokens.pop(0) if tokens else ")"
        if token == "-":
            return Arithmetic(operator="*", left=Constant(value=-1), right=read(level))
        if token == "(":
            value = read()
            if tokens[:1] != [")"]:
                raise malformed
            del tokens[0]
            return value
        if token in _SIGNS or tokens[:1] == ["("]:
            raise malformed
        return number(token) or operand(token)

    expression = read()
    if tokens:
        raise malformed
    return expression


def _tokens(text: str, is_name: Callable[[str], bool]) -> list[str]:
    """Cuts at every sign that is not part of a known name."""
    tokens = []
    while text := text.strip():
        ends = [at for at, character in enumerate(text) if character in _SIGNS] + [len(text)]
        named = (end for end in reversed(ends[1:]) if is_name(text[:end].strip()))
        end = next(named, ends[0] or 1)
        tokens.append(text[:end].strip())
        text = text[end:]
    return tokens
