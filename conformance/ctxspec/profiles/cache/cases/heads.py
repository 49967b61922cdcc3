"""Heads that nearly collide. Each function lists changes to a head, and each needs its own key."""

from collections.abc import Callable

from ctxspec.profiles.shared.generating.awkward import FRAGMENTS, JSON_GROUPS, all_near
from ctxspec.support.values import Json, Record

MODELS = ["model-a", "Model-A", "model-a-mini", "vendor/model-a:2026", "claude-opus-5-5", "gpt-5"]
LONG_TEXT = "Keep to the guide. " * 2200  # 40 KB
_SEPARATORS = ["", " ", "\n", "\n\n", "|", ":", "/", ",", "\x1f"]
# Fields of a schema that a key may leave out as unimportant.
_KEYWORDS = [
    "description",
    "title",
    "default",
    "format",
    "pattern",
    "examples",
    "cache_control",
    "x-a",
]


def tool(name: str, description: str = "Does it.", **path: Json) -> Record:
    properties = {"path": {"type": "string", **path}, "line": {"type": "integer"}}
    parameters = {"type": "object", "properties": properties, "required": [*properties]}
    return {"name": name, "description": description, "parameters": parameters}


def _adding(head: Record, tools: list[Record]) -> list[Record]:
    return [{"tools": [*head["tools"], added]} for added in tools]


def _with_schema(parameters: Record) -> Record:
    return tool("extra") | {"parameters": parameters}


def _models(head: Record) -> list[Record]:
    versions = ["model-a-20260101", "model-a-20260202", "model-a-latest", "vendor/model-a"]
    versions += ["vendor/model-a:free", "us.model-a", "model-a@001", "model-a[1m]"]
    return [{"model": model} for model in dict.fromkeys(MODELS + versions + all_near("model-a"))]


def _instructions(head: Record) -> list[Record]:
    # A key must not leave out what looks like a clock, an id or a comment.
    details = ["2026-01-01", "2026-01-02", "09:30", "09:31", "<!-- a -->", "<!-- b -->"]
    details += [f"{digit * 8}-0000-4000-8000-000000000000" for digit in "ab"]
    details += ["\n- a\n- b", "\n- b\n- a", "\n- a\n\n\n- b", "\n- a\n- b\n- b"]
    texts = all_near("Be brief") + [f"Be brief. {detail}" for detail in details]
    return [{"instructions": text} for text in texts]


def _tool_names(head: Record) -> list[Record]:
    return _adding(head, [tool(name) for name in all_near("extra")])


def _descriptions(head: Record) -> list[Record]:
    return _adding(head, [tool("extra", text) for text in ["", *all_near("Does it")]])


def _schema_texts(head: Record) -> list[Record]:
    return _adding(head, [tool("extra", enum=[text]) for text in all_near("a")])


def _parameter_names(head: Record) -> list[Record]:
    schemas = [{"type": "object", "properties": {name: {}}} for name in all_near("path")]
    # A parameter may have the name of a keyword.
    schemas += [{"type": "object", "properties": {name: {}}} for name in [*_KEYWORDS, "type", "id"]]
    schemas.append({"type": "object", "properties": {}})
    return _adding(head, [*map(_with_schema, schemas)])


def _schema_values(head: Record) -> list[Record]:
    values = [*(value for group in JSON_GROUPS for value in group), "*", "0", 0.5, 0.25, -1]
    values += [1e-9, 2e-9, [None], [0], [False], [["a"], ["b"]], [["a", "b"]], {"a": 1}, [["a", 1]]]
    tools = [tool("extra"), *(tool("extra", default=value) for value in values)]
    tools += [tool("extra", **{key: text}) for key in _KEYWORDS for text in "ab"]
    tools += [tool("extra", enum=order) for order in (["a", "b"], ["b", "a"], ["a,b"], ["a"])]
    kinds = [{"type": "string"}, {"type": "null"}]
    for order in (kinds, kinds[::-1]):
        tools += [tool("extra", anyOf=order), tool("extra", type=[kind["type"] for kind in order])]
    tools += [tool("extra", minLength=0), tool("extra", maxLength=0), tool("extra", type="null")]
    schemas: list[Record] = [{}, {"type": "object"}, {"type": "object", "properties": {}}]
    schemas += [{"type": "object", "additionalProperties": allowed} for allowed in (False, True)]
    schemas += [{"type": "object", "required": names} for names in ([], ["a"], ["b"])]
    schemas += [{"type": "object", "required": names} for names in (["a", "b"], ["b", "a"])]
    schemas += [{"type": "object", "definitions": {"a": kind}} for kind in kinds]
    schemas += [{"type": "object", key: "urn:a"} for key in ("id", "format", "x-note")]
    for kind in ("string", "integer"):
        nested: Record = {"type": kind}
        for _ in range(6):
            nested = {"type": "object", "properties": {"inner": nested}}
        schemas.append(nested)
    return _adding(head, [*tools, *map(_with_schema, schemas)])


