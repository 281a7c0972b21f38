"""Arithmetic over a scenario's parameters. It is parsed and walked, never executed."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from ..core.errors import InputError, unknown

Value = float | str | bool

_MAX_LENGTH = 500
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": round,
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "radians": math.radians,
}


@lru_cache(maxsize=4096)
def _parse(text: str) -> ast.expr:
    return ast.parse(text.strip(), mode="eval").body


def _number(node: ast.expr, parameters: Mapping[str, Value]) -> float:
    value = _value(node, parameters)
    if isinstance(value, str):
        raise InputError(f"'{value}' is not a number.")
    return float(value)


def _value(node: ast.expr, parameters: Mapping[str, Value]) -> Value:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name):
            if name not in parameters:
                raise unknown("parameter", name, parameters)
            return parameters[name]
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_number(left, parameters), _number(right, parameters))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_number(operand, parameters))
        case ast.Call(ast.Name(id=name), arguments, []):
            if name not in _FUNCTIONS:
                raise unknown("function", name, _FUNCTIONS)
            return float(_FUNCTIONS[name](*(_number(argument, parameters) for argument in arguments)))
    raise InputError(f"'{ast.unparse(node)}' is not allowed. Use numbers, parameters and + - * / % **.")


def evaluate(text: str, parameters: Mapping[str, Value]) -> Value:
    """The value of what follows a `$`."""
    if len(text) > _MAX_LENGTH:
        raise InputError(f"an expression may have {_MAX_LENGTH} characters at most.")
    try:
        return _value(_parse(text), parameters)
    except InputError:
        raise
    except SyntaxError:
        raise InputError(f"cannot read '${text}'. Write it as '$(a + b)', in quotes if it has a comma.") from None
    except (ArithmeticError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"cannot work out '${text}': {error}.") from None
