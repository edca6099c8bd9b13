"""A JSON Schema in the strict dialect of OpenAI's structured outputs.

There every key is required and every object is closed. So a key that may be left out may be null
instead, which a report's model takes as absent. What the dialect cannot say is checked afterwards.
"""

from typing import Any

Schema = dict[str, Any]
_KEPT = ("type", "description", "enum", "pattern", "minimum", "maximum", "exclusiveMinimum", "minItems", "maxItems")
_NULL = {"type": "null"}


def strict(schema: Schema) -> Schema:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}  # A reference may have nothing beside it.
    result = {key: schema[key] for key in _KEPT if key in schema}
    if "const" in schema:
        result["enum"] = [schema["const"]]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        result["anyOf"] = [strict(choice) for choice in choices]
    if "items" in schema:
        result["items"] = strict(schema["items"])
    if "$defs" in schema:
        result["$defs"] = {name: strict(each) for name, each in schema["$defs"].items()}
    if "properties" in schema:
        required = schema.get("required", ())
        properties = {
            # A constant tells the members of a union apart, so it is never null.
            name: strict(each) if name in required or "const" in each else _or_null(strict(each))
            for name, each in schema["properties"].items()
            if not _has_free_keys(each)
        }
        result |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return result


def _has_free_keys(schema: Schema) -> bool:
    return schema.get("type") == "object" and "properties" not in schema


def _or_null(schema: Schema) -> Schema:
    choices = schema.get("anyOf", [schema])
    if _NULL in choices:
        return schema
    beside = schema if "anyOf" in schema else {}
    return beside | {"anyOf": [*choices, _NULL]}
