"""Get a reply from whoever was chosen to answer, and keep track of where it came from."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ....core.message_data import message_to_data, reply_from_data
from ....core.messages import Reply, Request
from ....models.local.about import NAME
from ....models.local.current import current_engine
from ....models.local.errors import ModelNotDownloadedError
from ....models.local.transport import local_model
from ....models.providers.errors import ProviderError
from ....models.recording import ReplayTransport, fingerprint
from ....models.setting import WordMatcher
from ....samples import help_desk
from ..calls import Json, Page

Replies = dict[str, str]
"""Each reply as JSON text, by its request's fingerprint. A refusal is `{"refused": why}`."""

SOURCES = {"recorded": "from a recording", "live": "live", "reused": "kept from an earlier run"}


def model_name(answerer: Json) -> str | None:
    """The name of the model that an `Answerer` of workbench/types.d.ts names, if it is a model."""
    if answerer["kind"] == "words":
        return None
    return NAME if answerer["kind"] == "course" else str(answerer["own"]["model"])


async def ask(answerer: Json, page: Page, request: Request) -> tuple[Reply, str]:
    """The answerer's reply, and which of `SOURCES` it came from."""
    if answerer["kind"] == "words":
        return await WordMatcher().complete(request), "live"
    if answerer["kind"] == "own":
        from ..own_model import OwnModel  # Late, because the wire formats take a while to load.

        return await OwnModel(page, answerer["own"]).complete(request), "live"
    if recorded := _sample_recording().reply_to(request):
        return recorded, "recorded"
    if not await current_engine().is_downloaded():
        raise ModelNotDownloadedError(f"This needs live replies from {NAME}.")
    return await local_model().complete(request), "live"


class ReusingModel:
    """Asks only for the replies that are not among `earlier`, and keeps every answer.

    Attributes:
        sources: How many replies came from each of `SOURCES`.
    """

    def __init__(
        self, answerer: Json, page: Page, earlier: Replies, on_live_reply: Callable[[Replies], None]
    ) -> None:
        self._answerer = answerer
        self._page = page
        self._earlier = earlier
        self._on_live_reply = on_live_reply
        self.replies: Replies = {}
        self.sources: Counter[str] = Counter()

    async def complete(self, request: Request) -> Reply:
        key = fingerprint(request)
        if earlier := _reply_in(self._earlier, key):
            self.replies[key] = self._earlier[key]
            self.sources["reused"] += 1
            return earlier
        try:
            reply, source = await ask(self._answerer, self._page, request)
        except ProviderError as error:
            self.replies[key] = json.dumps({"refused": str(error)})
            raise
        # Scoring needs neither of these, and a model's reasoning could fill the storage.
        bare_reply = replace(reply, native=None, usage=None)
        self.replies[key] = json.dumps(message_to_data(bare_reply), default=dict)
        self.sources[source] += 1
        if source == "live":
            self._on_live_reply({key: self.replies[key]})
        return reply


class FinishedRunModel:
    """Answers as a finished run was answered."""

    def __init__(self, replies: Replies) -> None:
        self._replies = replies

    async def complete(self, request: Request) -> Reply:
        key = fingerprint(request)
        if reply := _reply_in(self._replies, key):
            return reply
        if key not in self._replies:
            raise ProviderError("Its reply was not kept.", about_this_request=True)
        raise ProviderError(json.loads(self._replies[key])["refused"], about_this_request=True)


def _reply_in(replies: Replies, key: str) -> Reply | None:
    """The reply to a request, or `None` if it was refused or was never asked."""
    data = json.loads(replies.get(key, "{}"))
    return reply_from_data(data) if "calls" in data else None


@cache
def _sample_recording() -> ReplayTransport:
    return ReplayTransport(help_desk.RECORDING)
