"""The options of a run, and their spelling on the command line."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

from scratchml.core.errors import InputError
from scratchml.datasets.catalogue import CATALOGUE
from scratchml.datasets.table import ReadOptions

FOR_EVERY_CHAPTER = ("out", "seed", "quick", "exercise")
FOR_ANY_FILE = ("column", "encoding", "decimal", "unit", "missing")
FOR_ANY_DATA = ("data", "predict", "budget")


@dataclass(frozen=True)
class Options:
    out: Path | None = None
    seed: int = 0
    quick: bool = False
    exercise: Path | None = None  # --with
    data: str | tuple[str, ...] | None = None  # a name, a file, or several files
    column: Collection[tuple[str, str]] = ()
    encoding: str = "utf-8"
    decimal: str | None = None
    frequency: float | None = None
    heights: tuple[float, float] | None = None
    tx_power: float | None = None
    mast: tuple[float, float] | None = None
    unit: Collection[tuple[str, str]] = ()
    missing: Collection[str | float] = ()
    predict: Path | None = None
    budget: float | None = None

    @classmethod
    def from_arguments(cls, arguments: Namespace) -> "Options":
        given = {field.name: getattr(arguments, field.name, None) for field in fields(cls)}
        if data := given["data"]:
            given["data"] = data[0] if len(data) == 1 else tuple(data)
        return cls(**{name: value for name, value in given.items() if value is not None})

    @property
    def data_name(self) -> str | None:
        if self.data is None or isinstance(self.data, str):
            return self.data
        return ", ".join(self.data)

    @property
    def given_files(self) -> list[Path]:
        """The user's own files that the run reads."""
        tables = [self.data] if isinstance(self.data, str) else self.data or ()
        return [Path(name) for name in (*tables, self.predict) if name and Path(name).is_file()]

    @property
    def reading(self) -> ReadOptions:
        """How to read the files that `data` and `predict` name."""
        mark = {"point": ".", "comma": ",", None: None}[self.decimal]
        markers = [str(marker).strip() for marker in self.missing]
        return ReadOptions(dict(self.column), self.encoding, mark, dict(self.unit), markers)

    def check_taken(self, chapter: str, takes: Collection[str]) -> None:
        """Refuse an option that would otherwise be silently ignored."""
        is_file = self.data is not None and self.data_name not in CATALOGUE
        for field in fields(self):
            if getattr(self, field.name) == field.default or field.name in FOR_EVERY_CHAPTER:
                continue
            flag = "--" + field.name.replace("_", "-")
            if ("data" if field.name in FOR_ANY_FILE else field.name) not in takes:
                raise InputError(f"The chapter {chapter} does not take {flag}.")
            describes_questions = self.predict is not None and field.name in FOR_ANY_FILE
            if not (is_file or describes_questions or field.name in FOR_ANY_DATA):
                raise InputError(f"{flag} describes a file of your own. Add --data FILE.")


def add_run_arguments(parser: ArgumentParser) -> None:
    add: Callable[..., object] = parser.add_argument
    add(
        "--data",
        action="append",
        metavar="NAME|FILE",
        help="real measurements by name, or a table of your own; repeat it for several tables",
    )
    add("--predict", type=Path, metavar="FILE", help="answer for its rows, in predictions.csv")
    add("--out", type=Path, metavar="DIR", help="for figures and results.json (default: out/NAME)")
    add("--seed", type=_seed, metavar="N", help="the seed of everything random (default: 0)")
    add("--quick", action="store_true", help="a smaller, rougher run")
    add("--with", dest="exercise", type=Path, metavar="FILE", help="use an exercise's functions")

    add = add_reading_arguments(parser)
    add("--unit", type=_unit, action="append", metavar="ROLE=UNIT", help="such as distance=km")
    add("--missing", action="append", metavar="VALUE", help="what stands for no reading")
    add = parser.add_argument_group("a drive test of your own").add_argument
    add("--frequency", type=_number, metavar="MHZ", help="if no column gives it")
    add("--heights", type=_number, nargs=2, metavar=("MAST", "RECEIVER"), help="antennas, in m")
    add("--tx-power", type=_number, metavar="DBM", help="turn received power into path loss")
    add("--mast", type=_number, nargs=2, metavar=("LAT", "LON"), help="turn places into distances")
    add("--budget", type=_number, metavar="DB", help="the most loss that a link can bear")


def add_reading_arguments(parser: ArgumentParser) -> Callable[..., object]:
    """Add the options for any table, and return the function that adds more beside them."""
    add = parser.add_argument_group("reading your table").add_argument
    add("--column", type=_role, action="append", metavar="ROLE=HEADING", help="or its number")
    add("--encoding", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--decimal", choices=("point", "comma"), help="the decimal mark, if the file leaves doubt")
    return add


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number of at least 0")
    return int(text)


def _number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise ArgumentTypeError(f"{text!r} is not a number")


def _unit(text: str) -> tuple[str, str]:
    return _role(text, "ROLE=UNIT, such as distance=km")


def _role(text: str, form: str = "ROLE=HEADING, such as distance=Range") -> tuple[str, str]:
    role, _, heading = text.partition("=")
    if not heading:
        raise ArgumentTypeError(f"write {form}, not {text!r}")
    return role.strip().lower().replace("-", "_").replace(" ", "_"), heading
