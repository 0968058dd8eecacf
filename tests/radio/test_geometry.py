import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.radio.geometry import Block, Scene, box, crossings, is_clear

SQUARE = Scene([box(0, 0, 2, 2, 3)])


@pytest.mark.parametrize("way", [1, -1])
def test_walls_face_outwards_whichever_way_the_corners_go(way):
    walls = Scene([Block([(0, 0), (4, 0), (0, 4)][::way], 5)]).walls
    assert (walls.frame(1 + 1j).imag < 0).all()
    assert_allclose(sorted(np.degrees(walls.opening)), [270, 315, 315])


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (1, 1)],
        [(0, 0), (1, 1), (2, 2)],
        [(0, 0), (0, 0), (1, 0), (0, 1)],
        [(0, 0), (1, 1), (1, 0), (0, 1)],
        [(0, 0), (4, 0), (1, 1), (0, 4)],
        [(0, 0, 0), (1, 0, 0), (0, 1, 0)],
    ],
)
def test_an_outline_must_be_convex(corners):
    with pytest.raises(InputError, match="corners must"):
        Block(corners, 5)


def test_a_ray_crosses_the_walls_ahead_of_it():
    ray, _, distance = crossings(
        np.array([-5, -5, -5 + 2j]), np.array([1, -1, 1 + 0j]), SQUARE.walls
    )
    assert ray.tolist() == [0, 0]
    assert_allclose(sorted(distance), [4, 6])


def test_a_line_is_clear_over_a_block_but_not_through_its_corners():
    points = np.array([[-5, 5], [-5, 5], [-5, 5], [-5 - 5j, 5 + 5j], [-5, -2]])
    heights = np.array([[2, 2], [4, 4], [6, 0.5], [2, 2], [2, 2]])
    assert is_clear(points, heights, SQUARE.walls).tolist() == [False, True, False, False, True]


def test_blocks_at_counts_by_height():
    scene = Scene([box(0, 0, 2, 2, 3), box(1, 0, 2, 2, 9)])
    points = np.array([0.5, -0.5, 5 + 0j])
    assert scene.blocks_at(points).tolist() == [2, 1, 0]
    assert scene.blocks_at(points, 4.0).tolist() == [1, 0, 0]
