"""Edits that change or drop something that is there: a sign, a comparison, a call, an axis."""

import ast
from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any, NamedTuple

MODULES = ("np", "numpy", "math")
SIGN, COMPARISON, OPERATOR = "a sign", "a comparison", "an operator"
FUNCTION, SURPLUS, BRACKETS = "which function is called", "a part too many", "the brackets"

NO_TERM, NO_CASE = "a term is left out", "a special case is left out"
INVERSE = "the inverse, which is ruined where the matrix is singular"
BOUNDARY = "equal values fall on the wrong side of a comparison"
SWAPPED = "two operands have changed places"
SHARED = "an array that is shared, and not copied"

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.MatMult, ast.Pow, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitXor: [ast.Pow],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
BOUNDARIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})
ALIKE = [  # functions that are taken for one another
    group.split()
    for group in (
        "sum mean, sum prod max cumsum, mean median, min max, argmin argmax, minimum maximum",
        "max argmax, min argmin, max maximum, min minimum, sort argsort, std var, any all",
        "log log2 log10 log1p exp, sin cos tan tanh, arctan tan, sqrt square abs, floor ceil round",
        "zeros ones eye, zeros_like ones_like, dot outer multiply, tril triu, hstack vstack",
        "diag trace, inv pinv, append extend, pop popleft, append appendleft",
    )
    for group in group.split(", ")
]
LOOKALIKES = {  # what may be meant by a call of @, or of @ and $
    "var": "np.mean(@ ** 2)",
    "norm": "np.abs(@).max()",
    "inv": "1 / @",
    "solve": "np.linalg.pinv(@).dot($)",
    "solve_lower": "np.linalg.solve(@, $)",
    "solve_upper": "np.linalg.solve(@, $)",
}
KEEP = ast.keyword("keepdims", ast.Constant(True))
GUARDS = ("maximum", "minimum", "clip", "max", "min", "where")


class Rewrite(NamedTuple):
    node: Any
    kind: str
    slip: str = ""


def altered(node: Any, _: object) -> Iterator[Rewrite]:
    """Yield all that this node may become without a variable being brought in."""
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        for other in OPERATORS.get(type(node.op), []):
            is_sign = {other, type(node.op)} == {ast.Add, ast.Sub}
            kind, slip = (SIGN, "one term has the wrong sign") if is_sign else (OPERATOR, "")
            yield Rewrite(changed(node, op=other()), kind, slip)
    match node:
        case ast.BinOp():
            yield from _arithmetic(node)
        case ast.Call():
            yield from _call(node)
        case ast.Compare(ops=[op]) if isinstance(op, ORDERS):
            for order in (order for order in ORDERS if not isinstance(op, order)):
                is_boundary = {order, type(op)} in BOUNDARIES
                slip = BOUNDARY if is_boundary else ""
                yield Rewrite(changed(node, ops=[order()]), COMPARISON, slip)
        case ast.BoolOp(values=conditions):
            for dropped in conditions:
                rest = [condition for condition in conditions if condition is not dropped]
                new = changed(node, values=rest) if len(rest) > 1 else copy(rest[0])
                yield Rewrite(new, SURPLUS, "a condition is left out")
        case ast.UnaryOp(ast.USub(), operand):
            yield Rewrite(copy(operand), SIGN, "a minus sign is left out")
        case ast.UnaryOp(operand=operand):
            yield Rewrite(copy(operand), "a condition that is the wrong way round")
        case ast.IfExp(body=first, orelse=second):
            yield Rewrite(changed(node, body=second, orelse=first), "the order of the two cases")
            for kept in (first, second):
                yield Rewrite(copy(kept), SURPLUS, NO_CASE)
        case ast.Constant(bool(value)):
            yield Rewrite(ast.Constant(not value), "a constant")
        case ast.Constant(int(value) | float(value)):
            for number in dict.fromkeys([value + 1, value - 1, 0, 1, 2, -1, 2 * value, value / 2]):
                if number != value:
                    yield Rewrite(ast.Constant(number), "a number")
        case ast.Attribute(value, "T"):
            yield Rewrite(copy(value), "a shape: rows and columns", "a transpose is left out")
        case ast.Subscript():
            yield from _subscript(node)
        case ast.Slice(ast.Constant(1), ast.BinOp(upper, ast.Add())):
            yield Rewrite(changed(node, lower=None, upper=upper), "a count that is off by one")
        case ast.Tuple([first, second, *rest]):
            yield Rewrite(changed(node, elts=[second, first, *rest]), "an order")
        case ast.If(test, body, []):
            yield Rewrite(ast.While(test, body, []), "whether once is enough")
            yield Rewrite(
                changed(node, test=filled("@ or True", test)),
                "a condition too many",
                "a condition is left out",
            )
        case ast.Break() | ast.Continue():
            other = ast.Break if isinstance(node, ast.Continue) else ast.Continue
            yield Rewrite(other(), "how the loop goes on")
        case ast.Expr(ast.Call() | ast.BinOp() as value):
            yield Rewrite(ast.Return(value), "a value that is thrown away")
            for name in (name for name in ast.walk(value) if isinstance(name, ast.Name)):
                stored = ast.Assign([changed(name, ctx=ast.Store())], value)
                yield Rewrite(stored, "a value that is thrown away")
        case ast.Assign([_, _, *_] as targets, value):
            copies = ast.Tuple([filled("np.copy(@)", value)] * len(targets), ast.Load())
            yield Rewrite(ast.Assign([ast.Tuple(targets, ast.Store())], copies), SHARED)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield Rewrite(ast.AugAssign(target, ast.Add(), value), "a value that is overwritten")
        case ast.AugAssign(target, op, value):
            yield Rewrite(ast.Assign([target], value), OPERATOR)
            fresh = ast.BinOp(changed(target, ctx=ast.Load()), op, value)
            yield Rewrite(ast.Assign([target], fresh), "an array that is changed in place")
            if isinstance(target, ast.Subscript) and isinstance(op, ast.Add):
                added = filled("np.add.at(@, $)", target.value, target.slice)
                added.args.append(value)
                yield Rewrite(ast.Expr(added), "an index that repeats, which += counts only once")


