"""A drive test: path loss read from a moving vehicle. Also a simulator of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scratchml.core.checks import Seed, check_count, random_generator
from scratchml.numerics.arrays import Indices, Matrix, Vector
from scratchml.radio.positions import Origin
from scratchml.radio.propagation import free_space, lg
from scratchml.radio.shadowing import correlated_shadowing


@dataclass(frozen=True)
class DriveTest:
    """The readings of one mast, an entry for each. Within a band they are in driving order."""

    distance_m: Vector
    frequency_mhz: Vector  # NaN throughout if it is not known
    loss_db: Vector
    features: Mapping[str, Vector] = field(default_factory=dict)  # NaN where one is missing
    heights_m: tuple[float, float] | None = None  # of the mast and the receiver
    name: str | None = None  # the mast's, if the log gives one
    position_m: Matrix | None = None  # (n, 2): east and north of the mast. NaN without a fix.
    mast: Origin | None = None  # where the mast stands, in the log's own coordinates
    calibrated: bool = True  # if not, the losses are all off by one unknown amount

    def take(self, rows: Indices) -> "DriveTest":
        return replace(
            self,
            distance_m=self.distance_m[rows],
            frequency_mhz=self.frequency_mhz[rows],
            loss_db=self.loss_db[rows],
            features={name: values[rows] for name, values in self.features.items()},
            position_m=None if self.position_m is None else self.position_m[rows],
        )

    def bands(self) -> dict[float | None, "DriveTest"]:
        """Return the readings at each frequency, lowest first; under None if it is not known."""
        if np.isnan(self.frequency_mhz).all():
            return {None: self}
        return {
            int(f) if f % 1 == 0 else float(f): self.take(np.flatnonzero(self.frequency_mhz == f))
            for f in np.unique(self.frequency_mhz)
        }

    @property
    def lg_distance(self) -> Matrix:
        """The one input (n, 1) of the paper's models."""
        return lg(self.distance_m)[:, None]

    @property
    def places(self) -> Matrix:
        """The distance (n, 1), followed by east and north (n, 3) if they are known."""
        known = [self.distance_m] + ([] if self.position_m is None else [self.position_m])
        return np.column_stack(known)


def height_features(mast_top_m: float, receiver_top_m: Vector) -> dict[str, Vector]:
    """Return the paper's three features besides distance, from heights above sea level."""
    return {
        "mast height": np.full(len(receiver_top_m), mast_top_m),
        "receiver height": receiver_top_m,
        "height ratio": mast_top_m / receiver_top_m,
    }


def simulate_drive_test(
    n_readings: int = 1600,
    frequencies_mhz: Sequence[float] = (450, 1450, 2300),
    random_state: Seed = 0,
) -> DriveTest:
    """Simulate a reading every 5 m on a drive in and out between 1 and 3.1 km from a 30 m mast.

    The loss is free space to 100 m and has the exponent 4 beyond, less the gain of standing on a
    hill. Shadowing is correlated over 50 m, is the same in every band, and widens from 5 dB at the
    nearest point to 9 dB at the farthest. Each reading also has 3 dB of fading of its own.
    """
    check_count("n_readings", n_readings, at_least=2)
    rng = random_generator(random_state)
    near, far, mast, receiver = 1000.0, 3100.0, 30.0, 2.0
    travelled = 5.0 * np.arange(n_readings, dtype=np.float64)

    # The road keeps its bearing to the mast for 500 m, and turns back at either limit.
    leg = (travelled // 500).astype(int)
    heading = rng.uniform(0, np.pi / 2, leg[-1] + 1)[leg]
    unfolded = np.cumsum(5.0 * np.cos(heading))
    distance = far - np.abs(unfolded % (2 * (far - near)) - (far - near))
    bearing = np.cumsum(5.0 * np.sin(heading) / distance)
    position = distance[:, None] * np.column_stack([np.sin(bearing), np.cos(bearing)])

    ground = 25 + 4 * correlated_shadowing(travelled, 600, rng)[0].clip(-3, 3)
    spread = np.interp(distance, [near, far], [5, 9])
    shadowing = spread * correlated_shadowing(travelled, 50, rng)[0]
    excess = 40 * lg(distance / 100) - 20 * lg(ground / 25) + shadowing
    losses = [free_space(100, f) + excess + rng.normal(0, 3, n_readings) for f in frequencies_mhz]

    n_bands = len(frequencies_mhz)
    return DriveTest(
        distance_m=np.tile(distance, n_bands),
        frequency_mhz=np.repeat(np.array(frequencies_mhz, dtype=float), n_readings),
        loss_db=np.concatenate(losses),
        features=height_features(30 + mast, np.tile(ground + receiver, n_bands)),
        heights_m=(mast, receiver),
        position_m=np.tile(position, (n_bands, 1)),
        mast=Origin((0.0, 0.0), in_degrees=False),
    )
