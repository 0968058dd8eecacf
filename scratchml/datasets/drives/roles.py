"""The columns of a drive test's log, and what a user can say in place of them."""

import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.headers import DEGREES, MEGAHERTZ, METRES, Column, words
from scratchml.datasets.table import Table
from scratchml.datasets.table.cells import is_missing
from scratchml.numerics.arrays import Matrix

BY_POSITION = "For latitude and longitude, give --mast LAT LON."
DISTANCE = Column(
    "distance", ("dist", "d", "range", "tx rx distance", "separation"), METRES, instead=BY_POSITION
)
FREQUENCY = Column("frequency", ("freq", "f", "fc", "carrier frequency"), MEGAHERTZ, required=False)
IN_DEGREES = {unit: size for unit, size in DEGREES.items() if size == 1} | {"°N": 1.0, "°E": 1.0}
GEOGRAPHIC = (
    Column("latitude", ("lat", "rx latitude", "rx lat", "gps latitude", "gps lat"), IN_DEGREES),
    Column(
        "longitude",
        ("lon", "long", "lng", "rx longitude", "rx lon", "gps longitude", "gps lon"),
        IN_DEGREES,
    ),
)
LOCAL = (Column("east", ("easting",), METRES), Column("north", ("northing",), METRES))

# A phone logs both the mast and the cell on it, and then the mast counts.
MASTS = ["site", "mast", "bts", "base station", "bs", "tower", "enb", "enodeb", "gnb", "node"]
MASTS += ["gateway", "access point", "ap", "bssid", "transmitter", "cell"]
SITE = Column(
    "site",
    (*(f"{mast} {ending}" for mast in MASTS for ending in ("", "id", "name")), "tx id", "pci"),
    required=False,
    text=True,
    ranked=True,
)
# Each logger has its own heading, such as "Serving Cell Identity". These fit its words, in order.
OWNER = r"\b(site|mast|bts|tower|e? ?node ?b?|g ?node ?b|e ?nb|g ?nb|gateway|gw|tx|transmitter)"
IDENTITY = r" ?(id|identity|identifier|name|eui|code|no|number|index)\b"
NAMES_A_MAST = (
    re.compile(rf"{OWNER}{IDENTITY}|\bserving (site|gateway|e ?nb|bts)$"),
    re.compile(r"\b(site|mast|bts|tower|cell|e ?nb|gateway|gw) (lat|latitude)\b"),
    re.compile(rf"\b(p?cell|physical layer){IDENTITY}|\b(serving|best) (cell|server)$"),
    re.compile(r"\b(pci|pcid|psc|bsic|bssid|cid|eci|nci|e?cgi)\b|^ci$"),
)
NOT_SERVING = re.compile(r"neighbo|\b(n|nb?r|nc|[ns] ?cell|secondary|detected|target|previous)\b")


@dataclass(frozen=True)
class Setup:
    """What the log does not say about the measurement."""

    frequency_mhz: float | None = None
    heights_m: tuple[float, float] | None = None  # of the mast and the receiver
    tx_power_dbm: float | None = None  # with it, received power stands in for path loss
    mast: tuple[float, float] | None = None  # with its latitude and longitude, places for distance

    def __post_init__(self) -> None:
        if self.frequency_mhz is not None and self.frequency_mhz <= 0:
            raise InputError("--frequency must be above 0.")
        if self.heights_m is not None and min(self.heights_m) <= 0:
            raise InputError("--heights must both be above 0.")
        if self.mast is not None and (abs(self.mast[0]) > 90 or abs(self.mast[1]) > 180):
            raise InputError("--mast takes a latitude within ±90 and then a longitude within ±180.")


def if_present(*columns: Column) -> list[Column]:
    """Return columns whose absence, or whose damage, does not stop a table from being read."""
    return [replace(column, required=False, text=True, ranked=True) for column in columns]


def site_cells(table: Table) -> list[str] | None:
    """Return each row's mast: from the column of sites or, if that is absent or empty, its like."""
    if "site" in table and not all(map(is_missing, set(cells := table.texts("site")))):
        return cells
    if "site" in table.options.columns:
        return None
    for pattern, (place, heading) in product(NAMES_A_MAST, enumerate(table.layout.header)):
        spaced = " ".join(words(heading))
        is_free = place not in table.layout.places.values() and "%" not in heading  # as in 95% CI
        if is_free and pattern.search(spaced) and not NOT_SERVING.search(spaced):
            cells = table.cells(place)
            if names := {cell for cell in set(cells) if not is_missing(cell)}:
                if len(names) > 1:
                    table.notes.append(
                        f"The column {heading!r} is taken for the site. If it is not, add "
                        "--column site=none."
                    )
                return cells
    return None


def coordinates(table: Table, pair: tuple[Column, Column]) -> Matrix:
    """Return the places (n, 2) in these two columns, with NaN where there was no fix."""
    places = np.column_stack([table.numbers(column.role) for column in pair])
    unknown = np.isnan(places.sum(axis=1))
    if pair == GEOGRAPHIC:  # 0, 0 is what a phone logs before it finds itself
        unknown |= ~places.any(axis=1) | (np.abs(places) > [90, 180]).any(axis=1)
    return np.where(unknown[:, None], np.nan, places)