def _moved_text(head: Record) -> list[Record]:
    changes: list[Record] = []
    for gap in _SEPARATORS:
        changes += [
            {"model": f"m{gap}x", "instructions": "y"},
            {"model": "m", "instructions": f"x{gap}y"},
            {"instructions": f"x{gap}a", "tools": [tool("b")]},
            {"instructions": "x", "tools": [tool(f"a{gap}b")]},
            {"tools": [tool(f"a{gap}b", "c")]},
            {"tools": [tool("a", f"b{gap}c")]},
        ]
    return [
        *changes,
        {"model": "x", "instructions": "y"},
        {"model": "y", "instructions": "x"},
        {"tools": [tool("a", "x"), tool("b", "y")]},
        {"tools": [tool("a", "y"), tool("b", "x")]},
        {"tools": [tool("a", enum=["x"]), tool("b")]},
        {"tools": [tool("a"), tool("b", enum=["x"])]},
    ]


def many_tools() -> list[Record]:
    return [tool(f"tool_{number:03}") | {"parameters": {}} for number in range(140)]


def _large(head: Record) -> list[Record]:
    """One character changes in a long text, or one tool among many. The size stays the same."""
    places = [0, 5000, len(LONG_TEXT) // 2, len(LONG_TEXT) - 1]
    texts = [LONG_TEXT, *(f"{LONG_TEXT[:place]}#{LONG_TEXT[place + 1 :]}" for place in places)]
    many = many_tools()
    changes: list[Record] = [{"instructions": text} for text in texts]
    changes += _adding(head, [tool("extra", text) for text in texts[::2]])
    changes += [{"model": f"{'m' * 300}{end}"} for end in "12"]
    changes += _adding(head, [tool(f"{'t' * 300}{end}") for end in "12"])
    changes.append({"tools": many})
    for index in (70, 139):
        changed = many[index] | {"description": "Does it!"}
        changes.append({"tools": [*many[:index], changed, *many[index + 1 :]]})
    return changes


def unlike_heads(head: Record) -> list[Record]:
    """The first four have tools that come and go, or change under one name."""
    first, second, third = (tool(name) for name in ("write", "Read", "read"))
    rich: Record = tool("find", enum=[*"dbeac"]) | {"description": "Finds  it.\n" * 200}
    rich["parameters"]["properties"] |= {name: {"type": ["string", "null"]} for name in "dbeac"}
    rich["parameters"]["required"] += [*"dbeac"]
    return [
        {"tools": [first, second, third]},
        {"tools": [third, tool("ask")]},
        {"tools": [first, tool("Read", "Does more."), third]},
        {"tools": [first, second, third], "instructions": "Be thorough."},
        {"tools": [third, second, first], "model": f"{head['model']}-2"},
        {"tools": [], "instructions": " ".join(FRAGMENTS)},
        {
            "tools": [rich, *(tool(f"mcp__{name}__get") for name in "dbeac")],
            "instructions": LONG_TEXT[:9000],
        },
    ]


def twin_heads() -> list[list[Record]]:
    """Pairs that a memo of what was sent may take for one head, even if their keys differ."""
    first, second = tool("a"), tool("b")
    texts = [("Be brief", "be brief"), ("Be brief", "Be  brief\n"), ("caf\u00e9", "cafe\u0301")]
    values = [(False, 0), (True, 1), (["a", "b"], ["b", "a"])]
    return [
        [{"tools": [first, second]}, {"tools": [second, first]}],
        [{"tools": [second]}, {"tools": [dict(reversed(second.items()))]}],
        [{"tools": [first]}, {"tools": [tool("a", "Does more.")]}],
        *([{"instructions": text} for text in pair] for pair in texts),
        *([{"tools": [tool("a", default=value)]} for value in pair] for pair in values),
        [{"instructions": f"{LONG_TEXT[:1100]}{middle}{LONG_TEXT[:1100]}"} for middle in "12"],
    ]


NEAR_HEADS: dict[str, Callable[[Record], list[Record]]] = {
    "models": _models,
    "instructions": _instructions,
    "tool-names": _tool_names,
    "descriptions": _descriptions,
    "schema-texts": _schema_texts,
    "parameter-names": _parameter_names,
    "schema-values": _schema_values,
    "moved-text": _moved_text,
    "large": _large,
}
