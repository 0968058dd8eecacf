from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.radio import routes
from scratchml.radio.geometry import Block, Scene, box, is_clear
from scratchml.radio.materials import METAL
from scratchml.radio.propagation import SPEED_OF_LIGHT, free_space, knife_edge
from scratchml.radio.routes import by_images
from scratchml.radio.streets import blocked_links
from scratchml.radio.tracer import total_power_dbm, trace

F = 28_000
CANYON = Scene([box(0, 15, 1000, 10, 30), box(0, -15, 1000, 10, 30)])
LEFT, RIGHT = (-15, 0, 2), (15, 0, 2)
STREETS = blocked_links(3, random_state=1)


def kinds(paths):
    return sorted(path.interactions for path in paths)


def test_worked_values_between_two_walls():
    paths = trace(CANYON, LEFT, RIGHT, F, power_dbm=34.6, diffraction=False)
    one_wall, twin, two_walls = (
        [(p.power_dbm, p.delay_ns, p.elevation_deg) for p in paths if sorted(p.interactions) == way]
        for way in (["wall"], ["ground", "wall"], ["wall", "wall"])
    )
    assert_allclose(one_wall, [(-62.510, 120.268, 0)] * 2, atol=5e-4)
    assert_allclose(twin, [(-67.592, 121.006, -6.331)] * 2, atol=5e-4)
    assert_allclose(two_walls, [(-73.824, 166.782, 0)] * 2, atol=5e-4)
    # The direct path and two of each order, and a twin for all that have a reflection to spare.
    assert len(paths) == 13 + 11
    assert max(path.order for path in paths) == 6


def test_empty_space_has_the_free_space_loss():
    [path] = trace(Scene([], ground=None), (0, 0, 10), (0, -30, 50), F)
    assert path.power_dbm == pytest.approx(-free_space(50, F))
    assert (path.order, path.azimuth_deg) == (0, 90)
    assert path.elevation_deg == pytest.approx(-np.degrees(np.arctan(4 / 3)))
    assert total_power_dbm([path, path]) == pytest.approx(path.power_dbm + 3.0103)


@pytest.mark.parametrize("rise", [0.01, 0.2, 0.5])
@pytest.mark.parametrize("end_height", [2, 40])
def test_a_thin_screen_is_a_knife_edge(rise, end_height):
    screen = Scene([Block([(0, rise), (-1, -5000), (1, -5000)], 99, METAL)], ground=None)
    path = trace(screen, (-40, 0, 2), (60, 0, end_height), F)[0]
    length = np.hypot(100, end_height - 2)
    expected = free_space(length, F) + knife_edge(rise, 0.4 * length, 0.6 * length, F)
    assert path.interactions == ("edge",)
    assert -path.power_dbm == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize(("link", "height"), list(zip(STREETS, [2, 2, 7], strict=True)))
def test_paths_are_reciprocal(link, height):
    scene, here, there = link.scene, (*link.transmitter[:2], height), link.receiver
    out, back = trace(scene, here, there, F), trace(scene, there, here, F)
    assert len(out) == len(back) > 100
    out, back = (sorted(paths, key=lambda path: path.delay_ns)[:150] for paths in (out, back))
    for a, b in zip(out, back, strict=True):
        assert a.interactions == b.interactions[::-1]
        assert a.power_dbm == pytest.approx(b.power_dbm, abs=1e-6)
        assert_allclose(a.points, b.points[::-1], atol=1e-8)


def test_points_agree_with_the_delay_and_pass_through_no_block():
    scene, here, there = STREETS[0]
    shares = np.linspace(0.001, 0.999, 200)[:, None]
    for path in trace(scene, here, there, F, max_paths=60):
        legs = np.diff(path.points, axis=0)
        lengths = np.linalg.norm(legs, axis=1)
        assert lengths.sum() == pytest.approx(path.delay_ns * 1e-9 * SPEED_OF_LIGHT)
        assert_allclose(abs(legs[:, 2]) / lengths, np.sin(np.radians(-path.elevation_deg)))
        assert [kind == "ground" for kind in path.interactions] == list(path.points[1:-1, 2] == 0)
        x, y, z = np.vstack([a + shares * (b - a) for a, b in pairwise(path.points)]).T
        assert not scene.blocks_at(x + 1j * y, z, margin=-1e-6).any()


@pytest.mark.parametrize("link", STREETS)
def test_shooting_finds_all_that_trying_every_sequence_finds(link):
    walls, expected = link.scene.walls, 0
    source, target = (complex(x, y) for x, y, _ in link[1:])
    for k in (1, 2):
        sequences = np.array(list(product(range(len(walls)), repeat=k)))
        points, exists = by_images(source, np.full(len(sequences), target), sequences, walls)
        points = points[exists & (walls.height[sequences] >= 2).all(axis=1)]
        expected += is_clear(points, np.full(points.shape, 2.0), walls).sum()
    paths = trace(*link, F, max_reflections=2, diffraction=False)
    assert sum("ground" not in path.interactions for path in paths) == expected


def test_a_low_wall_stops_only_the_twin_and_reflects_only_the_twin():
    assert kinds(trace(Scene([box(0, 0, 1, 50, 1)]), LEFT, RIGHT, F, diffraction=False)) == [()]
    beside = trace(Scene([box(0, 5, 50, 1, 1)]), LEFT, (15, 1, 2), F, diffraction=False)
    assert kinds(beside) == [(), ("ground",), ("ground", "wall")]


def test_pruning_among_low_walls_loses_no_path(monkeypatch):
    rng = np.random.default_rng(0)
    places = np.array(list(product(range(-24, 24, 8), range(-12, 12, 6)))) + rng.random((24, 2))
    cars = [box(x, y, 4.5, 2, rng.uniform(0.5, 3), METAL) for x, y in places]
    link = Scene([*cars, box(0, 30, 90, 5, 20)]), (-30, 3.5, 5), (22, -2.6, 1)
    pruned = trace(*link, F, max_reflections=4, diffraction=False)
    monkeypatch.setattr(routes, "low_enough", lambda ray, height, lowest: ray >= 0)
    assert kinds(pruned) == kinds(trace(*link, F, max_reflections=4, diffraction=False))
    assert max(path.order for path in pruned) > 1


def test_the_seam_between_two_houses_reflects_once_and_is_no_edge():
    terrace = Scene([box(-50, 15, 100, 10, 30), box(50, 15, 100, 10, 30)], ground=None)
    at_seam = [path for path in trace(terrace, LEFT, RIGHT, F) if (path.points[:, 0] == 0).any()]
    assert kinds(at_seam) == [("wall",)]


def test_a_receiver_in_a_closed_yard_hears_nothing():
    yard = [
        box(15 + x, y, 12 - abs(x) * 2, 12 - abs(y) * 2, 9)
        for x, y in [(5, 0), (-5, 0), (0, 5), (0, -5)]
    ]
    assert trace(Scene(yard), LEFT, RIGHT, F) == []
    assert total_power_dbm([]) == -np.inf


@pytest.mark.parametrize(
    ("receiver", "options", "message"),
    [
        ((0, 15, 2), {}, "inside a block"),
        ((15, 0), {}, "x, y, height"),
        ((15, 0, 0), {}, "height above 0"),
        ((-15, 0, 9), {}, "same x and y"),
        (RIGHT, {"spacing_deg": 0}, "spacing_deg"),
        (RIGHT, {"max_paths": 0}, "max_paths"),
    ],
)
def test_bad_input_is_explained(receiver, options, message):
    with pytest.raises(InputError, match=message):
        trace(CANYON, LEFT, receiver, F, **options)
