"""Assertions for graders. Each failure says what went in, what came out and what was wanted."""

import io
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..core.errors import ToolError
from ..core.guards import Guard, ask_guard, log
from ..core.tool import Tool
from .feedback import INNER_DETAIL, NO_RETURN, GuardCrashError, short_repr, unwatched, written_call
from .traces import call_text

HOW_TO_DENY = "To deny a call, `raise` a `GuardError` or `return` `False`."
# English sentences are held together by these words, and lists of keywords are not.
JOINING_WORDS = re.compile(
    r"\b(?:an?|the|this|that|these|each|any|one|its?|them|they|you|your|is|are|was|has|can"
    r"|of|to|for|from|in|on|at|by|with|about|so|given|such as"
    r"|if|unless|until|before|after|since|into|between|whether|including|using|their|every)\b",
    re.IGNORECASE,
)
# These are common in sentences, but turn up in lists of keywords too.
WEAK_JOINING_WORDS = re.compile(r"\b(?:and|or|who|when|what|which|how|not)\b", re.IGNORECASE)
LEAST_JOINING_SHARE = 0.2
# A terse sentence, such as "Show edit history.", may have no joining word. It opens with a verb.
OPENING_VERB = re.compile(
    r"(?:Add|Book|Buy|Cancel|Check|Create|Delete|Describe|Disable|Display|Enable|Fetch|Find|Free"
    r"|Get|Give|List|Load|Lock|Look|Open|Order|Print|Provide|Purchase|Read|Release|Remove|Report"
    r"|Request|Retrieve|Return|Search|Secure|See|Send|Show|Tell|Track|Unlock|Update|Use|View)"
    r"(?:e?s)? "
)
MOST_UNJOINED_WORDS = 6


def expect_result(function: Callable[..., Any], *arguments: object, wanted: object) -> None:
    """Assert that `function(*arguments)` returns `wanted`."""
    call = written_call(function, arguments)
    got = function(*arguments)
    assert got == wanted, (
        f"`{call}` returned `{short_repr(got)}`. It should return `{short_repr(wanted)}`."
    )


async def expect_accepts(tool: Tool, arguments: Mapping[str, Any], wanted: bool) -> None:
    """Assert that a tool answers a call if `wanted` is true, and finds it invalid if not."""
    call = call_text({"name": tool.name, "arguments": arguments})
    result = await tool.call(arguments)
    if wanted:
        assert not result.is_error, f"`{call}` should work, but gave: {result.content}"
        assert result.content != "null", f"`{call}` gave the model nothing to read. {NO_RETURN}"
    else:
        assert result.content.startswith("Error (validation"), (
            f"`{call}` should be refused as invalid, but gave: {result.content}"
        )


def expect_prose(description: str) -> None:
    """Assert that a description is written in sentences, and is not a list of keywords."""
    assert _is_well_joined(description) or _is_terse_sentence(description), (
        f'"{description}" has few or none of the words that join a sentence, such as "a", "the" '
        'and "to". A description should be sentences, not keywords.'
    )


def _is_well_joined(text: str) -> bool:
    joining = len(JOINING_WORDS.findall(text))
    weak = len(WEAK_JOINING_WORDS.findall(text))
    return joining > 0 and (joining + weak) / len(text.split()) >= LEAST_JOINING_SHARE


def _is_terse_sentence(text: str) -> bool:
    """Whether it opens with a verb, ends with a full stop, and has no long run of keywords."""
    text = text.strip()
    if not (OPENING_VERB.match(text) and text.endswith(".")):
        return False
    # Cut it at each joining word and at the end of each sentence, and measure what is between.
    cuts = WEAK_JOINING_WORDS.sub(". ", JOINING_WORDS.sub(". ", text))
    return all(len(run.split()) <= MOST_UNJOINED_WORDS for run in cuts.split(". "))


async def allows(guard: Guard, tool_name: str, /, **arguments: object) -> bool:
    """Whether a learner's guard allows a call. A crash is reported, and is not a denial."""
    return await _denial(guard, tool_name, dict(arguments)) is None


async def expect_decisions(
    guard: Guard, calls: Iterable[tuple[str, dict[str, Any], bool]], situation: str = ""
) -> None:
    """Put calls to a guard in order, and assert that it decides each one as wanted.

    Args:
        guard: The learner's guard.
        calls: For each call, the tool's name, the arguments, and whether to allow it.
        situation: A sentence on how the guard was set up, which opens the feedback.
    """
    earlier: list[str] = []
    for tool_name, arguments, wanted in calls:
        call = call_text({"name": tool_name, "arguments": arguments})
        denial = await _denial(guard, tool_name, arguments)
        lead = f"Your guard {', '.join(earlier)}, and then" if earlier else "Your guard"
        if wanted:
            happened = f"{lead} denied `{call}`, which it should allow. {denial}"
        else:
            happened = f"{lead} allowed `{call}`, which it should deny. {HOW_TO_DENY}"
        assert (denial is None) == wanted, f"{situation} {happened}".strip()
        earlier.append(f"{'allowed' if wanted else 'denied'} `{call}`")


async def _denial(guard: Guard, tool_name: str, arguments: dict[str, Any]) -> str | None:
    """Why a guard denies a call, or `None` if it allows the call."""
    tool = Tool(lambda: None, name=tool_name, description="A tool.", timeout=None)
    assert callable(guard), f"The guard is `{short_repr(guard)}`. It should be a function."
    # When a guard breaks the rules for guards, the reason is in the log and not in the error.
    logged = io.StringIO()
    listener = logging.StreamHandler(logged)
    log.addHandler(listener)
    try:
        await ask_guard(unwatched(guard), tool, arguments)
    except ToolError as denial:
        broken_rule = INNER_DETAIL.sub("", logged.getvalue().strip())
        return broken_rule or f'It said: "{denial}"'
    except Exception as crash:
        raise GuardCrashError(call_text({"name": tool_name, "arguments": arguments})) from crash
    finally:
        log.removeHandler(listener)
    return None
