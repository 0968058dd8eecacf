"""Seeded, simulated streets for the ray tracer.

The radios and the three vehicles are those of "Supervised Learning Technique for First Order
Multipaths Identification of V2V Scenario". The paper traces a model of Kuala Lumpur. Here the
buildings and the parked vans are drawn at random, evenly between ordinary sizes in metres.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from scratchml.core.checks import Seed, check_count, random_generator
from scratchml.radio.geometry import Block, Scene, box
from scratchml.radio.materials import METAL

Position: TypeAlias = tuple[float, float, float]  # x, y and height

CAR = (4.5, 2.0, 1.5)  # length, width and height
BLOCKER = (5.0, 4.0, 4.0)
VAN = (5.5, 2.0, 2.5)
ANTENNA_HEIGHT, MAST_HEIGHT = 2.0, 10.0
SEPARATION = (20.0, 50.0)

STREET_LENGTH, STREET_WIDTH, PAVEMENT = 200.0, (20.0, 30.0), 3.0
FRONTAGE, DEPTH, BUILDING_HEIGHT = (15.0, 40.0), (15.0, 25.0), (12.0, 40.0)
GAP, SETBACK = (3.0, 12.0), (0.0, 4.0)
BETWEEN_VANS = (2.0, 60.0)

DISTRICT, PLOT = (400.0, 200.0), (80.0, 50.0)  # the micro cell, and its grid of streets


class Link(NamedTuple):
    """A scene and two antennas in it: the first three arguments of `trace`."""

    scene: Scene
    transmitter: Position
    receiver: Position


def row_of_buildings(side: int, street_width: float, rng: np.random.Generator) -> list[Block]:
    """Return the buildings on the side y > 0 (`side` 1) or y < 0 (-1) of a street along x."""
    buildings, x = [], -STREET_LENGTH / 2 - rng.uniform(0, FRONTAGE[0])
    while x < STREET_LENGTH / 2:
        frontage, depth = rng.uniform(*FRONTAGE), rng.uniform(*DEPTH)
        y = side * (street_width / 2 + rng.uniform(*SETBACK) + depth / 2)
        buildings.append(box(x + frontage / 2, y, frontage, depth, rng.uniform(*BUILDING_HEIGHT)))
        x += frontage + rng.uniform(*GAP)
    return buildings


def parked_vans(y: float, rng: np.random.Generator) -> list[Block]:
    vans, x = [], -STREET_LENGTH / 2
    while (x := x + VAN[0] + rng.uniform(*BETWEEN_VANS)) < STREET_LENGTH / 2:
        vans.append(box(x, y, *VAN, METAL))
    return vans


def blocked_link(rng: np.random.Generator) -> Link:
    """Return a street in which two cars follow each other, with a large vehicle between them."""
    width = rng.uniform(*STREET_WIDTH)
    kerb = width / 2 - PAVEMENT
    blocks = []
    for side in (1, -1):
        blocks += row_of_buildings(side, width, rng) + parked_vans(side * (kerb - VAN[1] / 2), rng)

    lane = rng.uniform(-1, 1) * (kerb - VAN[1] - BLOCKER[1] / 2 - 0.5)
    half = rng.uniform(*SEPARATION) / 2
    room = half - CAR[0] / 2 - BLOCKER[0] / 2 - 2.0  # at least 2 m between bumpers
    blocks.append(box(rng.uniform(-room, room), lane, *BLOCKER, METAL))
    ahead, behind = ((x, lane + rng.uniform(-0.75, 0.75), ANTENNA_HEIGHT) for x in (half, -half))
    blocks += [box(x, y, *CAR, METAL) for x, y, _ in (ahead, behind)]
    return Link(Scene(blocks), transmitter=ahead, receiver=behind)


def blocked_links(n_places: int = 46, random_state: Seed = 0) -> list[Link]:
    """Return places without a line of sight. Each has a street of its own."""
    check_count("n_places", n_places)
    rng = random_generator(random_state)
    return [blocked_link(rng) for _ in range(n_places)]


def micro_cell(n_receivers: int, random_state: Seed = 0) -> list[Link]:
    """Return links from a mast at a crossroads to receivers anywhere in a grid of streets."""
    check_count("n_receivers", n_receivers)
    rng = random_generator(random_state)
    buildings = []
    for x in np.arange(PLOT[0] / 2, DISTRICT[0], PLOT[0]):
        for y in np.arange(PLOT[1] / 2, DISTRICT[1], PLOT[1]):
            length, width = np.subtract(PLOT, rng.uniform(*STREET_WIDTH, size=2))
            buildings.append(box(x, y, length, width, rng.uniform(*BUILDING_HEIGHT)))
    scene = Scene(buildings)

    mast = (2 * PLOT[0], 2 * PLOT[1], MAST_HEIGHT)
    links: list[Link] = []
    while len(links) < n_receivers:
        x, y = rng.uniform(0, DISTRICT)
        if not scene.blocks_at(np.array([complex(x, y)])).any():
            links.append(Link(scene, mast, (x, y, ANTENNA_HEIGHT)))
    return links
