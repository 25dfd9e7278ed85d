"""Rewords a question so that every provider takes it."""

from typing import Any

# Claude's endpoint, and some behind OpenRouter, may ignore `response_format`.
_SHAPE = """Reply with one JSON object and nothing else, in this shape:
{"points": [{"text": "...", "kind": "claim, quote or figure", "speaker": "..."}], "type": LABEL, "purpose": LABEL, \
"stance": LABEL, "domain": LABEL, "targets": ["..."]}
where LABEL is {"evidence": "...", "value": "..."}."""


def portable(request: dict[str, Any]) -> dict[str, Any]:
    """`request` with its reply's shape in the instructions too, and a schema that no strict provider refuses."""
    system, *others = request["messages"]
    named = request["response_format"]["json_schema"]
    return request | {
        "messages": [system | {"content": f"{system['content']}\n{_SHAPE}"}, *others],
        "response_format": {"type": "json_schema", "json_schema": named | {"schema": _plain(named["schema"])}},
    }


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    """Without `maxItems`, lists of types or a null in an `enum`. `Reply` enforces the counts."""
    match schema["type"]:
        case "object":
            return schema | {"properties": {name: _plain(part) for name, part in schema["properties"].items()}}
        case "array":
            return {"type": "array", "items": _plain(schema["items"])}
        case [kind, "null"]:
            values = {"enum": [value for value in schema["enum"] if value is not None]} if "enum" in schema else {}
            return {"anyOf": [{"type": kind, **values}, {"type": "null"}]}
    return schema
