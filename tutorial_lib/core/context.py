"""The conversation. It only grows, and each call is followed by its result."""

import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from .errors import ContextBusyError
from .messages import Message, Reply, ToolCall, ToolResult, Usage

CallState = Literal["waiting", "approved", "refused", "started"]
_ONE_THREAD_AT_A_TIME = threading.Lock()


@dataclass
class OpenTurn:
    """The latest reply, for as long as some call in it has no result."""

    reply: Reply
    results: dict[str, ToolResult] = field(default_factory=dict)

    @property
    def unanswered(self) -> list[ToolCall]:
        return [call for call in self.reply.calls if call.id not in self.results]

    @property
    def results_in_order(self) -> list[ToolResult]:
        """In the order of the calls, whichever finished first."""
        return [self.results[call.id] for call in self.reply.calls if call.id in self.results]


class ContextStore(Protocol):
    """What an `Agent` needs from the place where a conversation is kept."""

    @property
    def messages(self) -> list[Message]:
        """The conversation so far, as a list of your own. It may end in an open turn."""

    @property
    def usage(self) -> Usage:
        """Every token spent on it: on refused replies and by agents used as tools too."""

    @property
    def open_turn(self) -> OpenTurn | None:
        """The latest reply, if a call in it has no result yet."""

    @property
    def runs_started(self) -> int:
        """How often `start_run` has been called, by anyone."""

    def lock(self) -> None:
        """Keep other runs out. Raises `ContextBusyError` if one is at work."""

    def unlock(self) -> None:
        """Let other runs in again."""

    def start_run(self) -> None:
        """Count a run, so that an earlier one can tell that it has been replaced."""

    def add(self, *messages: Message) -> None:
        """Append messages. A reply's calls must be followed at once by their results, in order."""

    def begin_turn(self, reply: Reply) -> None:
        """Store a reply before any of its calls runs."""

    def add_result(self, result: ToolResult) -> None:
        """Store one result of the open turn. The last one closes it."""

    def add_usage(self, usage: Usage) -> None:
        """Count tokens that no stored reply accounts for."""

    def mark(self, call_ids: list[str], state: CallState) -> None:
        """Note how far these calls have come."""

    def state_of(self, call_id: str) -> CallState | None:
        """The latest state that the call was marked with."""

    def unique_id(self, wanted: str) -> str:
        """Reserve this call id, or another if it is empty or taken."""

    def for_call(self, call_id: str) -> ContextStore:
        """The conversation of an agent that this call uses as a tool."""


class MemoryContextStore:
    """A conversation held in memory. Pass the same one to several runs to continue it.

    Its methods are those of `ContextStore`.
    """

    def __init__(self, messages: Iterable[Message] = ()) -> None:
        self.usage = Usage()
        self.open_turn: OpenTurn | None = None
        self.runs_started = 0
        self._messages: list[Message] = []
        self._call_ids: set[str] = set()
        self._states: dict[str, CallState] = {}
        self._inner_conversations: dict[str, MemoryContextStore] = {}
        self._is_locked = False
        if messages:
            self.add(*messages)

    @property
    def messages(self) -> list[Message]:
        """The conversation so far, as a list of your own. Changing it changes nothing here."""
        if self.open_turn:
            return [*self._messages, *self.open_turn.results_in_order]
        return self._messages.copy()

    def lock(self) -> None:
        with _ONE_THREAD_AT_A_TIME:
            if self._is_locked:
                raise ContextBusyError
            self._is_locked = True

    def unlock(self) -> None:
        self._is_locked = False

    def start_run(self) -> None:
        self.runs_started += 1

    def add(self, *messages: Message) -> None:
        """Append messages. A reply's calls must be followed at once by their results, in order."""
        self._require_no_open_turn()
        _check_pairing(messages)
        for message in messages:
            self._append(message)

    def begin_turn(self, reply: Reply) -> None:
        self._require_no_open_turn()
        self._append(reply)
        self.open_turn = OpenTurn(reply)

    def add_result(self, result: ToolResult) -> None:
        turn = self.open_turn
        if turn is None or result.call_id in turn.results:
            raise ValueError(f"No call {result.call_id!r} is waiting for a result.")
        turn.results[result.call_id] = result
        if len(turn.results) == len(turn.reply.calls):
            self._messages += turn.results_in_order
            self.open_turn = None

    def add_usage(self, usage: Usage) -> None:
        self.usage += usage

    def mark(self, call_ids: list[str], state: CallState) -> None:
        for call_id in call_ids:
            self._states[call_id] = state

    def state_of(self, call_id: str) -> CallState | None:
        return self._states.get(call_id)

    def unique_id(self, wanted: str) -> str:
        number = len(self._call_ids)
        while not wanted or wanted in self._call_ids:
            number += 1
            wanted = f"call_{number}"
        self._call_ids.add(wanted)
        return wanted

    def for_call(self, call_id: str) -> MemoryContextStore:
        return self._inner_conversations.setdefault(call_id, MemoryContextStore())

    def _append(self, message: Message) -> None:
        self._messages.append(message)
        if isinstance(message, Reply):
            self._call_ids.update([call.id for call in message.calls])
            if message.usage:
                self.usage += message.usage

    def _require_no_open_turn(self) -> None:
        if self.open_turn:
            raise ValueError(f"The call {self.open_turn.unanswered[0].id!r} has no result yet.")


def _check_pairing(messages: Iterable[Message]) -> None:
    """A provider refuses a conversation in which a call is not followed by its result."""
    unanswered: deque[str] = deque()
    for message in messages:
        if isinstance(message, ToolResult):
            if not unanswered or unanswered.popleft() != message.call_id:
                raise ValueError(f"The result for {message.call_id!r} does not follow its call.")
        elif not isinstance(message, Message):
            raise TypeError(f"Expected a Prompt, Reply or ToolResult, not {message!r}.")
        elif unanswered:
            break
        elif isinstance(message, Reply):
            unanswered.extend(call.id for call in message.calls)
    if unanswered:
        raise ValueError(f"The call {unanswered[0]!r} has no result.")


def with_unique_ids(reply: Reply, context: ContextStore, given: dict[int, str]) -> Reply:
    """The reply, with a new id on each call whose own is empty or already taken.

    `given` holds the ids that calls got while they were streamed, by their position.
    """
    ids = [given.get(n) or context.unique_id(call.id) for n, call in enumerate(reply.calls)]
    if ids == [call.id for call in reply.calls]:
        return reply
    calls = [replace(call, id=new_id) for call, new_id in zip(reply.calls, ids, strict=True)]
    return replace(reply, calls=tuple(calls))
