"""Any finite table gives a finite run and a frame, or a ValueError that names the cause."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import emviz
from emviz.engine import FAMILIES

CAUSES = "rescale it|distinct point|too many parameters"
SHAPES = st.tuples(st.integers(1, 14), st.integers(1, 4))
ANY = st.floats(allow_nan=False, allow_infinity=False)
ROUND = st.integers(-3, 3).map(float)
WILD = st.builds(lambda x, power: x * 10.0**power, ROUND, st.sampled_from([-40, -9, 0, 0, 0, 6, 9, 40]))
NEAR_A_BILLION = st.floats(-1, 1, width=16).map(lambda x: 1e9 + x)
TABLES = st.one_of(
    *(arrays(np.float64, SHAPES, elements=kind) for kind in (ANY, ROUND, WILD, NEAR_A_BILLION))
)
FAMILY = st.sampled_from([name for name in FAMILIES if len(name) == 3])

pytestmark = pytest.mark.slow


def check(make, step):
    try:
        run = make()
    except ValueError as error:
        assert re.search(CAUSES, str(error))  # noqa: PT017
        return
    for s in run:
        assert all(np.isfinite(x).all() for x in (s.log_likelihood, *s.mixture.parts))
    assert emviz.plot(run, step % len(run), size=(480, 270))._repr_png_().startswith(b"\x89PNG")


@settings(max_examples=40)
@given(TABLES, st.integers(1, 3), st.sampled_from(["best", "article", "random"]), FAMILY, st.integers(-1, 9))
def test_fit(points, k, start, family, step):
    check(lambda: emviz.fit(points, k, start=start, family=family, max_iter=8), step)


@settings(max_examples=40)
@given(TABLES, st.sampled_from(["bic", "squared", "article"]), FAMILY, st.integers(-1, 30))
def test_grow(points, rule, family, step):
    check(lambda: emviz.grow(points, rule=rule, family=family, max_k=4, max_iter=6), step)


@given(TABLES)
def test_select(points):
    check(lambda: emviz.select(points, k=[1, 2], max_iter=6).best, -1)
