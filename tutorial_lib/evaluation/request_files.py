"""Labelled requests, from CSV or JSON Lines."""

import csv
import difflib
import io
import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from .errors import InputError
from .scoring import Example
from .text_files import read_text

REQUEST_NAMES = ("request", "query", "prompt", "question", "message", "text")
LABEL_NAMES = ("tool", "expectedtool", "toolname", "expected", "label")
NO_TOOL = ("", "none", "null", "no tool", "-", "n/a")
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
LONGEST_REQUEST = 100_000
PROBLEMS_SHOWN = 10
Row = tuple[int, object, object]


def read_requests(path: Path, tool_names: Collection[str]) -> list[Example]:
    """Every request in the file. Any bad row fails the whole of it, named with its line."""
    text = read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip()[:1] == "{"
    rows = _json_rows(text) if is_json else _csv_rows(text)
    examples, problems = [], []
    labels = _labels(tool_names)
    try:
        for line, request, label in rows:
            try:
                examples.append(Example(_request(request), _label(label, labels)))
            except InputError as error:
                problems.append(f"{path}, line {line}: {error}")
            if len(problems) == PROBLEMS_SHOWN:
                break
    except InputError as error:
        problems.append(f"{path}, {error}")
    if problems or not examples:
        raise InputError("\n".join(problems) or f"{path} holds no requests.")
    return examples


def _labels(tool_names: Collection[str]) -> dict[str, str | None]:
    """Each way to write a label. Case matters only between tools that differ by nothing else."""
    lowered = [name.lower() for name in tool_names]
    loose = {name.lower(): name for name in tool_names if lowered.count(name.lower()) == 1}
    return {**dict.fromkeys(NO_TOOL), **loose, **{name: name for name in tool_names}}


def _request(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError("the request is empty, or is not text.")
    if len(value) > LONGEST_REQUEST:
        raise InputError(f"the request is longer than {LONGEST_REQUEST:,} characters.")
    return re.sub(r"\r\n?", "\n", value.strip())


def _label(value: object, labels: dict[str, str | None]) -> str | None:
    written = str(value).strip()
    for spelling in (written, written.lower()):
        if spelling in labels:
            return labels[spelling]
    close = difflib.get_close_matches(written[:100], [name for name in labels.values() if name], 1)
    advice = f"Did you mean {close[0]!r}?" if close else "For no tool, write none."
    raise InputError(f"no tool is named {written[:100]!r}. {advice}")


def _columns(header: Sequence[str]) -> tuple[int, int] | None:
    """Where the request and the label are. Of several possible names, the most exact wins."""
    names = [re.sub(r"[\W_]", "", name.lower()) for name in header]
    found = [
        next((n for n in wanted if n in names), None) for wanted in (REQUEST_NAMES, LABEL_NAMES)
    ]
    if found[0] is None or found[1] is None:
        return None
    if twice := [name for name in found if names.count(str(name)) > 1]:
        raise InputError(f"header: two columns are named {twice[0]!r}.")
    return names.index(found[0]), names.index(found[1])


def _json_rows(text: str) -> Iterator[Row]:
    for line, row in enumerate(io.StringIO(text, newline=None), 1):
        if not row.strip():
            continue
        try:
            record = json.loads(row)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"line {line}: each line must be one whole JSON object.")
        if not (columns := _columns(list(record))):
            raise InputError(f'line {line}: it needs the keys "request" and "tool".')
        values = list(record.values())
        yield line, values[columns[0]], values[columns[1]]


def _find_header(lines: Sequence[str]) -> tuple[int, str, list[str], tuple[int, int]]:
    """The header's line says which separator the file uses. A title above it is passed over."""
    for index, line in enumerate(lines):
        for separator in SEPARATORS:
            with suppress(csv.Error):
                header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                if columns := _columns(header):
                    return index, separator, header, columns
    raise InputError(f"first {HEADER_WITHIN} lines: no header has the columns request and tool.")


def _csv_rows(text: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    above, separator, header, (request, label) = _find_header(lines[:HEADER_WITHIN])
    body = islice(lines, above + 1, None)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 2
    try:
        for row in reader:
            if "".join(row).strip() and row != header:
                if len(row) <= max(request, label) or "".join(row[len(header) :]).strip():
                    raise InputError(
                        f"line {line}: it has {len(row)} cells and the header has {len(header)}. "
                        f"Give it a label, and put quotes around text that holds {separator!r}."
                    )
                yield line, row[request], row[label]
            line = above + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. Check its quotes.") from None
