import asyncio
import threading

import pytest
import typer

from tutorial_lib.ask import passage_cache, vectors
from tutorial_lib.cli import download
from tutorial_lib.models.local.weights import HubUnreachableError


@pytest.fixture(autouse=True)
def no_real_work(monkeypatch):
    monkeypatch.setattr(download, "download_embedder", lambda: None)
    monkeypatch.setattr(passage_cache, "cached_passages", lambda course: [])


def test_the_course_is_embedded_while_the_model_downloads(monkeypatch):
    both_under_way = threading.Barrier(2, timeout=30)

    async def embed(passages):
        await asyncio.to_thread(both_under_way.wait)

    monkeypatch.setattr(vectors, "passage_vectors", embed)
    monkeypatch.setattr(download, "download_model", both_under_way.wait)
    download.download()
    assert not both_under_way.broken


def test_a_failed_download_exits_with_3_and_does_not_wait_for_the_embedding(monkeypatch, capsys):
    finished = []

    async def embed(passages):
        await asyncio.sleep(30)
        finished.append(True)

    def refuse():
        raise HubUnreachableError("The hub refused.")

    monkeypatch.setattr(vectors, "passage_vectors", embed)
    monkeypatch.setattr(download, "download_model", refuse)
    with pytest.raises(typer.Exit) as exited:
        download.download()
    assert (exited.value.exit_code, finished) == (3, [])
    assert "The hub refused." in capsys.readouterr().err
