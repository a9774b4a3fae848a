"""Compare a call's arguments with the values that a label expects."""

import json
from collections.abc import Mapping
from typing import Any

LONGEST_VALUE_SHOWN = 80


def wrong_argument(
    expected: Mapping[str, Any], given: Mapping[str, Any], with_defaults: Mapping[str, Any]
) -> str:
    """What is wrong with the first argument that does not match, or "" if all do.

    A value matches as the model wrote it, or as the handler would get it.
    """
    for name, wanted in expected.items():
        if matches(wanted, given.get(name)) or matches(wanted, with_defaults.get(name)):
            continue
        found = _shown(given[name]) if name in given else "left out"
        return f"{name} is {found}, and should be {_shown(wanted)}."
    return ""


def matches(wanted: Any, value: Any) -> bool:
    """Whether a JSON value is as wanted. One that was left out counts as `None`."""
    match wanted:
        case {"any_of": [*options]} if len(wanted) == 1:
            return any(matches(option, value) for option in options)
        case {}:
            return isinstance(value, Mapping) and all(
                matches(each, value.get(key)) for key, each in wanted.items()
            )
        case [*items]:
            is_as_long = isinstance(value, list) and len(value) == len(items)
            return is_as_long and all(map(matches, items, value, strict=True))
    # To Python, True is 1.
    return bool(wanted == value) and isinstance(wanted, bool) == isinstance(value, bool)


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= LONGEST_VALUE_SHOWN else f"{text[:LONGEST_VALUE_SHOWN]}..."
