"""Edits that bring in something new: another variable, a missing function, a missing term."""

import ast
from collections.abc import Iterator
from copy import copy
from itertools import permutations
from typing import Any, NamedTuple

from scratchml.classroom.editing.rewrites import SHARED, Rewrite, changed, filled, is_in_module

WRAPPERS = {  # what may be missing around a value @, by kind
    SHARED: ["@.copy()"],
    "a sign": ["-@"],
    "a shape: rows and columns": ["@.T", "@[:, None]", "@[None, :]", "@.ravel()"],
    "a count that is off by one": ["@ + 1", "@ - 1"],
    "a missing factor": ["@ / 2", "2 * @"],
    "a missing power or root": ["@ ** 2", "np.sqrt(@)", "1 / @"],
    "a missing function": ["abs(@)", "np.log(@)", "np.exp(@)", "np.sum(@)", "np.diag(@)", "1 - @"],
    "a missing limit": ["np.maximum(@, 0)"],
    "an order": ["@[::-1]", "np.sort(@)"],
}

EXTENSIONS = {  # what may be missing, with a variable $
    "a missing factor": ["@ * $", "@ / $", "@ / len($)", "@ * len($)", "@ * np.sign($)"],
    "a missing term": ["@ + $", "@ - $"],
}
INDEXINGS = ["$[@]", "@[$]", "@[:, $]", "np.flatnonzero($)[@]"]


class Scope(NamedTuple):
    variables: list[str]
    attributes: list[str]
    expressions: list[ast.expr]  # the short ones, such as state.x and len(X)

    @staticmethod
    def of(definition: ast.AST) -> "Scope":
        variables, attributes, methods = [], [], set()
        for node in ast.walk(definition):
            match node:
                case ast.arg(name) | ast.Name(name, ast.Store()) if name != "_":
                    variables.append(name)
                case ast.Name(name) if name.isupper() and len(name) > 2:  # a constant
                    variables.append(name)
                case ast.Call(ast.Attribute(attr=name)):
                    methods.add(name)
                case ast.Attribute(attr=name) if not is_in_module(node):
                    attributes.append(name)
        fields = [name for name in attributes if name not in {*methods, "T", "shape"}]
        values = (n for part in getattr(definition, "body", []) for n in ast.walk(part))
        texts = {
            ast.unparse(node): node
            for node in values
            if isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.BinOp)
            and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and getattr(node, "attr", "") not in methods
            and not is_in_module(node)
        }
        short: list[ast.expr] = [node for text, node in texts.items() if len(text) <= 20]
        return Scope(list(dict.fromkeys(variables)), list(dict.fromkeys(fields)), short)


def renamed(node: Any, scope: Scope) -> Iterator[Rewrite]:
    """Use another variable."""
    match node:
        case ast.Name(name) if name in scope.variables:
            for other in (other for other in scope.variables if other != name):
                yield Rewrite(changed(node, id=other), "which variable is used")
        case ast.Attribute(attr=name) if name in scope.attributes:
            for other in scope.variables:  # the record's old value, where a new one is at hand
                yield Rewrite(ast.Name(other, ast.Load()), f"`{ast.unparse(node)[:50]}`")
            for other in (other for other in scope.attributes if other != name):
                yield Rewrite(changed(node, attr=other), "which attribute is used")
        case ast.Constant(int() | float()):
            for other in scope.variables:
                yield Rewrite(ast.Name(other, ast.Load()), "a number where a variable belongs")


def wrapped(node: Any, _: Scope) -> Iterator[Rewrite]:
    """Add a fixed part that is missing."""
    for kind, patterns in WRAPPERS.items() if _is_value(node) else ():
        for pattern in patterns:
            yield Rewrite(filled(pattern, node), kind)


def indexed(node: Any, scope: Scope) -> Iterator[Rewrite]:
    """Add a selection or an order that is missing."""
    for name in scope.variables if _is_value(node) and not isinstance(node, ast.BinOp) else ():
        for pattern in INDEXINGS:
            yield Rewrite(filled(pattern, node, ast.Name(name, ast.Load())), "an index")


def extended(node: Any, scope: Scope) -> Iterator[Rewrite]:
    """Add a variable that is missing."""
    for name in scope.variables if _is_value(node) else ():
        variable = ast.Name(name, ast.Load())
        for kind, patterns in EXTENSIONS.items():
            for pattern in patterns:
                yield Rewrite(filled(pattern, node, variable), kind)


def replaced(node: Any, scope: Scope) -> Iterator[Rewrite]:
    """Put another short expression in the place of a whole one, or join it to that."""
    if _is_value(node):
        others = [*scope.expressions, *(ast.Name(name, ast.Load()) for name in scope.variables)]
        for other in others:
            yield Rewrite(copy(other), f"`{ast.unparse(node)[:50]}`")
            for operator in "*/+-" if other in scope.expressions else "":
                kind = "a missing term" if operator in "+-" else "a missing factor"
                yield Rewrite(filled(f"@ {operator} $", node, other), kind)


def rebuilt(node: Any, scope: Scope) -> Iterator[Rewrite]:
    """Put two variables together in the place of a call."""
    pairs = permutations([ast.Name(name, ast.Load()) for name in scope.variables], 2)
    for first, second in pairs if isinstance(node, ast.Call) else ():
        for pattern in ("@[$]", "np.dot(@, $)"):
            yield Rewrite(filled(pattern, first, second), f"`{ast.unparse(node)[:50]}`")


def _is_value(node: Any) -> bool:
    kinds = ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute | ast.UnaryOp
    return isinstance(node, kinds) and not is_in_module(node)
