"""Reads a YAML file as a JSON value, and knows the line and column of each part of it.

PyYAML parses the file, composes its nodes and constructs the values. This module adds what PyYAML
lacks: YAML 1.2's reading of scalars, an error for a repeated key, and limits on size and depth.
"""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.composer import Composer
from yaml.constructor import SafeConstructor
from yaml.resolver import BaseResolver

from ctxspec.support.errors import UsageError
from ctxspec.support.files import MIB, read_bytes
from ctxspec.support.values import Json, Pointer

MAX_BYTES = 16 * MIB
MAX_DEPTH = 100

_TOO_DEEP = f"this is nested deeper than the limit of {MAX_DEPTH} levels"
_TOO_LARGE = f"with aliases expanded, the file is larger than the limit of {MAX_BYTES // MIB} MiB"
_TAG = "tag:yaml.org,2002:"
_SAFE_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

# Any other scalar is text. PyYAML's own patterns would read `1e-9` as text, and `no` as false.
_SCALAR_PATTERNS = {
    "null": r"|~|null|Null|NULL",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]{1,300}",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
}


@dataclass(frozen=True)
class YamlFile:
    path: Path
    value: Json
    _root: Node

    def error(self, pointer: Pointer, problem: str) -> UsageError:
        """An error with the line and column of the value at `pointer`, or of its nearest parent."""
        node = self._root
        for key in pointer:
            if key not in (children := _children(node)):
                break
            node = children[key]
        return UsageError(f"{_position(self.path, node.start_mark)}: {problem}")


def read_plain_yaml(path: Path) -> Json:
    """For the spec's own files, which need none of the additions. This takes half the time."""
    return yaml.load(path.read_bytes(), _SAFE_LOADER)


