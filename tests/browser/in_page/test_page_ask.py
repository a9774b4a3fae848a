"""Ask's Python, called as the page calls it."""

import json
from types import SimpleNamespace

from tutorial_lib.browser.in_page.ask import BY_WORDS_INSTEAD, PageAsk
from tutorial_lib.core.errors import RunError

PASSAGE = {
    "page": "Safety",
    "heading": "Guards",
    "url": "notebooks/01-safety/#guards",
    "paragraphs": ["A guard checks a call before it runs."],
    "pointers": [],
    "other_words": "",
}


class BrokenIndex:
    async def matches(self, question):
        raise RunError("The embedding model crashed.")


async def test_a_question_that_cannot_be_embedded_is_searched_for_by_its_words(monkeypatch):
    async def load(name):
        return SimpleNamespace(to_bytes=lambda: json.dumps([PASSAGE]))

    async def broken_index(*_):
        return BrokenIndex()

    monkeypatch.setattr(PageAsk, "_meaning_index", broken_index)
    result = await PageAsk(page=None).answer({"text": "guard", "byMeaning": True}, load)
    assert [found["heading"] for found in result["passages"]] == ["Guards"]
    assert result["problem"] == BY_WORDS_INSTEAD
