"""Bring a student's functions to life, with their helper modules and the stand-ins for the rest."""

import builtins
import inspect
import re
import sys
import traceback
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from scratchml.classroom import moved
from scratchml.classroom.declarations import Function
from scratchml.classroom.execution.guards import Fault
from scratchml.classroom.execution.program import (
    FILENAME,
    IMPORTS,
    is_outside,
    modules_imported,
    needed_for,
    statements,
)
from scratchml.classroom.execution.source import files_in, place_of

ARRAY = re.compile(r"(numpy\.ndarray|NDArray|Matrix|Vector|Floats|Indices|Mask|Array)\b")


def load(
    source: str, names: Collection[str], provided: Mapping[str, Any], packages: Collection[str] = ()
) -> dict[str, Any]:
    """Return a fresh namespace that holds these functions, with `provided` in place of others."""
    moved.follow()
    loader = _Loader(files_in(source), provided, packages)
    namespace = loader.run("", names)
    for name in names:  # a notebook may write its work to a file, and never import it
        for file in loader.files:
            if name not in namespace and loader.defines(file, name):
                namespace[name] = loader.run(file, [name]).get(name)
    if absent := [name for name in names if not callable(namespace.get(name))]:
        if absent[0] in namespace:
            raise Fault("missing", f"{absent[0]} is set to something that is no function.")
        program = statements(loader.files[""])
        unread = (s.code for s in program if isinstance(s.code, SyntaxError) and not s.binds)
        raise next(unread, Fault("missing", f"The file has no function {absent[0]}."))
    for name in names:
        if isinstance(namespace[name], _NotAllowed):
            namespace[name].refuse()
    return namespace


class _NotAllowed:
    """Stands in for an import that is not allowed. A method that plots, unused, costs nothing."""

    def __init__(self, module: str, packages: Collection[str]) -> None:
        allowed = ", ".join(["NumPy", *packages])
        self.message = f"It needs {module}. Use only {allowed} and the standard library."

    def refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Fault("shortcut", self.message)

    __call__ = __getattr__ = __getitem__ = refuse


class _Loader:
    """Runs what is needed of each file. The student's main file has the name ""."""

    def __init__(
        self, files: dict[str, str], provided: Mapping[str, Any], packages: Collection[str]
    ) -> None:
        self.files, self.provided, self.packages = files, provided, packages
        self.modules: dict[str, ModuleType] = {}
        self.done: set[int] = set()
        self.refused: set[str] = set()

    def defines(self, file: str, name: str) -> bool:
        return any(name in statement.binds for statement in statements(self.files[file]))

    def run(self, file: str, names: Collection[str]) -> dict[str, Any]:
        program = statements(self.files[file], (*self.packages, *self.files))
        chosen = needed_for(names, program, self.provided)
        for module in modules_imported(chosen):
            if is_outside(module, [*self.packages, *self.files]):
                self.refused.add(module)
            elif module.partition(".")[0] in self.packages:
                with suppress(ImportError):  # now, so that it costs none of the function's time
                    import_module(module)
        namespace = vars(self.module(file))
        errors: dict[str, Exception] = {}  # a later statement may mend an earlier one's failure
        for statement in (s for s in chosen if id(s.code) not in self.done):
            self.done.add(id(statement.code))
            try:
                if isinstance(statement.code, SyntaxError):
                    raise statement.code
                if statement.outside and isinstance(statement.node, IMPORTS):
                    stand_in = _NotAllowed(statement.outside, self.packages)
                    namespace |= dict.fromkeys(statement.binds, stand_in)
                else:
                    exec(statement.code, namespace)
                errors = {name: errors[name] for name in errors if name not in statement.binds}
            except Exception as error:
                errors |= dict.fromkeys(statement.binds, error)
            namespace.update(self.provided)
        if errors:
            raise next(iter(errors.values()))
        return namespace

    def module(self, file: str) -> ModuleType:
        if file not in self.modules:
            module = self.modules[file] = ModuleType(f"submission_{file}".rstrip("_"))
            sys.modules[module.__name__] = module  # dataclasses look there
            vars(module).update(self.provided, __builtins__=vars(builtins) | {"__import__": self})
            vars(module)["__getattr__"] = partial(self.attribute, file)
        return self.modules[file]

    def attribute(self, file: str, name: str) -> Any:
        """A helper module is run bit by bit, as its names are asked for."""
        if name == "__all__":
            read = set().union(*(s.reads for s in statements(self.files[""])))
            return [wanted for wanted in read if self.defines(file, wanted)]
        if not (file and self.defines(file, name) and name in (found := self.run(file, [name]))):
            raise AttributeError(f"module {file!r} has no attribute {name!r}")
        return found[name]

    def __call__(self, name: str, *arguments: Any, **options: Any) -> ModuleType:
        """Import a module."""
        if name in self.refused:
            _NotAllowed(name, self.packages).refuse()
        is_helper = name and name in self.files and is_outside(name, self.packages)
        return self.module(name) if is_helper else __import__(name, *arguments, **options)


def library_functions(modules: Mapping[str, str]) -> dict[str, Function]:
    return {name: getattr(import_module(module), name) for name, module in modules.items()}


def taking_lists(function: Function, model: Function) -> Function:
    """Let a function take lists where the library's `model` of it is annotated with arrays."""
    parameters = inspect.signature(model).parameters
    arrays = {name for name, p in parameters.items() if ARRAY.match(str(p.annotation))}

    def fitting(name: str, value: Any) -> Any:
        return np.asarray(value) if name in arrays and isinstance(value, list | tuple) else value

    def call(*args: Any, **kwargs: Any) -> Any:
        leading = [*map(fitting, parameters, args), *args[len(parameters) :]]
        return function(*leading, **{name: fitting(name, kwargs[name]) for name in kwargs})

    return function if inspect.isclass(function) else call


def explain(error: BaseException, source: str) -> tuple[str, str]:
    """Return the kind of fault, and a message that quotes the student's line."""
    frames = [at for at in traceback.extract_tb(error.__traceback__) if at.filename == FILENAME]
    line = frames[-1].lineno if frames else None
    match error:
        case Fault():
            kind, message = error.args
        case NotImplementedError():
            return "unwritten", "Not written yet."
        case SyntaxError():
            kind, message = "syntax error", f"Python cannot read it: {error.msg}."
            line = error.lineno
        case SystemExit():
            kind, message = "exit", "It calls exit(). Return the result instead."
        case EOFError():
            kind, message = "input", "It waits for input(). Use only the function's arguments."
        case MemoryError():
            kind, message = "memory", "It ran out of memory. Look for a list or array that grows."
        case _:
            kind, message = type(error).__name__, f"It raises {type(error).__name__}: {error}"[:500]
    return kind, f"{message}\n{place_of(line, source)}".rstrip() if line else message
