"""Finds the places in a file of the reference that a cosmic-ray operator can change."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import parso  # noqa: F401  (cosmic-ray's plugins fail to load unless this is imported first)
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

PACKAGE = Path(__file__).resolve().parents[2] / "reference" / "ctxspec_reference"
MODULE_SCOPE = "<module>"

Position: TypeAlias = tuple[int, int]  # line and column


@dataclass(frozen=True)
class Place:
    """One change that one operator can make."""

    file: str
    scope: str
    """The enclosing function or class, such as `Ledger.spend`."""
    operator: str
    ordinal: int
    """The number of this place among the operator's places in the scope, from 1."""
    position: Position
    occurrence: int
    """cosmic-ray's own number for the place, which counts through the whole file."""

    def mutated_source(self) -> str:
        text = (PACKAGE / self.file).read_text()
        return str(mutate_code(text, get_operator(self.operator)(), self.occurrence))


@cache
def usable_operators() -> list[str]:
    """Leave out the operators that must be told which variable to change."""
    return sorted(name for name in operator_names() if not get_operator(name).arguments())


class SourceFile:
    def __init__(self, file: str) -> None:
        text = (PACKAGE / file).read_text()
        tree = ast.parse(text)
        self._file = file
        self._nodes = list(ast_nodes(get_ast(text)))
        self._scope_by_line = dict(_scopes(tree, ""))
        self._declarations = _declarations(tree)

    def places(self, operator: str) -> Iterator[Place]:
        positions_in = get_operator(operator)().mutation_positions
        starts = [start for node in self._nodes for start, _ in positions_in(node)]
        counts: Counter[str] = Counter()
        for occurrence, start in enumerate(starts):
            if any(begin <= start < end for begin, end in self._declarations):
                continue
            scope = self._scope_by_line.get(start[0], MODULE_SCOPE)
            counts[scope] += 1
            yield Place(self._file, scope, operator, counts[scope], start, occurrence)


def _scopes(parent: ast.AST, prefix: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its scope. Inner scopes come later, so they win in a dict."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            scope = prefix + node.name
            first_line = min(part.lineno for part in [node, *node.decorator_list])
            yield from ((line, scope) for line in range(first_line, (node.end_lineno or 0) + 1))
            yield from _scopes(node, f"{scope}.")
        else:
            yield from _scopes(node, prefix)


def _declarations(tree: ast.AST) -> list[tuple[Position, Position]]:
    """Where the type annotations and `frozen=True` are. Their mutants say nothing about the kit.

    A mutant of `int | None` always fails on import, and a mutant of `frozen=True` never fails.
    """
    parts = [
        getattr(node, field, None)
        for node in ast.walk(tree)
        for field in ("annotation", "returns", "value" if _only_declares(node) else "")
    ]
    return [
        ((part.lineno, part.col_offset), (part.end_lineno, part.end_col_offset))
        for part in parts
        if part
    ]


def _only_declares(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword):
        return node.arg == "frozen"
    return isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias"
