"""Rewrite a tool's JSON Schema in a form that providers take.

One schema that a provider dislikes fails the whole request. The rewritten schema may allow more
than the original, which is safe: the tool still validates each call against the original.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from .json_values import Json
from .older_schemas import HOLDS_A_LIST_OF_SCHEMAS, HOLDS_SCHEMAS_BY_NAME, modernised

REFUSED_AT_THE_TOP = ("oneOf", "anyOf", "allOf", "enum", "const", "not")


def accepted_schema(original: Mapping[str, Any]) -> Json:
    """An object schema with `properties`, and with no alternatives at its top level."""
    root = modernised(
        original, _drop_malformed_keywords, _complete_array, _describe_unportable_pattern
    )
    schema = _resolved(root, root)
    properties, required = _fields(schema, root, visited=())
    removed = {key: schema[key] for key in REFUSED_AT_THE_TOP if key in schema}
    accepted = {key: value for key, value in schema.items() if key not in removed}
    accepted |= {"type": "object", "properties": properties}
    if required:
        accepted["required"] = required
    if removed:
        rule = json.dumps(removed, ensure_ascii=False)
        add_to_description(accepted, f"The arguments must also match this JSON Schema: {rule}")
    return accepted


def _fields(schema: Any, root: Json, visited: tuple[str, ...]) -> tuple[Json, list[str]]:
    """Every property that a schema or its branches declare, and those that are always required."""
    if not isinstance(schema, dict) or schema.get("$ref") in visited:
        return {}, []
    if "$ref" in schema:
        return _fields(_resolved(schema, root), root, (*visited, schema["$ref"]))

    properties = dict(schema.get("properties") or {})
    required = list(schema.get("required") or ())
    for part in schema.get("allOf", ()):
        part_properties, part_required = _fields(part, root, visited)
        properties = part_properties | properties
        required += part_required

    alternatives = [*schema.get("oneOf", ()), *schema.get("anyOf", ())]
    branches = [_fields(alternative, root, visited) for alternative in alternatives]
    for name, rules in _merged([branch_properties for branch_properties, _ in branches]).items():
        properties.setdefault(name, rules)
    if branches:
        required += [name for name in branches[0][1] if all(name in each for _, each in branches)]
    return properties, list(dict.fromkeys(required))


def _merged(property_sets: list[Json]) -> Json:
    """One set of properties. A name that the sets define differently may take any of its forms."""
    forms_by_name: dict[str, list[Any]] = {}
    for properties in property_sets:
        for name, rules in properties.items():
            forms = forms_by_name.setdefault(name, [])
            if rules not in forms:
                forms.append(rules)
    return {
        name: forms[0] if len(forms) == 1 else {"anyOf": forms}
        for name, forms in forms_by_name.items()
    }


def _resolved(schema: Json, root: Json) -> Json:
    """The schema, with the definition that its `$ref` points to written out."""
    match str(schema.get("$ref")).split("/"):
        case ["#", section, name] if isinstance(root.get(section, {}).get(name), dict):
            own = {key: value for key, value in schema.items() if key != "$ref"}
            return dict(root[section][name]) | own
    return schema


def _drop_malformed_keywords(schema: Json) -> None:
    for key, value in list(schema.items()):
        if key in HOLDS_SCHEMAS_BY_NAME and not isinstance(value, Mapping):
            del schema[key]
        if key in HOLDS_A_LIST_OF_SCHEMAS and not isinstance(value, (list, tuple)):
            del schema[key]


def _complete_array(schema: Json) -> None:
    """Providers want `items` on every array, a tuple included."""
    kind = schema.get("type")
    if isinstance(schema.get("items"), list):
        schema.setdefault("additionalItems", {})  # Modernising makes this the `items`.
    elif kind == "array" or (isinstance(kind, list) and "array" in kind):
        schema.setdefault("items", {})


def _describe_unportable_pattern(schema: Json) -> None:
    r"""Servers compile patterns, and not all of them know ECMAScript's extras, such as `\p{L}`."""
    pattern = schema.get("pattern")
    if not isinstance(pattern, str):
        return
    try:
        re.compile(pattern)
    except re.error, OverflowError:
        del schema["pattern"]
        add_to_description(schema, f"Must match the regular expression {pattern}")


def add_to_description(schema: Json, sentence: str) -> None:
    schema["description"] = f"{schema.get('description') or ''} {sentence}".strip()
