"""Ask a guard about a call. Anything but a clear yes denies it."""

import asyncio
import copy
import dis
import inspect
import logging
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from types import CodeType
from typing import Any, Protocol

from .callables import code_of, identity, is_async
from .errors import GuardError, ToolError
from .turns import run_in_thread, take_turn, wait_for_thread

Guard = Callable[[Any, dict[str, Any]], Any]
"""Gets the tool and a call's arguments, before the handler does."""

ALL_GUARDS = "all guards"
UNCHECKED = "This call could not be checked, so it was denied."
log = logging.getLogger("tutorial_lib")


class GuardedTool(Protocol):
    """What `ask_guard` needs to know about a `Tool`."""

    name: str
    timeout: float | None


async def ask_guard(guard: Guard, tool: GuardedTool, arguments: dict[str, Any]) -> None:
    """Return if the guard allows the call, and raise if it does not.

    A guard allows a call by returning `True` or by reaching its end. A denial is a `GuardError`,
    unless the guard raised an error of its own.
    """
    # The guard gets a copy, so that nothing it does can change what the handler gets.
    given = {name: _copy_if_possible(value) for name, value in arguments.items()}
    before = repr(given)
    verdict = await _run_alone(guard, tool, given)
    if repr(given) != before:
        raise _denied_for_a_mistake(guard, tool, "changed the arguments")
    if verdict is True or (verdict is None and _can_reach_its_end(guard)):
        return
    if verdict is False:
        raise GuardError
    # `return re.match(...)` gives a Match or None, and neither says "allow" in so many words.
    kind = "None" if verdict is None else f"a value of type {type(verdict).__name__}"
    raise _denied_for_a_mistake(guard, tool, f"returned {kind}, which is not True or False")


async def require_guard(guard: Guard, tool: GuardedTool, arguments: dict[str, Any]) -> None:
    """Like `ask_guard`, but fail closed: a guard that crashes or hangs denies the call too."""
    try:
        await ask_guard(guard, tool, arguments)
    except ToolError:
        raise
    except Exception, SystemExit:
        log.exception("A guard of tool %r failed, so the call was denied", tool.name)
        raise GuardError(UNCHECKED) from None


async def asks_for_approval(rule: Guard, tool: GuardedTool, arguments: dict[str, Any]) -> bool:
    """Ask a tool's `needs_approval` rule. Only `False` lets a call go ahead without a person."""
    given = {name: _copy_if_possible(value) for name, value in arguments.items()}
    try:
        return await _run_alone(rule, tool, given) is not False
    except Exception, SystemExit:
        log.exception("The needs_approval rule of tool %r failed, so a person is asked", tool.name)
        return True


async def _run_alone(guard: Guard, tool: GuardedTool, arguments: dict[str, Any]) -> Any:
    """Run a guard while no other runs, so that two calls cannot both spend the same budget."""
    key = (ALL_GUARDS, identity(guard))
    # If an earlier call to this guard hangs, wait for it here, where no other guard is held up.
    await wait_for_thread(key, tool.timeout)
    async with take_turn(ALL_GUARDS), asyncio.timeout(tool.timeout):
        if is_async(guard):
            verdict = guard(tool, arguments)
        else:
            await wait_for_thread(key, None)  # The call just ahead may have timed out too.
            verdict = await run_in_thread(key, partial(guard, tool, arguments))
        return await verdict if inspect.isawaitable(verdict) else verdict


def _denied_for_a_mistake(guard: Guard, tool: GuardedTool, mistake: str) -> GuardError:
    """The programmer is told what the guard did wrong. The model hears only of the denial."""
    name = getattr(code_of(guard), "__qualname__", "")
    log.error("The guard %s of tool %r %s, so the call was denied.", name, tool.name, mistake)
    return GuardError()


def _copy_if_possible(value: Any) -> Any:
    """A validator can turn an argument into something that has no copy, such as an open file."""
    try:
        return copy.deepcopy(value)
    except TypeError:
        return value


def _can_reach_its_end(guard: Guard) -> bool:
    """False for a lambda, and for a function whose every `return` works out a value."""
    code = getattr(code_of(guard), "__code__", None)
    if code is None:
        return True
    return code.co_name != "<lambda>" and _returns_plain_none(code)


@lru_cache(maxsize=1024)
def _returns_plain_none(code: CodeType) -> bool:
    """Python compiles the end of a function as `return None`. Look for that."""
    for first, second in pairwise(dis.get_instructions(code)):
        if second.opname == "RETURN_CONST" and second.argval is None:
            return True
        if (first.opname, first.argval, second.opname) == ("LOAD_CONST", None, "RETURN_VALUE"):
            return True
    return False
