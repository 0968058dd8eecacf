import numpy as np

from scratchml.radio.multipath import coverage_by_sight, strongest_paths, tabulate
from scratchml.radio.streets import blocked_links, micro_cell


def test_places_follow_the_papers_set_up():
    links = blocked_links(6)
    for scene, transmitter, receiver in links:
        assert 20 <= transmitter[0] - receiver[0] <= 50
        assert transmitter[2] == receiver[2] == 2
        assert (scene.blocks_at(scene.walls.start) == 1).all()  # nothing overlaps
    traced = [strongest_paths(link) for link in links]
    paths = tabulate(traced)
    assert np.bincount(paths.place).tolist() == [25] * 6  # so none was direct
    assert (np.diff(paths.power.reshape(6, 25)) <= 0).all()
    # The blocker stops the direct path's twin too, so all paths of first order are level.
    assert paths.is_first_order.any()
    assert not paths.elevation[paths.is_first_order].any()


def test_the_seed_decides_the_streets():
    first, again, other = (blocked_links(2, seed)[1].scene.walls.start for seed in (3, 3, 4))
    assert first.tolist() == again.tolist() != other.tolist()


def test_exponents_are_near_free_space_in_sight_and_in_the_published_range_out_of_it():
    coverage = coverage_by_sight(micro_cell(20))
    assert 1.6 < coverage["LOS"].fit.exponent < 2
    assert 2.7 < coverage["NLOS"].fit.exponent < 6
