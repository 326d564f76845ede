"""What lies under the pointer is what is drawn there."""

import numpy as np
import pytest
from reading import Frame, run_of, subject


@pytest.mark.parametrize("name", ["faithful", "mistyped", "offset", "iris", "galaxies"])
@pytest.mark.parametrize("size", [(1280, 720), (500, 700)])
def test_the_pointer_finds_each_point_where_its_mark_is(name, size):
    shown = subject(run_of(name), size=size)
    drawing, scene = shown.drawing(), shown.lead
    hits, points = drawing.hit_test, scene.points[:, scene.dims]
    for place in Frame(drawing, scene.moment(-1)).pixels("points")[::7]:
        (values,) = hits.values(place)
        assert (
            np.abs(values - points[hits.nearest(place, 0)]) <= 2e-3 * points.std(axis=0).min() + 0.01
        ).all()
    assert hits.nearest(np.array([-40, -40]), 0) is None


def test_a_grid_has_no_one_panel_to_point_at():
    assert subject(run_of("iris"), dims="all").drawing().hit_test is None
