"""The model that a lesson's cells talk to: recorded until the learner edits, and then live."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from contextvars import ContextVar
from functools import cache, cached_property
from pathlib import Path

from ..core.messages import CompletionTransport, Delta, Reply, Request
from ..core.streaming import stream_reply
from ..models.local.about import DOWNLOAD_MEGABYTES, NAME
from ..models.local.current import current_engine
from ..models.local.errors import ModelNotDownloadedError
from ..models.local.transport import local_model
from ..models.recording import KeptReply, ReplayTransport, fingerprint, keeping_stream
from ..models.setting import NamedModel, configured_model
from .display import IN_THE_PAGE, View, current_cell, element, show

RECORDINGS = Path(__file__).parents[1] / "samples" / "recordings" / "lessons"
LIVE = f"Answered by {NAME}, live."

substitute_model: ContextVar[CompletionTransport | None] = ContextVar("substitute", default=None)
"""If set, it answers in place of everything else: to record a lesson, or to prove one."""

_live_replies: dict[tuple[str, str], KeptReply] = {}
_announced: set[str] = set()
_announced_in: object = None


class LessonModel:
    """Answers from the first of these that applies, and shows which one it was.

    1. The learner's own model, if they have set one.
    2. The course's recordings, if the request is exactly one that a lesson makes.
    3. The course's model, live.
    """

    async def complete(self, request: Request) -> Reply:
        model = await self._model_for(request)
        return await model.complete(request)

    async def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        model = await self._model_for(request)
        async with aclosing(stream_reply(model, request)) as stream:
            async for item in stream:
                yield item

    async def _model_for(self, request: Request) -> CompletionTransport:
        if substitute := substitute_model.get():
            return substitute
        if own_model := configured_model():
            announce(f"Answered by {own_model.model}, which you have set.")
            return _AskedOnce(own_model)
        if recording := recording_of(request):
            announce(f"Answered by {NAME}, from a recording.")
            return recording
        if not await current_engine().is_downloaded():
            raise _offer_the_download()
        announce(LIVE)
        return _AskedOnce(local_model())


def course_model() -> LessonModel:
    """The transport for a lesson's cells. A program of your own wants `local_model()`."""
    return LessonModel()


def recorded_reply(request: Request) -> Reply | None:
    """What the course's model replied to this very request, if any lesson has recorded it."""
    recording = recording_of(request)
    return recording.reply_to(request) if recording else None


def recording_of(request: Request) -> ReplayTransport | None:
    """The first lesson's recording that holds this request."""
    key = fingerprint(request).encode()
    candidates = (each.transport for each in recordings() if key in each.contents)
    return next((each for each in candidates if each.reply_to(request)), None)


class _Recording:
    """A lesson's recording. Searching its bytes is quicker than reading its replies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.contents = path.read_bytes()

    @cached_property
    def transport(self) -> ReplayTransport:
        return ReplayTransport(self._path)


@cache
def recordings() -> list[_Recording]:
    return [_Recording(path) for path in sorted(RECORDINGS.glob("*.jsonl"))]


class _AskedOnce:
    """The page reruns earlier cells to set up a later one. Nobody should wait or pay twice."""

    def __init__(self, model: NamedModel) -> None:
        self._model = model

    async def complete(self, request: Request) -> Reply:
        if self._key(request) not in _live_replies:
            self._keep(request, KeptReply(await self._model.complete(request)))
        return _live_replies[self._key(request)].reply

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        if kept := _live_replies.get(self._key(request)):
            return kept.stream()
        return keeping_stream(self._model, request, self._keep)

    def _keep(self, request: Request, kept: KeptReply) -> None:
        _live_replies[self._key(request)] = kept

    def _key(self, request: Request) -> tuple[str, str]:
        return self._model.identity, fingerprint(request)


def announce(source: str) -> None:
    """Say who answers, once in each cell."""
    global _announced_in
    if _announced_in != current_cell():
        _announced_in = current_cell()
        _announced.clear()
    if source not in _announced:
        _announced.add(source)
        show(View("source", source, element("p", source)))


def _offer_the_download() -> ModelNotDownloadedError:
    needs = f"This request is not in the lesson's recording, so it needs a live reply from {NAME}."
    if IN_THE_PAGE:
        return ModelNotDownloadedError(needs)
    return ModelNotDownloadedError(
        f"{needs} That is a download of {DOWNLOAD_MEGABYTES} MB, once. To fetch it, run this in a "
        "cell, and then run your cell again:\n\n"
        "    from tutorial_lib.models import download_model; download_model()"
    )
