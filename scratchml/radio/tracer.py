"""A ray tracer: every path by which a signal gets from one antenna to another, and its power.

Walls and edges are upright, so they turn a ray without changing its slope. Unfolded, a path is
therefore one straight line from the transmitter's height to the receiver's, and the search can be
made on a map (`routes.py`). Each route on the map then gives two paths: that line, and a twin that
aims at the receiver's image below the ground and so bounces once more.

A path loses what free space loses over its length, and a share at each wall, at the ground
(`materials.py`) and at an edge (`diffraction.py`). The antennas are isotropic and vertically
polarised. Nothing passes through a block, scatters from a rough surface, reflects from a roof or
bends over one.
"""

import math
from dataclasses import dataclass
from itertools import product, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import as_vector, check_count, check_number
from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Mask, Matrix, Vector
from scratchml.radio.diffraction import wedge_diffraction
from scratchml.radio.geometry import TOUCH, Scene, is_clear
from scratchml.radio.materials import Complexes, fresnel_te, fresnel_tm
from scratchml.radio.propagation import SPEED_OF_LIGHT, free_space, lg, wavelength
from scratchml.radio.routes import Routes, find_routes


@dataclass(frozen=True, eq=False)
class RayPath:
    """One path. Its angles point from the receiver back along the arriving ray."""

    power_dbm: float
    delay_ns: float
    azimuth_deg: float  # anticlockwise from the x axis, 0 to 360
    elevation_deg: float  # above the horizon
    interactions: tuple[str, ...]  # "wall", "edge" or "ground", from the transmitter on
    points: Matrix  # (order + 2, 3): the transmitter, each interaction, the receiver

    @property
    def order(self) -> int:
        """The number of interactions: 0 for the direct path, 1 for a path of first order."""
        return len(self.interactions)


class Unfolded(NamedTuple):
    """Routes with heights. A height below 0 is that of an image under the ground."""

    routes: Routes
    travelled: Matrix  # (n, k + 2): the distance on the map up to each point
    heights: Matrix  # (n, k + 2)
    length: Vector  # (n,): in space
    bounces: bool  # whether these are the twins


def unfold(routes: Routes, start_height: float, end_height: float) -> Unfolded:
    """Give the routes heights that change evenly with the distance travelled."""
    steps = np.diff(routes.points, prepend=routes.points[:, :1])
    travelled = np.cumsum(np.abs(steps), axis=1)
    rise = end_height - start_height
    heights = start_height + rise * travelled / travelled[:, -1:]
    return Unfolded(routes, travelled, heights, np.hypot(travelled[:, -1], rise), end_height < 0)


def ground_points(lines: Unfolded) -> Complexes:
    """Return where (n,) each twin's height passes through 0."""
    rows, leg = np.arange(len(lines.heights)), np.argmax(lines.heights < 0, axis=1) - 1
    above, below = lines.heights[rows, leg], lines.heights[rows, leg + 1]
    start, end = lines.routes.points[rows, leg], lines.routes.points[rows, leg + 1]
    return np.asarray(start + (end - start) * above / (above - below))


def is_possible(lines: Unfolded, scene: Scene) -> Mask:
    """Return which paths (n,) meet their walls below the top, and nothing else on the way."""
    routes, at_turns = lines.routes, np.abs(lines.heights[:, 1:-1])
    possible = is_clear(routes.points, lines.heights, scene.walls)
    possible &= (at_turns <= scene.walls.height[routes.walls]).all(axis=1)
    if routes.edge is not None:  # a corner that touches a second block is no free edge
        corners = routes.points[:, routes.edge + 1]
        possible &= scene.blocks_at(corners, at_turns[:, routes.edge]) == 1
    if lines.bounces:  # the foot of a wall is still open ground
        possible &= scene.blocks_at(ground_points(lines), margin=-TOUCH) == 0
    return possible


def surviving_field(lines: Unfolded, scene: Scene, frequency_mhz: float) -> Complexes:
    """Return the share (n,) of each path's field that its interactions leave.

    A wall reflects as TE, at the angle seen on the map. That is exact for a level path, and close
    for the gentle slopes of a street.
    """
    routes, travelled = lines.routes, lines.travelled
    etas = np.array([block.material.at(frequency_mhz) for block in scene.blocks])
    field = np.ones(len(travelled), dtype=complex)
    for turn in routes.reflecting:
        wall = scene.walls[routes.walls[:, turn]]
        arriving = wall.frame(routes.points[:, turn]) - wall.frame(routes.points[:, turn + 1])
        field *= fresnel_te(etas[wall.block], arriving.imag / np.abs(arriving))
    if routes.edge is not None:
        edge = scene.walls[routes.walls[:, routes.edge]]
        incoming = edge.bearing(routes.points[:, routes.edge])
        outgoing = edge.bearing(routes.points[:, routes.edge + 2])
        level = travelled[:, -1] / lines.length  # sin β, with β between the path and the edge
        before = travelled[:, routes.edge + 1] / level
        L = before * (lines.length - before) / lines.length * level**2
        kL = 2 * np.pi / wavelength(frequency_mhz) * L
        field *= wedge_diffraction(incoming, outgoing, edge.opening, kL, etas[edge.block])
    if lines.bounces and scene.ground:
        drop = lines.heights[:, 0] - lines.heights[:, -1]
        field *= fresnel_tm(scene.ground.at(frequency_mhz), drop / lines.length)
    return field


