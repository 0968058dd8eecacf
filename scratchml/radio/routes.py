"""The ways from one antenna to another, as seen from above.

Among w walls there are about wᵏ sequences of k reflections, and nearly all are impossible. Shooting
and bouncing rays finds the few that matter: fan rays out from an antenna, and note the walls that
each one meets in turn. No such ray hits the other antenna exactly, so the method of images then
gives each sequence its one exact route, or shows that it has none.

An edge scatters in every direction, so any way to an edge joins any way on from it.
"""

from collections.abc import Iterator
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import Indices, Mask, Vector
from scratchml.radio.geometry import TOUCH, Walls, crossings, is_clear, ray_blocks
from scratchml.radio.materials import Complexes


class Routes(NamedTuple):
    """n routes that each turn k times, in the same ways."""

    points: Complexes  # (n, k + 2): the source, the turns, the target
    walls: Indices  # (n, k): the wall, or the owner of the edge, at each turn
    edge: int | None = None  # which turn is a diffraction

    @property
    def reflecting(self) -> list[int]:
        """The turns that are reflections."""
        return [turn for turn in range(self.walls.shape[1]) if turn != self.edge]

    def take(self, rows: Indices | Mask) -> "Routes":
        return Routes(self.points[rows], self.walls[rows], self.edge)


def low_enough(ray: Indices, height: Vector, lowest: Vector) -> Mask:
    """Return which of the walls that rays cross, listed by ray and nearest first, can reflect.

    A path falls and then rises, never the other way. Once it has been below the height `lowest`
    and then clears a wall as high as that, it is rising, and only a higher wall can reflect it.
    Without this rule a car park would split each ray into thousands.
    """
    levels, rank = np.unique(height, return_inverse=True)
    level = ray * len(levels) + rank  # each ray's levels lie above all those of the ray before
    cleared = np.maximum.accumulate(np.where(height >= lowest, level, -1))
    return np.asarray(level > np.r_[-1, cleared][:-1])


def next_walls(
    origins: Complexes, headings: Complexes, lowest: Vector, walls: Walls, top: float
) -> tuple[Indices, Indices, Complexes]:
    """Return the ray, the wall and the point of each reflection that may come next.

    No path rises above `top`, so a wall of that height stops a ray. A lower one may reflect it or
    let it pass overhead, and both cases are followed.
    """
    ray, wall, distance = crossings(origins, headings, walls)
    stops = walls.height[wall] >= top
    reach = np.full(len(origins), np.inf)
    np.minimum.at(reach, ray[stops], distance[stops])
    from_front = (headings[ray] * walls.direction[wall].conj()).imag < 0
    hit = np.flatnonzero(from_front & (distance <= reach[ray]))
    hit = hit[np.lexsort((distance[hit], ray[hit]))]
    hit = hit[low_enough(ray[hit], walls.height[wall[hit]], lowest[ray[hit]])]
    return ray[hit], wall[hit], origins[ray[hit]] + distance[hit] * headings[ray[hit]]


def shoot(source: complex, walls: Walls, top: float, n_rays: int, bounces: int) -> list[Indices]:
    """Return, for k = 0 to `bounces`, the different sequences (n, k) of walls that rays meet."""
    headings = np.exp(2j * np.pi * (np.arange(n_rays) + 0.5) / n_rays)
    origins = np.full(n_rays, source)
    lowest = np.full(n_rays, top)  # each ray has been at least this low
    history = np.zeros(n_rays, dtype=np.intp)  # each ray's row in the newest sequences
    sequences: list[Indices] = [np.zeros((1, 0), dtype=np.intp)]
    for _ in range(bounces):
        hits = []
        for rows in ray_blocks(max(len(origins), 1), walls):
            ray, wall, point = next_walls(origins[rows], headings[rows], lowest[rows], walls, top)
            hits.append((rows.start + ray, wall, point))
        ray, wall, origins = map(np.concatenate, zip(*hits, strict=True))
        headings = walls.direction[wall] ** 2 * headings[ray].conj()  # angle out = angle in
        lowest = np.minimum(lowest[ray], walls.height[wall])
        # One number for each pair (walls so far, new wall), so that equal pairs are easily found.
        pairs, history = np.unique(history[ray] * len(walls) + wall, return_inverse=True)
        earlier, newest = np.divmod(pairs, len(walls))
        sequences.append(np.column_stack([sequences[-1][earlier], newest]))
    return sequences


