import asyncio
import gzip
import json

import pytest

from tutorial_lib.ask import vectors
from tutorial_lib.ask.by_meaning import texts_to_embed
from tutorial_lib.models.embedding.about import DIMENSIONS
from tutorial_lib.site.ask_vectors import vectors_for_site


class NotingEmbedder:
    def __init__(self):
        self.texts = []

    async def embed(self, texts):
        self.texts += texts
        return [[len(text)] + [1] * (DIMENSIONS - 1) for text in texts]


@pytest.fixture
def embedder(monkeypatch, tmp_path):
    noting = NotingEmbedder()
    monkeypatch.setenv("TOOLCOURSE_CACHE", str(tmp_path))
    monkeypatch.setattr(vectors, "local_embedder", lambda: noting)
    return noting


def course(*paragraphs):
    return [
        {"page": "Page", "heading": "Heading", "url": "", "paragraphs": [text], "pointers": []}
        for text in paragraphs
    ]


async def test_only_changed_text_is_embedded_again(embedder):
    first = await vectors.passage_vectors(course("Kept.", "Old."))
    embedder.texts.clear()
    assert await vectors.passage_vectors(course("Kept.", "Old.")) == first
    assert embedder.texts == []
    await vectors.passage_vectors(course("Kept.", "Rewritten."))
    assert embedder.texts == ["Page: Heading. Rewritten.", "Rewritten."]


async def test_an_interrupted_embedding_keeps_what_it_has_done(embedder, monkeypatch):
    passages = course(*(f"Text {number}." for number in range(100)))
    embed = embedder.embed

    async def embed_one_batch(texts):
        if embedder.texts:
            raise asyncio.CancelledError
        return await embed(texts)

    with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
        patch.setattr(embedder, "embed", embed_one_batch)
        await vectors.passage_vectors(passages)
    await vectors.passage_vectors(passages)
    assert embedder.texts == texts_to_embed(passages)


async def test_a_damaged_cache_is_made_again(embedder, tmp_path):
    first = await vectors.passage_vectors(course("Text."))
    (tmp_path / "ask-vectors.json").write_text('{"format": ', "utf-8")
    assert await vectors.passage_vectors(course("Text.")) == first


def test_a_site_gets_the_vectors_of_its_own_passages(embedder, tmp_path):
    assets = tmp_path / "site" / "assets" / "course-0000000000"
    assets.mkdir(parents=True)
    for passages, count in [(course("One."), 3), (course("One.", "Two."), 5)]:
        (assets / "passages.json").write_text(json.dumps(passages), "utf-8")
        added = vectors_for_site(tmp_path / "site")
        file = added["assets/course-0000000000/passage-vectors.bin"]
        assert len(gzip.decompress(file.read_bytes())) == count * DIMENSIONS