def describe(lines: Unfolded, row: int, power_dbm: float) -> RayPath:
    """Fold one line back into a path in space."""
    on_map, heights = lines.routes.points[row], lines.heights[row]
    kinds = [
        "wall" if turn in lines.routes.reflecting else "edge" for turn in range(len(on_map) - 2)
    ]
    if lines.bounces:
        after = int(np.argmax(heights < 0))
        on_map = np.insert(on_map, after, np.interp(0, -heights, on_map))
        heights = np.insert(heights, after, 0.0)
        kinds.insert(after - 1, "ground")
    points = np.column_stack([on_map.real, on_map.imag, np.abs(heights)])
    x, y, z = points[-2] - points[-1]
    return RayPath(
        power_dbm=power_dbm,
        delay_ns=float(lines.length[row]) / SPEED_OF_LIGHT * 1e9,
        azimuth_deg=math.degrees(math.atan2(y, x)) % 360,
        elevation_deg=math.degrees(math.atan2(z, math.hypot(x, y))),
        interactions=tuple(kinds),
        points=points,
    )


def trace(
    scene: Scene,
    transmitter: ArrayLike,
    receiver: ArrayLike,
    frequency_mhz: float,
    *,
    power_dbm: float = 0.0,
    max_reflections: int = 6,
    diffraction: bool = True,
    spacing_deg: float = 0.15,
    max_paths: int | None = None,
) -> list[RayPath]:
    """Return the paths between two antennas at (x, y, height), the strongest first.

    Parameters:
        power_dbm: the power sent, plus both antennas' gains.
        max_reflections: the most that a path may have, the ground's included.
        diffraction: also find the paths round one vertical edge, with up to one wall on each side.
        spacing_deg: the angle between the rays shot. A narrower beam of paths can be missed.
        max_paths: keep only this many.
    """
    check_number("frequency_mhz", frequency_mhz, above=0)
    check_number("power_dbm", power_dbm)
    check_count("max_reflections", max_reflections, at_least=0)
    check_number("spacing_deg", spacing_deg, at_least=0.001, below=90)
    if max_paths is not None:
        check_count("max_paths", max_paths)
    source, start_height = _antenna("transmitter", transmitter, scene)
    target, end_height = _antenna("receiver", receiver, scene)
    if abs(target - source) < TOUCH:
        raise InputError("The transmitter and the receiver have the same x and y. Move one.")

    top, n_rays = max(start_height, end_height), round(360 / spacing_deg)
    searches = find_routes(source, target, scene.walls, top, n_rays, max_reflections, diffraction)
    found: list[tuple[Unfolded, int, float]] = []
    for routes, bounces in product(searches, (False, True) if scene.ground else (False,)):
        if len(routes.points) and len(routes.reflecting) + bounces <= max_reflections:
            lines = unfold(routes, start_height, -end_height if bounces else end_height)
            field = np.abs(surviving_field(lines, scene, frequency_mhz))
            rows = np.flatnonzero(is_possible(lines, scene) & (field > 0))
            loss = free_space(lines.length[rows], frequency_mhz) - 20 * lg(field[rows])
            found += zip(repeat(lines), rows.tolist(), (power_dbm - loss).tolist())
    found.sort(key=lambda path: -path[2])
    return [describe(*path) for path in found[:max_paths]]


def total_power_dbm(paths: list[RayPath]) -> float:
    """Return the sum of the paths' powers: the local mean, about which fast fading swings."""
    milliwatts = sum(10 ** (path.power_dbm / 10) for path in paths)
    return 10 * math.log10(milliwatts) if milliwatts else -math.inf


def _antenna(name: str, position: ArrayLike, scene: Scene) -> tuple[complex, float]:
    """Return an antenna's point on the map and its height."""
    xyz = as_vector(position, name)
    if len(xyz) != 3 or xyz[2] <= 0:
        raise InputError(f"The {name} must be (x, y, height), with a height above 0.")
    point, height = complex(xyz[0], xyz[1]), float(xyz[2])
    if scene.blocks_at(np.array([point]), height).any():
        raise InputError(f"The {name} is inside a block, or touches one. Move it into the open.")
    return point, height
