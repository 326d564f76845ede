"""Slips that show in the code and not in its numbers. Each is found by making the edit that would mend it.

The edit is made in a compiled copy, for one call. It only ever names a mistake, and never lets a step pass.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import combinations, islice
from typing import NamedTuple

from .source import Source, Step, codes_in, with_helpers

MOST_EDITS = 150
MOST_STARS = 4  # that are changed at once, in one statement


class Edit(NamedTuple):
    """A change to a few nodes of a syntax tree."""

    mistake: str
    nodes: tuple[ast.expr, ...]
    change: Callable[[ast.expr], ast.expr]


def repair(step: Step, is_mended: Callable[[], bool]) -> tuple[str, str] | None:
    """The mistake whose mending makes `is_mended` true, and a line that says where it is."""
    edits = ((source, edit) for source in with_helpers(step) for edit in _edits(source.tree))
    for source, edit in islice(edits, MOST_EDITS):
        with _edited(source, edit):
            if is_mended():
                node = edit.nodes[0]
                return (
                    edit.mistake,
                    f"Look in {source.function.__name__}, line {node.lineno}: {ast.unparse(node)}",
                )
    return None


def _edits(tree: ast.AST) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("slogdet"):
            yield Edit("a pair for a number", (node,), _indexed("1"))
            yield Edit("the sign for ln det", (node,), _indexed("::-1"))
    stars: dict[int, list[ast.expr]] = {}  # by line
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and not _has_number(node):
            stars.setdefault(node.lineno, []).append(node)
    for count in range(1, MOST_STARS + 1):
        for of_a_line in stars.values():
            for chosen in combinations(of_a_line, count):
                yield Edit("* for @", chosen, _as_matrix_product)
    everywhere = tuple(node for of_a_line in stars.values() for node in of_a_line)
    if len(stars) > 1:
        yield Edit("* for @", everywhere, _as_matrix_product)


def _has_number(product: ast.BinOp) -> bool:
    factors = (one.operand if isinstance(one, ast.UnaryOp) else one for one in (product.left, product.right))
    return any(isinstance(factor, ast.Constant) for factor in factors)


def _indexed(index: str) -> Callable[[ast.expr], ast.expr]:
    return lambda call: ast.parse(f"{ast.unparse(call)}[{index}]", mode="eval").body


def _as_matrix_product(product: ast.expr) -> ast.expr:
    assert isinstance(product, ast.BinOp)
    return ast.BinOp(product.left, ast.MatMult(), product.right)


class _Editor(ast.NodeTransformer):
    def __init__(self, edit: Edit) -> None:
        self._edit = edit

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, ast.expr) and node in self._edit.nodes:
            return ast.copy_location(self._edit.change(node), node)
        return node


@contextmanager
def _edited(source: Source, edit: Edit) -> Iterator[None]:
    """Meanwhile, the student's function runs with the edit."""
    statement, nodes = deepcopy((source.statement, edit.nodes))
    module = _Editor(edit._replace(nodes=nodes)).visit(ast.Module([statement], []))
    assert isinstance(module, ast.Module)
    old = source.function.__code__
    for new in codes_in(compile(module, old.co_filename, "exec")):
        if (new.co_name, new.co_firstlineno, new.co_freevars) == (
            old.co_name,
            old.co_firstlineno,
            old.co_freevars,
        ):
            source.function.__code__ = new
    try:
        yield
    finally:
        source.function.__code__ = old
