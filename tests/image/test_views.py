import numpy as np

from skfilm.image._views import FrozenViews, plain_views, random_crops

# Brighter from left to right.
RAMP = np.tile(np.arange(200, dtype=np.uint8), (100, 1))


def top_rows(views, numbers):
    pixels = views.outputs([(0, number) for number in numbers], (10, 20), lambda x: x)
    return pixels[:, 0, :, 0]


def test_the_first_view_is_whole_and_the_next_are_cropped_and_mirrored():
    whole, mirrored, cropped = top_rows(
        FrozenViews([RAMP], flip=True, zoom=0.5), [0, 1, 2]
    )
    np.testing.assert_allclose(whole, np.arange(4.5, 200, 10), atol=1)
    assert np.all(np.diff(mirrored) < 0)
    assert np.all(np.diff(cropped) > 0)
    assert 0.5 * np.ptp(whole) <= np.ptp(cropped) < np.ptp(whole)


def test_each_map_is_cropped_at_its_own_place():
    maps = np.tile(np.arange(49).reshape(1, 7, 7, 1), (100, 1, 1, 1))
    crops = random_crops(maps, 0.2, np.random.default_rng(0))
    corners = crops[:, :1, :1]
    assert set(corners.ravel()) == {0, 1, 2, 7, 8, 9, 14, 15, 16}
    np.testing.assert_array_equal(crops - corners, maps[:, :5, :5])


def test_the_second_plain_view_is_the_centre_mirrored():
    _, centre = plain_views(RAMP, (10, 10), second=True)
    np.testing.assert_allclose(centre[0, :, 0], np.arange(144.5, 50, -10), atol=1)
