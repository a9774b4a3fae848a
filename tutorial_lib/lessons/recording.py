"""Record what the course's model replies to a lesson, so that its cells open at once."""

import tempfile
from collections.abc import AsyncGenerator
from pathlib import Path

from ..core.messages import Delta, Reply, Request
from ..course import token_counts
from ..course.lesson_embedder import SUFFIX, recorded_vectors, vectors_being_recorded
from ..course.lesson_model import RECORDINGS, recording_of, recordings, substitute_model
from ..models import RecordingTransport, local_model
from ..models.embedding.recording import write_vectors
from ..models.local.about import NAME, REVISION
from .cells import Cell
from .errors import LessonError
from .lesson import Lesson
from .session import Session


class _RecordedOrLive:
    """A request that any lesson has recorded keeps its reply, so only new ones need the model."""

    async def complete(self, request: Request) -> Reply:
        return await (recording_of(request) or local_model()).complete(request)

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        return (recording_of(request) or local_model()).stream(request)


class _StreamingRecorder(RecordingTransport):
    """For a lesson that shows pieces. Each reply is recorded once, so it must be with them."""

    async def complete(self, request: Request) -> Reply:
        items = [item async for item in self.stream(request)]
        return next(item for item in items if isinstance(item, Reply))


def uses_the_model(lesson: Lesson) -> bool:
    """Whether a cell uses the course's model, its embedding model or its tokenizer."""
    code = "".join(cell.source for cell in lesson.cells if cell.role != "prose")
    return any(name in code for name in ("course_model", "course_embedder", "count_tokens"))


async def record_lesson(lesson: Lesson, lesson_id: str) -> None:
    """Write the replies, embeddings and token counts that the lesson needs, and drop all others."""
    vectors: dict[str, bytes] = {}
    counts: dict[str, int] = {}
    token = vectors_being_recorded.set(vectors)
    counts_token = token_counts.counts_being_recorded.set(counts)
    try:
        await _record_replies(lesson, lesson_id)
    finally:
        vectors_being_recorded.reset(token)
        token_counts.counts_being_recorded.reset(counts_token)
    counts_file = RECORDINGS / f"{lesson_id}{token_counts.SUFFIX}"
    if counts:
        token_counts.write_counts(counts_file, counts)
    else:
        counts_file.unlink(missing_ok=True)
    target = RECORDINGS / f"{lesson_id}{SUFFIX}"
    if vectors:
        write_vectors(target, vectors)
    else:
        target.unlink(missing_ok=True)
    recorded_vectors.cache_clear()


async def _record_replies(lesson: Lesson, lesson_id: str) -> None:
    """Run the lesson as it stands, with each break, and when solved."""
    target = RECORDINGS / f"{lesson_id}.jsonl"
    RECORDINGS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        # Written afresh, so that a request which the lesson no longer makes is dropped.
        fresh = Path(folder, target.name)
        shows_pieces = any("deltas=True" in cell.source for cell in lesson.cells)
        recorder_class = _StreamingRecorder if shows_pieces else RecordingTransport
        recorder = recorder_class(_RecordedOrLive(), fresh, {"model": NAME, "revision": REVISION})
        token = substitute_model.set(recorder)
        try:
            await _run_every_variant(lesson)
        except LessonError:
            _add_new_lines(fresh, target)  # The author will try again, and need not wait again.
            raise
        else:
            target.write_bytes(fresh.read_bytes())
        finally:
            substitute_model.reset(token)
            recordings.cache_clear()


async def _run_every_variant(lesson: Lesson) -> None:
    code_cells = [cell for cell in lesson.cells if cell.role != "prose"]
    session = Session()
    for cell in code_cells:
        if error := await _run(session, cell.source):
            raise LessonError(f"{cell.place} raised {error}")

    # The page reruns the cells above a check after a break, and those must not need the model.
    set_up = [cell for cell in code_cells if cell.sets_up]
    for check in lesson.having("check"):
        if check.break_it:
            above = [cell for cell in set_up if cell.number < check.number]
            broken = lesson.broken_by(check)
            await _run_with(above, {broken.id: broken.source.replace(*check.break_it)})
    solved = {cell.id: _solved(cell, session) for cell in lesson.having("exercise")}
    await _run_with(set_up, solved)


def _solved(starter: Cell, session: Session) -> str:
    return str(session.namespace[starter.name].solution)


async def _run_with(cells: list[Cell], edits: dict[str, str]) -> None:
    session = Session()
    for cell in cells:
        await _run(session, edits.get(cell.id, cell.source))


async def _run(session: Session, source: str) -> str:
    """Run a cell, and return the last line of its error if it has one."""
    outputs: list[dict[str, str]] = []
    await session.run(source, "cell", outputs.append)
    errors = [output["error"].strip() for output in outputs if "error" in output]
    return errors[0].rpartition("\n")[2] if errors else ""


def _add_new_lines(fresh: Path, target: Path) -> None:
    lines = target.read_bytes().splitlines(keepends=True) if target.exists() else []
    lines += [line for line in fresh.read_bytes().splitlines(keepends=True) if line not in lines]
    target.write_bytes(b"".join(lines))
