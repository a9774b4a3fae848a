"""Read an earlier run's results from what `eval --json` printed."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from .comparing import Baseline
from .errors import InputError
from .examples import Example
from .text_files import decode


def parse_baseline(data: bytes, file_name: str, examples: Sequence[Example]) -> Baseline:
    """The file must share at least one request with `examples`."""
    text = decode(data, file_name)
    baseline: Baseline
    try:
        result = json.loads(text)
        if result["version"] != 1:
            raise InputError(f"{file_name} is in a newer format. Upgrade toolcourse to read it.")
        if "rows" in result:
            baseline = {row["key"]: row["right"] is True for row in result["rows"]}
        else:
            baseline = _baseline_from_misses(result, file_name, examples)
    except InputError:
        raise
    except ValueError, LookupError, TypeError, RecursionError:
        raise InputError(f"{file_name} is not the output of toolcourse eval --json.") from None
    if not any(example.key in baseline for example in examples):
        raise InputError(f"{file_name} has none of these requests with the same labels.")
    return baseline


def _baseline_from_misses(
    result: Mapping[str, Any], file_name: str, examples: Sequence[Example]
) -> Baseline:
    """A result from toolcourse 0.1 lists only its misses, so it needs the same requests."""
    misses = Counter((miss["request"], miss["expected"]) for miss in result["misses"])
    asked = Counter((example.request, example.tool) for example in examples)
    if result["total"] != len(examples) or not misses <= asked:
        raise InputError(
            f"{file_name} lists only its misses, and was made from other requests. "
            "Make a new baseline with --json."
        )
    return {example.key: (example.request, example.tool) not in misses for example in examples}
