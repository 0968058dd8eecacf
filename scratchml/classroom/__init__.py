"""Exercises cut from the library's own source, and a grader that says what the mistake is.

An `Assignment` declares functions to write. `questions` runs their references to learn the right
answers, `worker` runs a student's versions in a child process, and `diagnosis` compares the two.
Everything else brings files to those three steps or carries the marks away.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from scratchml.classroom.declarations import Assignment, Draw, Task

__all__ = ["Assignment", "Draw", "Task", "check", "hint", "library_task"]

if TYPE_CHECKING:
    from scratchml.classroom.catalogue import library_task
    from scratchml.classroom.student import check, hint
else:

    def __getattr__(name: str) -> object:
        """Load these on first use. A child process starts for every student, and needs none."""
        if name not in __all__:
            raise AttributeError(f"scratchml.classroom has no {name!r}.")
        module = "catalogue" if name == "library_task" else "student"
        return getattr(import_module(f"scratchml.classroom.{module}"), name)
