"""The one-page EM is the engine's EM."""

import ast
import inspect

import pytest
from awkward import tilted
from numpy.testing import assert_allclose

import emviz
from emviz.engine import textbook


@pytest.mark.parametrize("max_iter", [1, 4, 500])
@pytest.mark.parametrize("d", [1, 2, 4])
def test_it_gives_the_engines_numbers(d, max_iter):
    points, _ = tilted(d, seed=2)
    run = emviz.fit(points, 3, start="article", max_iter=max_iter)
    start = run[0].mixture.parts
    assert_allclose(textbook.e_step(points, *start), run[1].responsibilities, atol=1e-12)
    for ours, engines in zip(textbook.em(points, *start, max_iter=max_iter), run.mixture.parts, strict=True):
        assert_allclose(ours, engines, rtol=1e-9, atol=1e-9)


def test_it_imports_only_numpy():
    nodes = list(ast.walk(ast.parse(inspect.getsource(textbook))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert modules == {"numpy"}
