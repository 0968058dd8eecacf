"""Recognise a column, and its unit, from a heading such as `Distance (km)` or `dist_m`."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# Each unit's size in the first one, which is also what a column without a unit is taken to be in.
METRES = {"m": 1.0, "km": 1e3, "cm": 0.01, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344}
METRES |= dict.fromkeys(["metres", "meters", "metre", "meter"], 1.0)
METRES |= {"kilometres": 1e3, "kilometers": 1e3, "feet": 0.3048, "miles": 1609.344}
METRES |= {"mm": 1e-3, "nmi": 1852.0}
MEGAHERTZ = {"MHz": 1.0, "GHz": 1e3, "kHz": 1e-3, "Hz": 1e-6}
DECIBELS = {"dB": 1.0}
DBM = {"dBm": 1.0}
DEGREES = {"deg": 1.0, "degrees": 1.0, "°": 1.0, "rad": 57.29577951308232}
# Units that no column takes. A heading that ends in one must not pass for one without a unit.
OTHER_UNITS = {"dbw", "dbuv", "dbμv", "mw", "asu", "nm"}

BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@dataclass(frozen=True)
class Column:
    """A column that a study looks for."""

    role: str  # its name in messages and in --column ROLE=HEADING
    synonyms: Sequence[str] = ()  # other headings; case, spaces and punctuation do not count
    units: Mapping[str, float] = field(default_factory=dict)
    required: bool = True
    text: bool = False  # whether it holds names, not numbers
    instead: str = ""  # for the message when it is absent: another way to supply it
    ranked: bool = False  # if several headings fit, whether the earliest name wins

    def matches(self, heading: str) -> bool:
        """Return whether the heading is one of this column's names, with or without a unit."""
        return self.rank(heading) <= len(self.synonyms)

    def rank(self, heading: str) -> int:
        """Return how many of this column's names come before the first that fits the heading."""
        bare = letters(BRACKETED.sub("", heading))
        units = [letters(unit) for unit in self.units]
        endings = {"", *units, *(f"in{unit}" for unit in units)}
        names = map(letters, (self.role, *self.synonyms))
        fits = [bare.startswith(name) and bare[len(name) :] in endings for name in names]
        return [*fits, True].index(True)

    def unit_in(self, heading: str) -> str | None:
        """Return the unit that a heading states: whatever is in brackets, or a known last word."""
        if inside := [text.strip().removeprefix("in ") for text in BRACKETED.findall(heading)]:
            return str(next(filter(self.size_of, inside), inside[-1]))  # as in RSRP (dBm) [1]
        last_word = re.split(r"[\W_]+", heading.strip())[-1]
        if self.units and last_word.casefold() in OTHER_UNITS:
            return last_word
        for unit in sorted(self.units, key=len, reverse=True):
            glued = letters(heading).removesuffix(letters(unit))  # as in DistanceKm
            is_glued = glued != letters(heading) and self.matches(glued)
            if is_glued or last_word.casefold() == unit.casefold():
                return unit
        return None

    def size_of(self, unit: str) -> float | None:
        """Return what to multiply by to convert from `unit`, or None if it is not known."""
        sizes = {letters(name): size for name, size in self.units.items()}
        return sizes.get(letters(unit))


def letters(text: str) -> str:
    """Return only the letters and digits of a text, in lower case."""
    return "".join(filter(str.isalnum, text.casefold()))


def words(heading: str) -> list[str]:
    """Return a heading's words in lower case. `CellID` has two."""
    return [word.casefold() for word in WORD.findall(heading.replace("dB", " db"))]


def plain_name(cell: str) -> str:
    """Return what all spellings of one name share. A spreadsheet may write the name 17 as 17.0."""
    words = unicodedata.normalize("NFKC", cell).casefold().split()
    return " ".join(words).removesuffix(".0").rstrip(".")
