"""Count a run's tokens, including those of the agents that it uses as tools."""

from contextvars import ContextVar

from .context import ContextStore
from .errors import BudgetError
from .messages import Reply, Request
from .tool import to_model_tools

CHARACTERS_PER_TOKEN = 4

outer_meter: ContextVar[Meter | None] = ContextVar("outer_meter", default=None)
"""While a run's calls are running, its meter. Any run that they start is charged to it too."""


class Meter:
    """The tokens that one run has spent, and the most that it may."""

    def __init__(self, budget: int | None, context: ContextStore) -> None:
        self._budget = budget
        self._context = context
        self._spent = 0
        self._outer = outer_meter.get()

    def charge(self, request: Request, reply: Reply) -> None:
        """Count a reply, here and in each outer run."""
        if reply.usage:
            self._spent += reply.usage.total_tokens
        elif self._budget is not None:
            # A server that reports nothing must not get an endless budget.
            self._spent += _estimate(request, reply)
        if self._outer:
            self._outer.charge(request, reply)
            if reply.usage:
                self._outer._context.add_usage(reply.usage)

    def check(self) -> None:
        """Raise if this run, or one that it is part of, is past its budget."""
        if self._budget is not None and self._spent > self._budget:
            raise BudgetError(
                f"The run has used {self._spent:,} tokens, and its budget is {self._budget:,}."
            )
        if self._outer:
            self._outer.check()


def _estimate(request: Request, reply: Reply) -> int:
    everything = (request.system, to_model_tools(request.tools), request.messages, reply)
    return len(repr(everything)) // CHARACTERS_PER_TOKEN
