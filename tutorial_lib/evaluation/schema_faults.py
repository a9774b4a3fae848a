"""What is wrong with a tool's schema: parts that a provider refuses, or that nobody can read."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..models.providers.wire.older_schemas import modernised
from ..models.providers.wire.schemas import REFUSED_AT_THE_TOP

JSON_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
SCHEMAS_REMEMBERED = 4096
"""The check is slow, and the Workbench asks for it again after each edit of a description."""


def refused_parts(schema: Mapping[str, Any]) -> list[str]:
    """A sentence of advice for each kind of part that is found."""
    found = [f"Move {word} below the top level." for word in REFUSED_AT_THE_TOP if word in schema]
    if schema.get("type", "object") != "object":
        found.append('The top level must have "type": "object".')

    def look_at(part: dict[str, Any]) -> None:
        types = part.get("type", [])
        for name in types if isinstance(types, list) else [types]:
            if name not in JSON_TYPES:
                found.append(f"{name!r} is no JSON Schema type, so a provider cannot read it.")
        if types == "array" and "items" not in part and "prefixItems" not in part:
            found.append('An array needs "items".')
        if isinstance(part.get("required"), bool):
            found.append('"required" must be a list of names, on the object.')
        if "\\p{" in str(part.get("pattern")):
            found.append("Not every server can compile \\p{...} in a pattern.")

    modernised(schema, look_at)  # It calls look_at at every depth.
    return list(dict.fromkeys(found))


def why_calls_cannot_be_checked(schema: Mapping[str, Any]) -> str | None:
    """A sentence, if the schema is not valid even after the usual repairs."""
    return _why_invalid(json.dumps(dict(schema), default=dict))


@lru_cache(maxsize=SCHEMAS_REMEMBERED)
def _why_invalid(schema_text: str) -> str | None:
    # Imported late, so that the page downloads jsonschema only when it is needed.
    from ..mcp.schema_validator import SchemaValidator

    try:
        SchemaValidator(json.loads(schema_text))
    except ValueError as error:
        return f"Its calls' arguments are not checked, because {error}."
    return None
