"""Turn what a server said into the cause of a failure, and advice."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ....core.results import sendable
from ..errors import ContextWindowError, ProviderError
from .json_values import Json

LONGEST_QUOTE = 300

# Servers share no error codes, so these causes are recognised by their wording.
FULL_CONTEXT = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|input token count", re.I
)
MODERATED = re.compile(
    r"moderation|flagged|content[ _-](filter|policy|management)"
    r"|policy_violation|bio_policy|invalid_prompt",
    re.I,
)
UNREADABLE_CALL = re.compile(r"pars(e|ing) tool call|tool_use_failed", re.I)
BAD_KEY = re.compile(r"api[ _-]key|authenticat", re.I)
TOOL_CHOICE = re.compile(r"tool[ _]choice", re.I)


@dataclass(eq=False)
class Failure(Exception):
    """Why there is no reply. `as_error` adds the server's name, and hides any key.

    Attributes:
        problem: The rest of a sentence that begins "The server".
        detail: What the server said, as text or as JSON data.
        needs_key: Whether the advice should name the variable that holds the key.
    """

    problem: str
    detail: object
    status: int | None = None
    about_this_request: bool = False
    needs_key: bool = False
    error_class: type[ProviderError] = ProviderError

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(str(self.detail)))

    def as_error(self, address: str, key_variable: str, keys: Iterable[str]) -> ProviderError:
        quote = str(_innermost_message(self.detail))
        for key in keys:
            quote = quote.replace(key, "[key]")
        quote = sendable(" ".join(quote.split())[:LONGEST_QUOTE])
        advice = f" Set {key_variable}." if self.needs_key else ""
        return self.error_class(
            f"The server at {address} {self.problem}{advice} ({quote})",
            self.status,
            about_this_request=self.about_this_request,
        )


def read_response(status: int, text: str) -> Json:
    """The JSON of a successful HTTP response. Any other response raises a `Failure`."""
    succeeded = 200 <= status < 300
    try:
        data = json.loads(text)
    except ValueError, RecursionError:
        if succeeded:
            raise Failure("did not answer in JSON. Check the address.", text) from None
        data = text
    if not succeeded:
        raise explain(status, data)
    if not isinstance(data, dict):
        raise wrong_shape(text)
    raise_any_error(data)
    return data


def raise_any_error(data: Json) -> None:
    if error := data.get("error"):
        # A gateway that has already sent status 200 puts the real one in the body.
        code = error.get("code") if isinstance(error, dict) else None
        raise explain(code if isinstance(code, int) else None, error)


@contextmanager
def expecting_a_reply() -> Iterator[None]:
    """Report a missing or mistyped field as a reply of the wrong shape."""
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        raise wrong_shape(repr(error)) from None


def explain(status: int | None, detail: object) -> Failure:
    """The failure that a status and an error body stand for."""
    said = str(detail)
    if status == 429:
        problem = "is rate-limiting you, or your quota is spent. Wait and run again."
    elif status == 401:
        return missing_key(detail, status)
    elif status == 404:
        problem = "does not know the model, or this API. Check the model's name and the address."
    elif status == 413 or FULL_CONTEXT.search(said):
        return context_full(detail, status)
    elif MODERATED.search(said):
        return refused(detail, status)
    elif status in (400, 403) and BAD_KEY.search(said):
        return missing_key(detail, status)
    elif UNREADABLE_CALL.search(said):
        problem = "could not read the call that the model wrote, so nothing ran."
        return Failure(problem, detail, status, about_this_request=True)
    elif status == 400 and TOOL_CHOICE.search(said):
        problem = "rejects this tool_choice. Use 'auto', and offer only the tool that you want."
    elif status == 402:
        problem = "wants payment. Check your account's credit."
    elif status == 403:
        problem = "denied access. Check that your key may use this model from here."
    elif status in (408, 504):
        return timed_out(detail, status)
    elif status is None:
        problem = "reported an error."
    elif status >= 500:
        problem = f"answered {status}. Try again later."
    else:
        problem = f"answered {status}."
    return Failure(problem, detail, status)


def missing_key(detail: object, status: int | None = None) -> Failure:
    return Failure("needs a valid key.", detail, status, needs_key=True)


def timed_out(detail: object, status: int | None = None) -> Failure:
    problem = "timed out before the reply was ready. Try again, or set a longer timeout."
    return Failure(problem, detail, status)


def context_full(detail: object, status: int | None = None) -> Failure:
    problem = (
        "says that the model's context window is full, so nothing ran. "
        "Shorten the conversation or offer fewer tools."
    )
    return Failure(problem, detail, status, about_this_request=True, error_class=ContextWindowError)


def refused(detail: object, status: int | None = None) -> Failure:
    problem = "refused this request for its content, so nothing ran. Reword it."
    return Failure(problem, detail, status, about_this_request=True)


def unfinished(detail: object) -> Failure:
    return Failure("did not finish the reply, so nothing ran.", detail, about_this_request=True)


def broke_off(detail: object) -> Failure:
    problem = "broke off in the middle of the reply, so none of its calls ran. Try again."
    return Failure(problem, detail, about_this_request=True)


def empty_reply() -> Failure:
    return Failure("sent an empty reply.", "no answer and no call", about_this_request=True)


def wrong_shape(detail: object) -> Failure:
    problem = "sent a reply of another shape. Check that the address and the kind of API match."
    return Failure(problem, detail)


def _innermost_message(detail: Any) -> Any:
    """The sentence in an error body, which servers nest under `error`, `message` or in a list."""
    if isinstance(detail, list) and len(detail) == 1:
        return _innermost_message(detail[0])
    if isinstance(detail, Mapping) and (inner := detail.get("message") or detail.get("error")):
        return _innermost_message(inner)
    return detail
