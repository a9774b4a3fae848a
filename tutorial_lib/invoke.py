"""Calling someone else's function without letting it block the loop."""

import asyncio
import contextvars
import inspect
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from types import AsyncGeneratorType, GeneratorType
from typing import Any

HAS_THREADS = sys.platform != "emscripten"


async def invoke(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Await an async function; give a plain one a thread, so that blocking calls overlap."""
    if not HAS_THREADS or inspect.iscoroutinefunction(function):
        result = function(*args, **kwargs)
    else:
        outcome: Future[Any] = Future()

        def work() -> None:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(function(*args, **kwargs))
                except BaseException as error:
                    # A future cannot carry StopIteration, and SystemExit would end the program.
                    carried = isinstance(error, Exception) and not isinstance(error, StopIteration)
                    outcome.set_exception(error if carried else RuntimeError(repr(error)))

        # Not a pool: a function that hangs would use up its workers, and then block exit.
        threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
        result = await asyncio.wrap_future(outcome)
    if isinstance(result, GeneratorType):
        return await invoke(list, result)
    if isinstance(result, AsyncGeneratorType):
        return [item async for item in result]
    return await result if inspect.isawaitable(result) else result
