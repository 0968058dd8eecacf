"""The columns of a drive test's log, and what a user can say in place of them."""

from dataclasses import dataclass, replace

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.headers import DEGREES, MEGAHERTZ, METRES, Column
from scratchml.datasets.table import Table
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


def coordinates(table: Table, pair: tuple[Column, Column]) -> Matrix:
    """Return the places (n, 2) in these two columns, with NaN where there was no fix."""
    places = np.column_stack([table.numbers(column.role) for column in pair])
    unknown = np.isnan(places.sum(axis=1))
    if pair == GEOGRAPHIC:  # 0, 0 is what a phone logs before it finds itself
        unknown |= ~places.any(axis=1) | (np.abs(places) > [90, 180]).any(axis=1)
    return np.where(unknown[:, None], np.nan, places)
