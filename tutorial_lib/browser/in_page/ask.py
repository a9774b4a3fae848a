"""Ask in the page. It has a Python of its own, which runs no cell and is given no exercise."""

import json
from collections.abc import Callable
from typing import Any

from ...ask.by_meaning import MeaningIndex
from ...ask.search import CourseSearch
from ...core.errors import RunError
from .calls import Json, Page
from .embedder import PageEmbedder

PASSAGES_FILE = "passages.json"
VECTORS_FILE = "passage-vectors.bin"
BY_WORDS_INSTEAD = "The search by meaning did not load, so this search used words alone."

Load = Callable[[str], Any]
"""A JavaScript function that fetches one of the site's files. It promises an ArrayBuffer."""


class PageAsk:
    """Answers a `Question` of types/messages.d.ts with an `AskResult`."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._search: CourseSearch | None = None
        self._meaning: MeaningIndex | None = None

    async def answer(self, question: Json, load: Load) -> Json:
        if not self._search:
            self._search = CourseSearch(json.loads((await load(PASSAGES_FILE)).to_bytes()))
        search, result = self._search, {}
        search.meaning = None
        if question["byMeaning"]:
            try:
                search.meaning = await self._meaning_index(search, load)
            except Exception:  # Whatever went wrong, words still work.
                result["problem"] = BY_WORDS_INSTEAD
        if "model" in question:
            try:
                return result | await self._ask_the_tutor(search, question)
            except RunError as error:
                return {"passages": [], "problem": str(error)}
        result["searchedFor"] = search.corrected(question["text"])
        try:
            return result | {"passages": await search.ask(question["text"])}
        except RunError:  # The question could not be embedded.
            search.meaning = None
            result["problem"] = BY_WORDS_INSTEAD
            return result | {"passages": await search.ask(question["text"])}

    async def _meaning_index(self, search: CourseSearch, load: Load) -> MeaningIndex:
        embedder = PageEmbedder(self._page)
        await embedder.embed([""])  # Raises now if this browser cannot run the model.
        if not self._meaning:
            packed = (await load(VECTORS_FILE)).to_bytes()
            self._meaning = MeaningIndex(search.passages, packed, embedder)
        return self._meaning

    async def _ask_the_tutor(self, search: CourseSearch, question: Json) -> Json:
        # Imported late, so that a search does not wait for them.
        from ...ask.tutor import Tutor
        from .own_model import OwnModel

        tutor = Tutor(OwnModel(self._page, question["model"]), search)
        answer = await tutor.answer(question["text"], question.get("work", ""))
        return {"answer": answer["text"], "passages": answer["sources"]}
