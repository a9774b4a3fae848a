"""Spell a JSON Schema out as a list of alternatives that have no `$ref` and no `anyOf`."""

from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

ANYTHING: Schema = {"additionalProperties": True}
COMBINING_KEYWORDS = ("$ref", "allOf", "anyOf", "oneOf")
MAX_NESTING = 8
MAX_ALTERNATIVES = 1_000


def alternatives(schema: Any, root: Schema, nesting: int = 0) -> list[Schema]:
    """A value that fits `schema` fits one of these. What is too tangled counts as anything."""
    if schema is False:
        return []
    if not isinstance(schema, dict) or nesting > MAX_NESTING:
        return [ANYTHING]

    # Each requirement is a list of schemas, of which a value must fit at least one.
    requirements = [[part] for part in schema.get("allOf", ())]
    requirements += [schema[keyword] for keyword in ("anyOf", "oneOf") if keyword in schema]
    if "$ref" in schema:
        requirements.append([_follow(schema["$ref"], root)])

    found = [{key: rule for key, rule in schema.items() if key not in COMBINING_KEYWORDS}]
    for branches in requirements:
        choices = [each for branch in branches for each in alternatives(branch, root, nesting + 1)]
        if len(found) * len(choices) > MAX_ALTERNATIVES:
            return [ANYTHING]
        found = [_both(earlier, choice) for earlier in found for choice in choices]
    return found


def _follow(reference: str, root: Schema) -> Any:
    """The schema that a reference such as `#/$defs/Address` points to."""
    start, *steps = reference.split("/")
    if start != "#":
        return ANYTHING
    target: Any = root
    for step in steps:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        try:
            target = target[int(key) if isinstance(target, list) else key]
        except LookupError, TypeError, ValueError:
            return ANYTHING
    return target


def _both(first: Schema, second: Schema) -> Schema:
    """One schema with the rules of two."""
    merged = second | first
    if "properties" in first and "properties" in second:
        merged["properties"] = first["properties"] | second["properties"]
        for name in first["properties"].keys() & second["properties"].keys():
            rules = [first["properties"][name], second["properties"][name]]
            merged["properties"][name] = {"allOf": rules}
    if "required" in first and "required" in second:
        merged["required"] = [*first["required"], *second["required"]]
    return merged
