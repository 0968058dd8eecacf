"""Take from a student's file only the statements that one function needs.

Real files also hold experiments, plots, prompts and half-written functions. None of those is run,
so none can cost a mark, and a syntax error spoils only the definition in which it stands.
"""

import __future__

import ast
import dis
import re
import sys
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import NamedTuple

FILENAME = "<your file>"
PIECE = re.compile(r"^(?=@\w|def |class |import |from \S+ import |# %%)", re.MULTILINE)
DEFINITION = re.compile(r"(?:def|class) +(\w+)")
# A line at the margin, unless it or the next reads like part of a body that has lost its indent.
UNINDENTED = re.compile(r"^(?!return|yield|el(?:se|if)\b)(?=[^\s#)](?!.*[^:,(\[{\s]\n +\S))", re.M)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


class Statement(NamedTuple):
    """One statement at the top level of the file."""

    node: ast.stmt | None
    code: CodeType | SyntaxError
    binds: set[str]  # the global names that it sets
    alters: set[str]  # and those whose contents it may change, as in table[0] = 1
    reads: set[str]
    calls: set[str]  # the plain names that it calls
    outside: str = ""  # a module that it imports, and that is not allowed


@lru_cache(maxsize=16)
def statements(source: str, allowed: tuple[str, ...] = ()) -> list[Statement]:
    """Return the statements of a file, which may import NumPy and the `allowed` packages."""
    try:
        return _compiled(source, allowed)
    except (SyntaxError, ValueError):
        pass
    found, lines_before = [], 0
    for piece in _pieces(source):
        try:
            found += _compiled("\n" * lines_before + piece, allowed)
        except (SyntaxError, ValueError) as error:  # before Python 3.12, a null byte is the latter
            fault = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
            name = DEFINITION.findall(piece)[:1]
            found.append(Statement(None, fault, set(name), set(), set(), set()))
        lines_before += piece.count("\n")
    return found


def _pieces(source: str) -> Iterator[str]:
    """Cut a file before each definition, and after it if what follows cannot be its own body."""
    decorators = ""
    for piece in PIECE.split(source):
        if piece.startswith("@"):
            decorators += piece
            continue
        piece, decorators = decorators + piece, ""
        while not _parses(piece) and (cut := _first_statement(piece)):
            yield piece[:cut]
            piece = piece[cut:]
        yield piece


def _first_statement(piece: str) -> int:
    """Return where the first statement ends, if it is whole, or else 0."""
    cuts = (match.start() for match in islice(UNINDENTED.finditer(piece, 1), 20))
    return next((cut for cut in cuts if _parses(piece[:cut])), 0)


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except (SyntaxError, ValueError):
        return False
    return True


def needed_for(
    names: Collection[str], program: list[Statement], provided: Collection[str] = ()
) -> list[Statement]:
    """Return, in order, the statements on which `names` depend, apart from `provided` names."""
    program = _without_experiments(_without_redefined(program), names)
    imported = {name for s in program if isinstance(s.node, IMPORTS) for name in s.binds}
    wanted, known = {*names, "*"}, set[str]()
    chosen: list[Statement] = []
    while wanted != known:
        known = wanted
        chosen = [s for s in program if s.binds & known or (s.alters - imported) & known]
        wanted = known.union(*(s.reads for s in chosen)).difference(provided)
    return chosen


def modules_imported(chosen: list[Statement]) -> Iterator[str]:
    return (name for statement in chosen if statement.node for name in _imports(statement.node))


def _imports(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or "."


def is_outside(module: str, allowed: Collection[str] = ()) -> bool:
    """Return whether it is none of NumPy, the library's algorithms and the standard library."""
    packages = {"numpy", "scratchml", *sys.stdlib_module_names, *filter(None, allowed)}
    return module.partition(".")[0] not in packages or module.startswith("scratchml.classroom")


def _compiled(source: str, allowed: Collection[str]) -> list[Statement]:
    found = []
    for node in _one_import_each(ast.parse(source, FILENAME).body):
        module = ast.Module([node], type_ignores=[])
        code = compile(module, FILENAME, "exec", flags=__future__.annotations.compiler_flag)
        binds = {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            binds = set() if is_outside(node.module or ".", allowed) else {"*"}  # so anything
        callees = (inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call))
        calls = {callee.id for callee in callees if isinstance(callee, ast.Name)}
        outside = next((name for name in _imports(node) if is_outside(name, allowed)), "")
        reads = set(globals_read(code))
        found.append(Statement(node, code, binds, _altered(node), reads, calls, outside))
    return found


def _one_import_each(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Split `import a, b`, so that a function that needs only a does not depend on b."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
        else:
            yield node


def globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from globals_read(step.argval)


def _altered(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return set()
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(value=ast.Name(name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(name))))
            ):
                names.add(name)
    return names


def _without_redefined(program: list[Statement]) -> list[Statement]:
    """Keep only the last definition of each function. A notebook holds the earlier tries too.

    An experiment such as `gini = gini(shares)` may take a function's name, but does not undo it.
    """
    kept, defined = [], set[str]()
    for statement in reversed(program):
        if statement.node is None or isinstance(statement.node, DEFINITIONS):
            if statement.binds & defined:
                continue
            defined |= statement.binds
        kept.append(statement)
    return [
        s if _may_define(s.node, defined) else s._replace(binds=s.binds - defined)
        for s in reversed(kept)
    ]


def _without_experiments(program: list[Statement], names: Collection[str]) -> list[Statement]:
    """Let no experiment change what the rest of the file sets, such as a list of losses to plot.

    An experiment calls one of the functions in `names`, or uses what a package that is not allowed
    or an earlier experiment has made.
    """
    callers, made = set(names), set[str]()
    experiments, settled = set[int](), set[str]()
    for number, s in enumerate(program):
        own = s.binds if hasattr(s.node, "body") else set()  # such as a loop's counter
        if isinstance(s.node, DEFINITIONS):
            callers |= s.binds if s.calls & callers else set()
            settled |= s.binds
        elif isinstance(s.node, IMPORTS) and s.outside:
            made |= s.binds
        elif s.outside or s.calls & callers or (s.reads - own) & made:
            made |= s.binds - settled
            experiments.add(number)
        else:
            made, settled = made - s.binds, settled | s.binds
    return [
        s._replace(binds=s.binds - settled, alters=set()) if number in experiments else s
        for number, s in enumerate(program)
    ]


def _may_define(node: ast.stmt | None, functions: Collection[str]) -> bool:
    match node:
        case None | ast.Import() | ast.ImportFrom():
            return True
        case ast.Assign(value=ast.Lambda() | ast.Name() | ast.Attribute()):
            return True
        case ast.Assign(value=ast.Call(args=[ast.Name(name), *_])):  # f = np.vectorize(f)
            return name in functions
    return any(isinstance(inner, DEFINITIONS) for inner in ast.walk(node))
