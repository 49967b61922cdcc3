"""YAML read as JSON values, with the place of each value.

PyYAML's own loader reads `1e-9` as text and `no` as false, lets a repeated key pass, and expands
aliases without bound. So this builds values from its events, by YAML 1.2's core schema.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ctxspec.errors import UsageError
from ctxspec.files import MIB, read_bytes
from ctxspec.values import Json, Pointer

MAX_BYTES = 16 * MIB
MAX_DEPTH = 100

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CONSTANTS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,300}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


@dataclass(slots=True)
class _Node:
    value: Json
    mark: Any
    size: int = 1  # characters, with aliases expanded
    depth: int = 0
    children: dict[str | int, "_Node"] = field(default_factory=dict)


@dataclass(frozen=True)
class YamlFile:
    path: Path
    _root: _Node

    @property
    def value(self) -> Json:
        return self._root.value

    def error(self, pointer: Pointer, problem: str) -> UsageError:
        """An error that names the line and column of the value, or of its nearest parent."""
        node = self._root
        for key in pointer:
            if key not in node.children:
                break
            node = node.children[key]
        return _error(self.path, node.mark, problem)


def read_yaml(path: Path) -> YamlFile:
    data = read_bytes(path, MAX_BYTES)
    try:
        return YamlFile(path, _Builder(path, yaml.parse(data, _LOADER)).document())
    except yaml.MarkedYAMLError as error:
        # libyaml reads ahead, so it can meet its own limit of depth before ours is checked.
        problem = _TOO_DEEP if "nesting depth" in str(error.problem) else str(error.problem)
        if error.context and error.context_mark:
            problem += f" ({error.context}, from line {error.context_mark.line + 1})"
        # Quoted, so that a tab or a no-break space shows.
        number = error.problem_mark.line if error.problem_mark else 0
        for text in data.splitlines()[number : number + 1]:
            problem += f". The line is {text[:80].decode(errors='replace')!r}"
        raise _error(path, error.problem_mark, problem) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise UsageError(f"{path}:{line}: {error.reason}. Save it as UTF-8 text.") from None


def _error(path: Path, mark: Any, problem: str) -> UsageError:
    return UsageError(f"{path}:{mark.line + 1}:{mark.column + 1}: {problem}")


class _Builder:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self.path = path
        self.events = events
        self.anchors: dict[str, _Node] = {}

    def document(self) -> _Node:
        next(self.events)
        start = next(self.events)
        if isinstance(start, yaml.StreamEndEvent):
            raise UsageError(f"{self.path}:1:1: the file is empty")
        root = self._node(next(self.events), 0)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                raise _error(self.path, event.start_mark, "a second document; a file holds one")
        return root

    def _node(self, event: Any, level: int) -> _Node:
        mark = event.start_mark
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _error(self.path, mark, f"no finished anchor is named {event.anchor}")
            node = self.anchors[event.anchor]
            self._check_depth(level + node.depth, mark)
            return node
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise _error(self.path, mark, f"the tag {event.tag} is not supported")
        if isinstance(event, yaml.ScalarEvent):
            node = _Node(self._scalar(event), mark, len(event.value) + 1)
        else:
            self._check_depth(level + 1, mark)
            node = self._collection(event, level + 1)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _check_depth(self, depth: int, mark: Any) -> None:
        if depth > MAX_DEPTH:
            raise _error(self.path, mark, _TOO_DEEP)

    def _scalar(self, event: Any) -> Json:
        text = event.value
        if event.style or event.tag:
            return text
        if _INTEGER.fullmatch(text):
            return int(text)
        if _FLOAT.fullmatch(text):
            if math.isinf(float(text)):
                raise _error(self.path, event.start_mark, "this number is too large")
            return float(text)
        return _CONSTANTS.get(text, text)

    def _collection(self, start: Any, level: int) -> _Node:
        is_mapping = isinstance(start, yaml.MappingStartEvent)
        node = _Node(None, start.start_mark, depth=1)
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            key: str | int = len(node.children)
            if is_mapping:
                key = self._key(event, node)
                node.size += len(key)
                event = next(self.events)
            child = node.children[key] = self._node(event, level)
            node.size += child.size
            node.depth = max(node.depth, child.depth + 1)
            if node.size > MAX_BYTES:
                problem = f"with aliases expanded, larger than the limit of {MAX_BYTES // MIB} MiB"
                raise _error(self.path, event.start_mark, problem)
        if is_mapping:
            self._merge(node)
            node.value = {key: child.value for key, child in node.children.items()}
        else:
            node.value = [child.value for child in node.children.values()]
        return node

    def _key(self, event: Any, mapping: _Node) -> str:
        if not isinstance(event, yaml.ScalarEvent):
            raise _error(self.path, event.start_mark, "a key must be plain text")
        if event.value in mapping.children:
            raise _error(self.path, event.start_mark, f"the key {event.value!r} is repeated")
        return event.value

    def _merge(self, mapping: _Node) -> None:
        if merged := mapping.children.pop("<<", None):
            for source in merged.children.values() if isinstance(merged.value, list) else [merged]:
                if not isinstance(source.value, dict):
                    raise _error(self.path, source.mark, "only a mapping can be merged with <<")
                mapping.children = source.children | mapping.children
