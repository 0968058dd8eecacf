"""Exercises cut from the library's own source, and a grader that says what the mistake is.

An `Assignment` declares functions to write. `questions` runs their references to learn the right
answers, `worker` runs a student's versions in a child process, and `diagnosis` compares the two.
Everything else brings files to those three steps or carries the marks away.
"""

from scratchml.classroom.catalogue import library_task
from scratchml.classroom.declarations import Assignment, Draw, Task
from scratchml.classroom.student import check, hint

__all__ = ["Assignment", "Draw", "Task", "check", "hint", "library_task"]
