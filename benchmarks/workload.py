"""What a row of the benchmark consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Contest:
    """One job done both ways. Only `ours` and `theirs` are timed."""

    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    quality: Callable[[Any], float]  # of what either returns; higher is better


@dataclass(frozen=True)
class Workload:
    name: str
    prepare: Callable[[], Contest]  # makes the data, and fits whatever is not being timed
    measure: str  # what the quality is
    tolerance: float  # how far ours may fall below theirs and still count as equal
    target: float | None = None  # the least ratio aimed for; rows with one make up the mean
    threads: int | None = None  # a limit for both sides