def by_images(
    source: complex, targets: Complexes, sequences: Indices, walls: Walls
) -> tuple[Complexes, Mask]:
    """Return the points (n, k + 2) of each route, and whether it exists (n,).

    A route goes to one of `targets` (n,) by way of one of `sequences` (n, k). Mirror the source in
    each wall in turn. The last leg seems to come from the last image, so it starts where the line
    from that image to the target cuts the last wall. That point is then the target for the wall
    before. The route exists if every cut falls on its wall, from the front.
    """
    mirrors = [walls[column] for column in sequences.T]
    images = [np.full(len(targets), source)]
    for wall in mirrors:
        images.append(wall.mirror(images[-1]))

    points, exists = [targets], np.ones(len(targets), dtype=bool)
    for wall in reversed(mirrors):
        image, target = wall.frame(images.pop()), wall.frame(points[0])
        exists &= (image.imag < -TOUCH) & (target.imag > TOUCH)
        share = image.imag / np.where(exists, (image - target).imag, np.inf)  # of the way there
        along = image.real + share * (target - image).real
        exists &= (along >= 0) & (along < wall.length)
        points.insert(0, wall.start + along * wall.direction)
    return np.column_stack([images.pop(), *points]), exists


def to_edges(
    source: complex, sequences: Indices, walls: Walls, top: float
) -> tuple[Routes, Indices]:
    """Return the open routes to any edge by way of any of `sequences`, and each one's edge."""
    sequence, edge = np.indices((len(sequences), len(walls))).reshape(2, -1)
    points, exists = by_images(source, walls.start[edge], sequences[sequence], walls)
    exists &= walls[edge].bearing(points[:, -2]) < walls.opening[edge]  # it arrives through air
    exists &= np.abs(points[:, -1] - points[:, -2]) > TOUCH
    rows = np.flatnonzero(exists)
    rows = rows[is_clear(points[rows], np.full(points[rows].shape, top), walls)]
    return Routes(points[rows], sequences[sequence[rows]]), edge[rows]


def join_at_edges(outward: tuple[Routes, Indices], inward: tuple[Routes, Indices]) -> Routes:
    """Follow each route from the source to an edge by each from the target to it, backwards."""
    (first, first_edges), (second, second_edges) = outward, inward
    i, j = np.nonzero(first_edges[:, None] == second_edges)
    points = np.hstack([first.points[i], second.points[j, -2::-1]])
    walls = np.column_stack([first.walls[i], first_edges[i], second.walls[j, ::-1]])
    return Routes(points, walls, edge=first.walls.shape[1])


def find_routes(
    source: complex,
    target: complex,
    walls: Walls,
    top: float,
    n_rays: int,
    max_reflections: int,
    diffraction: bool,
) -> Iterator[Routes]:
    """Yield the routes that reflect, then those that pass one edge. Some may yet be obstructed.

    Rays are shot from both ends, so exchanging the antennas finds exactly the same routes.
    """
    forwards = shoot(source, walls, top, n_rays, max_reflections)
    backwards = shoot(target, walls, top, n_rays, max_reflections)
    for ahead, back in zip(forwards, backwards, strict=True):
        sequences = np.vstack([ahead, back[:, ::-1]])
        points, exists = by_images(source, np.full(len(sequences), target), sequences, walls)
        once = {tuple(sequences[row]): row for row in np.flatnonzero(exists)}
        yield Routes(points, sequences).take(np.array(list(once.values()), dtype=np.intp))

    if diffraction:  # with at most one reflection on each side of the edge
        outward = [to_edges(source, sequences, walls, top) for sequences in forwards[:2]]
        inward = [to_edges(target, sequences, walls, top) for sequences in backwards[:2]]
        yield from starmap(join_at_edges, product(outward, inward))
