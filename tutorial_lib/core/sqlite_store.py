"""A conversation that outlives its process: a log of every change, in SQLite."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from .context import CallState, MemoryContextStore, OpenTurn
from .errors import ContextBusyError, StoreError
from .message_data import (
    message_from_data,
    message_to_data,
    reply_from_data,
    result_from_data,
    usage_to_data,
)
from .messages import Message, Reply, ToolResult, Usage

VERSION = 1
SECONDS_TO_WAIT_FOR_A_WRITER = 5
TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS toolcourse_format (version INTEGER PRIMARY KEY);
INSERT OR IGNORE INTO toolcourse_format VALUES ({VERSION});
CREATE TABLE IF NOT EXISTS toolcourse_changes (
    conversation TEXT, position INTEGER, kind TEXT, data TEXT,
    PRIMARY KEY (conversation, position)
);
COMMIT;
"""


class SQLiteContextStore:
    """One conversation in a SQLite file, which any number of conversations and processes share.

    Each change is on disk before the run goes on. Its methods are those of `ContextStore`.

    Args:
        path: The database. It is created if need be, with a folder of locks beside it.
        conversation: The conversation's name, such as a user's id.
    """

    def __init__(self, path: str | Path, conversation: str = "default") -> None:
        if str(path) in ("", ":memory:"):
            raise StoreError("Name a file. For a conversation in memory, use MemoryContextStore.")
        if not isinstance(conversation, str):
            raise TypeError(f"A conversation's name must be text, not {conversation!r}.")
        self.path = Path(path).resolve()
        self.conversation = conversation
        self._key = json.dumps(conversation)
        # The changes that have been read so far, played into an ordinary store.
        self._memory = MemoryContextStore()
        self._changes_read = 0
        self._run_lock: Any = None
        self._one_thread = threading.RLock()
        self._prepare_database()

    @property
    def messages(self) -> list[Message]:
        return self._up_to_date().messages

    @property
    def usage(self) -> Usage:
        return self._up_to_date().usage

    @property
    def open_turn(self) -> OpenTurn | None:
        return self._up_to_date().open_turn

    @property
    def runs_started(self) -> int:
        return self._up_to_date().runs_started

    def state_of(self, call_id: str) -> CallState | None:
        return self._up_to_date().state_of(call_id)

    def unique_id(self, wanted: str) -> str:
        return self._up_to_date().unique_id(wanted)

    def start_run(self) -> None:
        self._write("run", None)

    def add(self, *messages: Message) -> None:
        MemoryContextStore(messages)  # Refuses what is not a message, before it is converted.
        self._write("messages", [message_to_data(message) for message in messages])

    def begin_turn(self, reply: Reply) -> None:
        self._write("turn", message_to_data(reply))

    def add_result(self, result: ToolResult) -> None:
        self._write("result", message_to_data(result))

    def add_usage(self, usage: Usage) -> None:
        self._write("usage", usage_to_data(usage))

    def mark(self, call_ids: list[str], state: CallState) -> None:
        self._write("mark", [call_ids, state])

    def for_call(self, call_id: str) -> SQLiteContextStore:
        inner = SQLiteContextStore(self.path, self.conversation)
        # No name of a user's can give this key, since a name is quoted as a whole.
        inner._key = self._key + json.dumps(call_id)
        return inner

    def lock(self) -> None:
        """Lock an empty database of this conversation's own. A process that dies lets go of it."""
        folder = self.path.with_name(f"{self.path.name}-locks")
        file = folder / hashlib.sha256(self._key.encode()).hexdigest()[:32]
        with self._explaining_errors() as sqlite3:
            folder.mkdir(exist_ok=True)
            held = sqlite3.connect(file, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                held.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE;")
            except sqlite3.OperationalError as error:
                held.close()
                if error.sqlite_errorname == "SQLITE_BUSY":
                    raise ContextBusyError from None
                raise
        self._run_lock = held

    def unlock(self) -> None:
        held, self._run_lock = self._run_lock, None
        held.close()

    def _prepare_database(self) -> None:
        with self._connection() as database:
            has_tables = "SELECT 1 FROM sqlite_master WHERE name = 'toolcourse_format'"
            if not database.execute(has_tables).fetchone():
                database.executescript(TABLES)
            (version,) = database.execute("SELECT max(version) FROM toolcourse_format").fetchone()
        if version != VERSION:
            raise StoreError(f"{self.path} is in a newer format ({version}). Upgrade toolcourse.")

    def _up_to_date(self) -> MemoryContextStore:
        with self._connection() as database:
            self._read_new_changes(database)
        return self._memory

    def _write(self, kind: str, data: Any) -> None:
        text = json.dumps(data, default=_as_json)
        with self._connection() as database:
            database.execute("BEGIN IMMEDIATE")
            self._read_new_changes(database)
            _apply(self._memory, kind, json.loads(text))  # Raises if the change does not fit.
            try:
                row = (self._key, self._changes_read, kind, text)
                database.execute("INSERT INTO toolcourse_changes VALUES (?, ?, ?, ?)", row)
                database.execute("COMMIT")
            except BaseException:
                # What is in memory is now ahead of the file, so read it all again.
                self._memory, self._changes_read = MemoryContextStore(), 0
                raise
            self._changes_read += 1

    def _read_new_changes(self, database: Any) -> None:
        query = (
            "SELECT position, kind, data FROM toolcourse_changes "
            "WHERE conversation = ? AND position >= ? ORDER BY position"
        )
        for position, kind, text in database.execute(query, (self._key, self._changes_read)):
            try:
                if position != self._changes_read:
                    raise LookupError("it is missing")
                _apply(self._memory, kind, json.loads(text))
            except (ValueError, LookupError, TypeError) as error:
                place = f"change {self._changes_read} of conversation {self.conversation!r}"
                raise StoreError(f"{self.path} is damaged, at {place}: {error}") from None
            self._changes_read += 1

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        """A connection for one step. None stays open, so a store needs no closing."""
        with self._one_thread, self._explaining_errors() as sqlite3:
            database = sqlite3.connect(
                self.path, timeout=SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None
            )
            with closing(database):
                yield database

    @contextmanager
    def _explaining_errors(self) -> Iterator[Any]:
        import sqlite3  # Late, so that the page loads it only for a lesson that needs it.

        try:
            yield sqlite3
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"{self.path} {_cause_of(error)}") from error


def _apply(memory: MemoryContextStore, kind: str, data: Any) -> None:
    """Play one stored change."""
    match kind:
        case "run":
            memory.start_run()
        case "messages":
            memory.add(*map(message_from_data, data))
        case "turn":
            memory.begin_turn(reply_from_data(data))
        case "result":
            memory.add_result(result_from_data(data))
        case "usage":
            memory.add_usage(Usage(*data))
        case "mark":
            memory.mark(*data)
        case _:
            raise ValueError(f"{kind!r} is not a kind of change")


def _as_json(value: Any) -> Any:
    return to_jsonable_python(value, fallback=dict)


def _cause_of(error: Exception) -> str:
    match getattr(error, "sqlite_errorname", ""):
        case "SQLITE_BUSY":
            return f"has been locked by another program for {SECONDS_TO_WAIT_FOR_A_WRITER} s."
        case "SQLITE_NOTADB" | "SQLITE_CORRUPT":
            return "is damaged, or is not a SQLite database. It has been left as it is."
        case "SQLITE_CANTOPEN":
            return "cannot be opened. Check that its folder exists, and that you may write there."
    return f"cannot be used: {error}"
