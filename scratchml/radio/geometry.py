"""A scene of upright blocks on flat ground, and where straight lines meet its walls.

Seen from above, a point is the complex number x + jy, in metres. Multiplying by a number of size 1
turns the plane, so one product moves a point into a wall's own frame. There the real part runs
along the wall, the imaginary part is the distance in front of it, and a mirror image is the
complex conjugate.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import as_matrix, check_number
from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Floats, Indices, Mask, Matrix, Vector, row_blocks
from scratchml.radio.materials import CONCRETE, Complexes, Material

TOUCH = 1e-7  # metres: anything nearer than this is touching, and the rest is rounding error


class Block:
    """A building or a vehicle. `corners` (k, 2) go round its convex outline, either way."""

    def __init__(self, corners: ArrayLike, height: float, material: Material = CONCRETE) -> None:
        check_number("height", height, above=0)
        xy = as_matrix(corners, "corners")
        if len(xy) < 3 or xy.shape[1] != 2:
            raise InputError(f"corners must be three or more (x, y), but the shape is {xy.shape}.")
        outline = xy[:, 0] + 1j * xy[:, 1]
        sides = np.roll(outline, -1) - outline
        turns = np.angle(sides * np.roll(sides, 1).conj())  # to the left, at each corner
        turns_one_way = (turns * turns[0] > 0).all()
        if not (turns_one_way and np.isclose(abs(turns.sum()), 2 * np.pi)):
            raise InputError(
                "corners must go once round a convex outline, turning at each. "
                "Build any other shape from several blocks."
            )
        self.outline: Complexes = outline[::-1] if turns[0] > 0 else outline  # clockwise
        self.height, self.material = float(height), material


def box(
    x: float, y: float, length: float, width: float, height: float, material: Material = CONCRETE
) -> Block:
    """Return a rectangular block centred on (x, y), with its length along the x axis."""
    check_number("length", length, above=0)
    check_number("width", width, above=0)
    signs = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])
    return Block(signs * [length / 2, width / 2] + [x, y], height, material)


@dataclass(frozen=True, eq=False)
class Walls:
    """Many walls, as arrays of one shape. Indexing picks some of them.

    Each wall owns the vertical edge at its start, so a wall's number also names an edge.
    """

    start: Complexes
    direction: Complexes  # of size 1, with the open air on its left
    length: Floats
    height: Floats
    opening: Floats  # the angle of air round the edge: 3π/2 at a square corner
    block: Indices  # the block that it belongs to
    following: Indices  # the wall that starts where this one ends, among all the scene's

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Indices | Mask) -> Walls:
        return Walls(*(values[which] for values in vars(self).values()))

    def frame(self, points: complex | Complexes) -> Complexes:
        """Return the points as (distance along the wall) + j·(distance in front of it)."""
        return (points - self.start) * self.direction.conj()

    def mirror(self, points: complex | Complexes) -> Complexes:
        return self.start + self.direction * self.frame(points).conj()

    def bearing(self, points: Complexes) -> Floats:
        """Return the points' angles about the edge, from the wall through the air: 0 to 2π."""
        return np.angle(self.frame(points)) % (2 * np.pi)


@dataclass(frozen=True, eq=False)
class Scene:
    """Blocks, which may touch or overlap, and the ground at height 0. None leaves that out."""

    blocks: Sequence[Block]
    ground: Material | None = CONCRETE

    def __post_init__(self) -> None:
        object.__setattr__(self, "blocks", tuple(self.blocks))  # so that `walls` cannot go stale

    @cached_property
    def walls(self) -> Walls:
        start = np.array([corner for block in self.blocks for corner in block.outline], complex)
        sizes = np.array([len(block.outline) for block in self.blocks], dtype=np.intp)
        owner = np.repeat(np.arange(len(sizes)), sizes)
        following = np.arange(len(start)) + 1
        following[np.cumsum(sizes) - 1] -= sizes  # a block's last wall leads back to its first
        side, back = start[following] - start, start[np.argsort(following)] - start
        height = np.array([block.height for block in self.blocks])[owner]
        opening = np.angle(back / side) % (2 * np.pi)
        return Walls(start, side / np.abs(side), np.abs(side), height, opening, owner, following)

    def blocks_at(
        self, points: Complexes, heights: float | Floats = 0.0, margin: float = TOUCH
    ) -> Indices:
        """Return how many blocks, each widened by `margin`, hold each of the points (n,)."""
        walls = self.walls
        first_walls = np.searchsorted(walls.block, np.arange(len(self.blocks)))
        counts = np.zeros(len(points), dtype=np.intp)
        heights = np.broadcast_to(heights, points.shape)
        for rows in row_blocks(len(points), len(walls)):
            behind = walls.frame(points[rows, None]).imag < margin
            behind &= heights[rows, None] <= walls.height
            counts[rows] = np.logical_and.reduceat(behind, first_walls, axis=1).sum(axis=1)
        return counts


def crossings(
    origins: Complexes, headings: Complexes, walls: Walls
) -> tuple[Indices, Indices, Vector]:
    """Return the ray, the wall and the distance for every place where a ray crosses a wall.

    A ray starts at one of `origins` (n,) and follows a heading of size 1. Its line crosses a wall
    if the wall's two ends lie on different sides of it. The side of a corner c is the sign of
    heading × (c - origin), so one matrix product tests all pairs, and few are left to measure.
    """
    lines = np.column_stack([-headings.imag, headings.real, -(origins * headings.conj()).imag])
    corners = np.stack([walls.start.real, walls.start.imag, np.ones(len(walls))])
    on_left = lines @ corners > 0
    ray, wall = np.divmod(np.flatnonzero(on_left != on_left[:, walls.following]), len(walls))

    into_frame = walls.direction[wall].conj()
    in_front = ((origins[ray] - walls.start[wall]) * into_frame).imag
    with np.errstate(divide="ignore", invalid="ignore"):  # a ray along a wall never arrives
        distance = -in_front / (headings[ray] * into_frame).imag
    ahead = (distance > TOUCH) & np.isfinite(distance)
    return ray[ahead], wall[ahead], distance[ahead]


def is_clear(points: Complexes, heights: Matrix, walls: Walls) -> Mask:
    """Return which lines (n,) through `points` (n, k) pass beside or over every wall.

    A line's `heights` (n, k) change evenly from each point to the next. A negative height stands
    for its mirror image above the ground.
    """
    starts, steps = points[:, :-1].ravel(), np.diff(points).ravel()  # all legs of all lines
    levels, rises, lengths = heights[:, :-1].ravel(), np.diff(heights).ravel(), np.abs(steps)
    blocked = np.zeros(len(starts), dtype=bool)
    for legs in ray_blocks(len(starts), walls):
        leg, wall, distance = crossings(starts[legs], steps[legs] / lengths[legs], walls)
        leg += legs.start
        height = np.abs(levels[leg] + rises[leg] * distance / lengths[leg])
        blocked[leg[(distance < lengths[leg] - TOUCH) & (height <= walls.height[wall])]] = True
    return np.asarray(~blocked.reshape(len(points), points.shape[1] - 1).any(axis=1))


def ray_blocks(n_rays: int, walls: Walls) -> Iterator[slice]:
    """Cut the rays into blocks, so that memory stays bounded however many walls they face."""
    return row_blocks(n_rays, len(walls) // 4)