def read_yaml(path: Path) -> YamlFile:
    data = read_bytes(path, MAX_BYTES)
    try:
        loader = _Loader(data)
        if (root := loader.get_only_document()) is None:
            raise UsageError(f"{path}:1:1: the file is empty")
        return YamlFile(path, loader.construct_document(root), root)
    except yaml.MarkedYAMLError as error:
        position = _position(path, error.problem_mark)
        raise UsageError(f"{position}: {_describe(error, data)}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise UsageError(f"{path}:{line}: {error.reason}. Save the file as UTF-8 text.") from None


class _Loader(Composer, SafeConstructor, BaseResolver):
    """Uses PyYAML's Python composer, because the one in C cannot be stopped at a limit."""

    def __init__(self, data: bytes) -> None:
        Composer.__init__(self)
        SafeConstructor.__init__(self)
        BaseResolver.__init__(self)
        parser = _SAFE_LOADER(data)
        self.check_event, self.peek_event = parser.check_event, parser.peek_event
        self.get_event = parser.get_event
        self._level = 0
        self._size = 0  # characters so far, with aliases expanded
        self._depths: dict[Node, int] = {}  # the levels within each finished collection
        self._anchored: dict[str | None, tuple[Node, int]] = {}  # finished nodes, with their sizes

    def get_only_document(self) -> Node | None:
        """Empty documents may follow, since people end a file with `---`."""
        root = self.get_node() if self.check_node() else None
        while event := self.get_event():
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                raise _error(event, "a second document starts here, but a file may hold only one")
        return root

    def compose_node(self, parent: Node | None, index: Any) -> Node:
        event = self.peek_event()
        if isinstance(parent, MappingNode) and index is None:
            return self._compose_key(self.get_event())
        if isinstance(event, yaml.AliasEvent):
            return self._compose_alias(self.get_event())
        if event.tag not in (None, f"{_TAG}str"):
            raise _error(event, f"the tag {event.tag} is not supported")
        size_before = self._size
        if isinstance(event, yaml.ScalarEvent):
            self._check_limits(event, size=1 + len(event.value), depth=0)
        else:
            self._check_limits(event, size=1, depth=1)
        self.anchors.clear()  # YAML lets an anchor's name be used again. PyYAML does not.
        self._level += 1
        node = super().compose_node(parent, index)
        self._level -= 1
        assert node
        if not isinstance(node, ScalarNode):
            depths = (self._depths.get(child, 0) for child in _children(node).values())
            self._depths[node] = 1 + max(depths, default=0)
        if isinstance(node, MappingNode):
            _apply_merge_key(node)
        self._anchored[event.anchor] = node, self._size - size_before
        return node

    def _compose_key(self, event: yaml.Event) -> Node:
        """A key is always text, as in JSON."""
        if not isinstance(event, yaml.ScalarEvent):
            raise _error(event, "a key must be plain text")
        self._size += len(event.value)
        return ScalarNode(f"{_TAG}str", event.value, event.start_mark)  # type: ignore[arg-type]

    def _compose_alias(self, event: yaml.AliasEvent) -> Node:
        if event.anchor not in self._anchored:
            raise _error(event, f"no finished anchor &{event.anchor} comes before this alias")
        node, size = self._anchored[event.anchor]
        self._check_limits(event, size, self._depths.get(node, 0))
        return node

    def _check_limits(self, event: yaml.Event, size: int, depth: int) -> None:
        """Count a value that starts at `event` towards the limits."""
        self._size += size
        if self._size > MAX_BYTES:
            raise _error(event, _TOO_LARGE)
        if self._level + depth > MAX_DEPTH:
            raise _error(event, _TOO_DEEP)

    def construct_object(self, node: Node, deep: bool = False) -> Json:
        if node.tag == f"{_TAG}int":
            return int(node.value)  # PyYAML would read 010 as 8.
        if node.tag == f"{_TAG}float" and math.isinf(float(node.value)):
            raise _error(node, "this number is too large")
        return super().construct_object(node, deep)


for _type, _pattern in _SCALAR_PATTERNS.items():
    _Loader.add_implicit_resolver(_TAG + _type, re.compile(rf"({_pattern})\Z"), None)


def _children(node: Node) -> dict[str | int, Node]:
    """A node's values, by key or by index."""
    if isinstance(node, ScalarNode):
        return {}
    if isinstance(node, SequenceNode):
        return dict(enumerate(node.value))
    children: dict[str | int, Node] = {}
    for key, value in node.value:
        if key.value in children:
            raise _error(key, f"the key {key.value!r} is repeated")
        children[key.value] = value
    return children


def _apply_merge_key(mapping: MappingNode) -> None:
    """PyYAML 6.0.5 lets `b` win in `<<: [*a, *b]` if `b` merges `a` too. YAML says `a` wins."""
    pairs = {key.value: (key, value) for key, value in mapping.value}
    if "<<" not in pairs:
        return
    _, merged = pairs.pop("<<")
    for source in merged.value if isinstance(merged, SequenceNode) else [merged]:
        if not isinstance(source, MappingNode):
            raise _error(source, "only a mapping can be merged with <<")
        pairs = {key.value: (key, value) for key, value in source.value} | pairs
    mapping.value = list(pairs.values())


def _error(node_or_event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node_or_event.start_mark)


def _position(path: Path, mark: Any) -> str:
    return f"{path}:{mark.line + 1}:{mark.column + 1}"


def _describe(error: yaml.MarkedYAMLError, data: bytes) -> str:
    # libyaml reads ahead, so it can reach its own limit of depth before we check ours.
    problem = _TOO_DEEP if "nesting depth" in str(error.problem) else str(error.problem)
    if error.context and error.context_mark:
        problem += f" ({error.context}, from line {error.context_mark.line + 1})"
    # The line is quoted so that a tab or a no-break space shows.
    number = error.problem_mark.line if error.problem_mark else 0
    lines = data.decode(json.detect_encoding(data), errors="replace").splitlines()
    for line in lines[number : number + 1]:
        problem += f". The line is {line[:80]!r}"
    # The parser takes `key:` and a no-break space for text, and fails only on the next line.
    if any(":\xa0" in line for line in lines[:number][-1:]):
        problem += f". Line {number} has a no-break space after a colon: use an ordinary space"
    return problem