def _arithmetic(node: ast.BinOp) -> Iterator[Rewrite]:
    left, op, right = node.left, node.op, node.right
    match node:
        case ast.BinOp(ast.Call(ast.Attribute(attr="inv"), [matrix]), ast.MatMult()):
            yield Rewrite(filled("np.linalg.solve(@, $)", matrix, right), INVERSE)
    is_sum, is_logic = isinstance(op, ast.Add | ast.Sub), isinstance(op, ast.BitAnd | ast.BitOr)
    slip = "a power is left out" if isinstance(op, ast.Pow) else "a factor is left out"
    slip = NO_TERM if is_sum else "a condition is left out" if is_logic else slip
    yield Rewrite(copy(left), SURPLUS, "" if isinstance(op, ast.MatMult) else slip)
    alone = ast.UnaryOp(ast.USub(), right) if isinstance(op, ast.Sub) else copy(right)
    yield Rewrite(alone, SURPLUS, slip if is_sum or is_logic or isinstance(op, ast.Mult) else "")
    if isinstance(left, ast.BinOp):
        yield Rewrite(copy(left.left), SURPLUS)
    if not isinstance(op, ast.Add | ast.Mult):
        yield Rewrite(changed(node, left=right, right=left), "the order of two operands", SWAPPED)
    if isinstance(left, ast.BinOp):
        yield Rewrite(changed(left, right=changed(node, left=left.right)), BRACKETS)
    if isinstance(right, ast.BinOp):
        yield Rewrite(changed(right, left=changed(node, right=right.left)), BRACKETS)
    if isinstance(left, ast.Call) and left.args:  # f(a) / b for f(a / b)
        inside = changed(node, left=left.args[0])
        yield Rewrite(changed(left, args=[inside, *left.args[1:]]), BRACKETS)
    match left:
        case ast.BinOp(right=ast.Call(args=[argument]) as call):  # c·f(a)·b for c·f(a·b)
            call = changed(call, args=[changed(node, left=argument)])
            yield Rewrite(changed(left, right=call), BRACKETS)
    if isinstance(op, ast.Mult | ast.MatMult):
        yield Rewrite(filled("np.outer(@, $)", left, right), "the kind of product")


