"""All that the Workbench's page can ask of Python. Its counterpart is workbench/python.js."""

import inspect
import json
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from ....core.errors import RunError
from ....evaluation.errors import InputError
from ....models.local.errors import ModelNotDownloadedError
from ..calls import Json, Page
from .chatting import take_turn
from .exports import export_file, list_exports
from .files import read_requests_file, read_tools_file, sample
from .labelling import change_request, list_requests
from .results import results_view, tools_view
from .running import findings_of, run


async def carry_out(action: str, data: str, page: Page, emit: Callable[[str], None]) -> str:
    """JSON that holds the `answer`, or else a `problem` for the user to read."""
    actions: dict[str, Callable[..., Any]] = {
        "sample": sample,
        "readTools": read_tools_file,
        "readRequests": read_requests_file,
        "tools": tools_view,
        "requests": list_requests,
        "changeRequest": change_request,
        "chat": partial(take_turn, page=page),
        "run": partial(run, page=page, tell=lambda news: emit(json.dumps(news))),
        "results": _results,
        "exports": list_exports,
        "export": export_file,
    }
    try:
        answer = actions[action](*json.loads(data))
        return json.dumps({"answer": await answer if inspect.isawaitable(answer) else answer})
    except (InputError, RunError) as error:
        needs_the_model = isinstance(error, ModelNotDownloadedError)
        return json.dumps({"problem": str(error), "needsTheModel": needs_the_model})
    except Exception as error:
        # Left to rise, it would end Python, and every other part of the page with it.
        cause = "".join(traceback.format_exception_only(error)).strip()
        problem = f"The Workbench failed unexpectedly. {cause}"
        return json.dumps({"problem": problem, "isPythonsFault": True})


async def _results(latest: Json, baseline: Json | None) -> Json:
    return results_view(await findings_of(latest, baseline), latest)
