"""List the project's requests, and add, change or remove one."""

import json
from typing import Any

from ....evaluation.errors import InputError
from ....evaluation.examples import Example
from ....evaluation.findings import HELD_OUT
from ....evaluation.request_files import parse_requests
from ....evaluation.writing import request_cells, requests_as_json_lines
from ..calls import Json
from .inputs import Inputs

EDITED_FILE = "requests.jsonl"


def list_requests(project: Json) -> list[Json]:
    return [
        {
            "id": _id_of(example),
            "cells": request_cells(example),
            "right": [example.tool, *example.also_right],
            "isHeldOut": bool(HELD_OUT.fullmatch(example.split)),
        }
        for example in Inputs(project).examples
    ]


def change_request(project: Json, request_id: str | None, row: Json | None) -> Json | None:
    """The project's new file of requests, or `None` if none are left.

    Args:
        request_id: The request to change or remove. Without one, `row` is added.
        row: What the form holds, as a row of a JSON Lines file. Without one, this removes.
    """
    inputs = Inputs(project)
    examples = list(inputs.examples)
    new_examples = [] if row is None else [_example_from(row, inputs)]
    if request_id is None:
        examples += new_examples
    else:
        ids = [_id_of(example) for example in examples]
        if request_id not in ids:
            raise InputError("That request has been changed or removed in another tab.")
        position = ids.index(request_id)
        examples[position : position + 1] = new_examples
    return {"name": EDITED_FILE, "text": requests_as_json_lines(examples)} if examples else None


def _example_from(row: dict[str, Any], inputs: Inputs) -> Example:
    try:
        (example,) = parse_requests(json.dumps(row).encode(), EDITED_FILE, inputs.tool_names)
    except InputError as error:
        cause = str(error).removeprefix(f"{EDITED_FILE}, line 1: ")
        raise InputError(f"It was not saved: {cause}") from None
    return example


def _id_of(example: Example) -> str:
    """Requests with one id are alike in every way, so it does not matter which is changed."""
    return f"{example.key}:{example.split}"
