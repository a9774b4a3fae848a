"""What a JSON Schema expects at one place in the arguments."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from .alternatives import ANYTHING, Schema, alternatives

JSON_TYPES: dict[type, set[str]] = {
    str: {"string"},
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
    list: {"array"},
    dict: {"object"},
    type(None): {"null"},
}
SCALARS: dict[str, type] = {"string": str, "boolean": bool, "integer": int, "number": float}
FORMAT_EXAMPLES = {
    "date": "a date written like 2025-03-01",
    "date-time": "a date and time written like 2025-03-01T14:30:00Z",
    "time": "a time written like 14:30:00",
    "duration": "a duration written like PT1H30M",
    "uuid": "a UUID with hyphens",
}
# With any of these, the keys under "properties" may not be all that an object can have.
MAY_ADD_KEYS = {
    "patternProperties",
    "unevaluatedProperties",
    "if",
    "dependentSchemas",
    "dependencies",
}
NUMBER = re.compile(r"\s*[-+]?[0-9]{1,30}(\.[0-9]*)?([eE][-+]?[0-9]+)?\s*")


class Shape:
    """The alternatives that are allowed at one place. `int | None` has two.

    Attributes:
        types: The JSON types that the alternatives name.
        has_options: Whether some alternative lists its values, as a `Literal` does.
        example: How to write the value, if it is text in a format such as a date.
    """

    def __init__(self, schemas: Iterable[Any], root: Schema) -> None:
        self._root = root
        self.alternatives = [each for schema in schemas for each in alternatives(schema, root)]
        self.types = {name for each in self.alternatives for name in _types_of(each)}
        self.has_options = any(_options_of(each) is not None for each in self.alternatives)
        formats = [each.get("format") for each in self.alternatives]
        self.example = next((FORMAT_EXAMPLES[f] for f in formats if f in FORMAT_EXAMPLES), None)
        self._objects = [each for each in self.alternatives if "object" in _types_of(each)]
        self._arrays = [each for each in self.alternatives if "array" in _types_of(each)]
        self.keys = {key: None for each in self._objects for key in each.get("properties", ())}
        self._longest_tuple = max((len(_tuple_items(each)) for each in self._arrays), default=0)
        self._children: dict[str | int | None, Shape] = {}

    @cached_property
    def ordinary_fields(self) -> set[tuple[str, type]]:
        """Each key with the Python types that need no repair under it, such as `("limit", int)`."""
        ordinary: set[tuple[str, type]] = set()
        for key in self.keys:
            field = self.field(key)
            if not field.has_options and not field.example:
                ordinary.update((key, SCALARS[name]) for name in field.types & SCALARS.keys())
        return ordinary

    def takes(self, value: Any) -> bool:
        """Whether the value is of a kind that belongs here. Bounds are left to the validator."""
        return any(_takes(each, value) for each in self.alternatives)

    def for_object(self, value: dict[str, Any]) -> Shape:
        """Of several kinds of object, keep those that the value's tag, such as "kind", fits."""
        if len(self._objects) < 2:
            return self
        fitting = [each for each in self._objects if self._tags_fit(each, value)]
        return Shape(fitting, self._root) if 0 < len(fitting) < len(self._objects) else self

    def field(self, key: str) -> Shape:
        """The shape of an object's value under this key."""
        # Unlisted keys share one entry, or a model could fill memory with them.
        slot = key if key in self.keys else None
        if slot not in self._children:
            schemas = [_schema_of_field(each, key) for each in self._objects]
            self._children[slot] = Shape(schemas, self._root)
        return self._children[slot]

    def item(self, index: int) -> Shape:
        """The shape of a list's item at this position."""
        slot = min(index, self._longest_tuple)
        if slot not in self._children:
            schemas = [_schema_of_item(each, slot) for each in self._arrays]
            self._children[slot] = Shape(schemas, self._root)
        return self._children[slot]

    def is_optional(self, key: str) -> bool:
        """Whether an object lists this key, and may leave it out."""
        listing = [each for each in self._objects if key in each.get("properties", ())]
        return any(key not in each.get("required", ()) for each in listing)

    def defaults(self) -> dict[str, Any]:
        """The defaults that an object's schema gives. Empty if there are several kinds."""
        if len(self._objects) != 1:
            return {}
        return {
            key: each["default"]
            for key in self.keys
            for each in self.field(key).alternatives
            if "default" in each
        }

    def would_ignore(self, key: str) -> bool:
        """Whether the schema neither lists this key nor says what to do with such keys."""
        if key in self.keys or not self._objects:
            return False
        return all(
            each.get("properties")
            and "additionalProperties" not in each
            and key not in each.get("required", ())
            and not each.keys() & MAY_ADD_KEYS
            for each in self._objects
        )

    def _tags_fit(self, schema: Schema, value: dict[str, Any]) -> bool:
        for key, rules in schema.get("properties", {}).items():
            is_tag = isinstance(rules, dict) and len(_options_of(rules) or ()) == 1
            if is_tag and key in value and not _takes(rules, value[key]):
                return False
        return True


def _types_of(schema: Schema) -> set[str]:
    named = schema.get("type")
    if named is None:
        return {name for names in JSON_TYPES.values() for name in names}
    return {named} if isinstance(named, str) else set(named)


def _options_of(schema: Schema) -> list[Any] | None:
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _takes(schema: Schema, value: Any) -> bool:
    options = _options_of(schema)
    if options is not None:
        # In Python True equals 1. In JSON it does not.
        kinds = JSON_TYPES[type(value)]
        return any(each == value and JSON_TYPES[type(each)] & kinds for each in options)
    if (
        isinstance(value, str)
        and schema.get("format") in FORMAT_EXAMPLES
        and NUMBER.fullmatch(value)
    ):
        return False
    return bool(JSON_TYPES[type(value)] & _types_of(schema))


def _schema_of_field(schema: Schema, key: str) -> Any:
    properties = schema.get("properties", {})
    if key in properties:
        return properties[key]
    if not properties or schema.keys() & MAY_ADD_KEYS:
        return schema.get("additionalProperties") or ANYTHING
    return schema.get("additionalProperties", False)


def _tuple_items(schema: Schema) -> list[Any]:
    """Older schemas write a tuple's items as a list under "items"."""
    items = schema.get("prefixItems", schema.get("items"))
    return items if isinstance(items, list) else []


def _schema_of_item(schema: Schema, index: int) -> Any:
    tuple_items = _tuple_items(schema)
    return tuple_items[index] if index < len(tuple_items) else schema.get("items", ANYTHING)