def _call(node: ast.Call) -> Iterator[Rewrite]:
    function, args, keywords = node.func, node.args, node.keywords
    field = "attr" if isinstance(function, ast.Attribute) else "id"
    name = getattr(function, field, "")
    is_method = isinstance(function, ast.Attribute) and not is_in_module(function)
    operands = [getattr(function, "value"), *args] if is_method else args  # noqa: B009

    for other in dict.fromkeys(o for group in ALIKE if name in group for o in group if o != name):
        slip = f"{other} is called where {name} belongs"
        yield Rewrite(changed(node, func=changed(function, **{field: other})), FUNCTION, slip)
    is_guard = name in GUARDS and len(operands) > 1
    for operand in operands[name == "where" :] if is_guard else operands[:1]:
        slip = "a limit is left out" if is_guard else f"a call of {name} is left out"
        yield Rewrite(copy(operand), SURPLUS, slip)
    if name in LOOKALIKES and 0 < len(operands) == 1 + ("$" in LOOKALIKES[name]):
        meant = filled(LOOKALIKES[name], *operands)
        yield Rewrite(changed(meant, keywords=keywords) if keywords else meant, FUNCTION)
    for i in range(len(args) - 1):
        swapped = [*args[:i], args[i + 1], args[i], *args[i + 2 :]]
        yield Rewrite(changed(node, args=swapped), "the order of the arguments")
    if len(args) == 1 and isinstance(inside := args[0], ast.BinOp):  # f(a / b) for f(a) / b
        yield Rewrite(changed(inside, left=changed(node, args=[inside.left])), BRACKETS)
    if name == "range" and len(args) in (1, 2):
        yield Rewrite(changed(node, args=args[1:] or [ast.Constant(1), *args]), "a loop's range")

    rest = [keyword for keyword in keywords if keyword.arg != "axis"]
    axis = next((ast.unparse(k.value) for k in keywords if k.arg == "axis"), None)
    if axis or name in ("sum", "mean", "max", "min", "var", "std", "argmax", "argmin", "norm"):
        for other in {"0": ["1"], "1": ["0"], None: ["0", "1"]}.get(axis, ["0", "1"]):
            new = [*rest, ast.keyword("axis", ast.Constant(int(other)))]
            slip = "it works along the wrong axis" if axis else ""
            yield Rewrite(changed(node, keywords=new), "an axis", slip)
            yield Rewrite(changed(node, keywords=[*new, KEEP]), "an axis")
        yield Rewrite(changed(node, keywords=[*keywords, KEEP]), "an axis")
    if name in ("var", "std"):
        new = [*keywords, ast.keyword("ddof", ast.Constant(1))]
        yield Rewrite(changed(node, keywords=new), "what is divided by")
    for dropped in keywords:
        kind = "an axis" if dropped.arg in ("axis", "keepdims") else SURPLUS
        yield Rewrite(changed(node, keywords=[k for k in keywords if k is not dropped]), kind)


def _subscript(node: ast.Subscript) -> Iterator[Rewrite]:
    yield Rewrite(copy(node.value), "an index")
    match node.slice:
        case ast.Tuple([ast.Slice(None, None, None), index]):
            yield Rewrite(changed(node, slice=index), "a shape: rows and columns")
            yield Rewrite(filled("@.sum(axis=1)", node.value), "an index")
        case ast.Slice(lower, upper):
            yield Rewrite(changed(node, slice=ast.Slice(upper, lower)), "an index")
        case index:
            columns = ast.Tuple([ast.Slice(), index], ast.Load())
            yield Rewrite(changed(node, slice=columns), "a shape: rows and columns")


def changed(node: Any, **fields: Any) -> Any:
    """Return a copy of the node with other values in these fields."""
    new = copy(node)
    vars(new).update(fields)
    return new


def filled(pattern: str, first: ast.expr, second: ast.expr | None = None) -> Any:
    """Return the expression with these nodes in place of @ and $."""

    def fill(node: Any) -> Any:
        if isinstance(node, ast.Name) and node.id in ("FIRST", "SECOND"):
            return first if node.id == "FIRST" else second
        if isinstance(node, ast.AST):
            return type(node)(**{field: fill(value) for field, value in ast.iter_fields(node)})
        return list(map(fill, node)) if isinstance(node, list) else node

    return fill(_parsed(pattern))


@cache
def _parsed(pattern: str) -> ast.expr:
    return ast.parse(pattern.replace("@", "FIRST").replace("$", "SECOND"), mode="eval").body


def is_in_module(node: ast.AST) -> bool:
    """Return whether this is a name such as np.linalg.norm."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return isinstance(node, ast.Name) and node.id in MODULES
