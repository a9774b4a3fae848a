import json
import threading
import time
from http.client import HTTPConnection

import pytest

from course_setup import commands
from tests.browser.chromium import serving
from tutorial_lib.models.local.weights import model_folder
from tutorial_lib.site import served_model
from tutorial_lib.site.served_model import ServedModel
from tutorial_lib.site.serving import SiteHandler


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server with an empty cache, whose preparing lasts until the test ends."""
    test_has_ended = threading.Event()
    monkeypatch.setenv("TOOLCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(served_model, "prepared_page_model", test_has_ended.wait)
    with serving(tmp_path, SiteHandler) as running:
        running.model = ServedModel()
        yield running
    test_has_ended.set()


def send(server, method, name, headers=None):
    connection = HTTPConnection("127.0.0.1", server.server_port)
    connection.request(method, f"/assets/model/{name}", headers=headers or {})
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response, body


def manifest_of(server):
    return json.loads(send(server, "GET", "manifest.json")[1])


def test_nothing_is_prepared_until_one_of_the_sites_pages_asks(server):
    assert send(server, "GET", "prepare")[0].status == 404
    assert manifest_of(server)["state"] == "unprepared"
    _, body = send(server, "POST", "prepare", {"Origin": server.url.rstrip("/")})
    assert json.loads(body)["state"] == "preparing"


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://other.example", "Host": "other.example"},
        {"Origin": "http://localhost.other.example", "Host": "localhost.other.example"},
    ],
)
def test_another_sites_page_cannot_start_the_download(server, headers):
    assert send(server, "POST", "prepare", headers)[0].status == 403
    assert manifest_of(server)["state"] == "unprepared"


def test_progress_counts_the_publishers_finished_and_unfinished_files(server):
    model_folder().mkdir()
    (model_folder() / "config.json").write_bytes(bytes(10))
    (model_folder() / "model.safetensors.part").write_bytes(bytes(500))
    assert manifest_of(server)["fetchedBytes"] == 510


def test_the_server_sends_the_headers_that_threads_need(server):
    response, _ = send(server, "GET", "manifest.json")
    assert response.headers["Cross-Origin-Opener-Policy"] == "same-origin"
    assert response.headers["Cross-Origin-Embedder-Policy"] == "require-corp"


def test_preparing_waits_for_a_first_install_and_says_if_a_package_never_came(
    tmp_path, monkeypatch
):
    def prepare():
        raise ModuleNotFoundError(name="numpy")

    def state_after(seconds):
        deadline = time.monotonic() + seconds
        while '"preparing"' in model.manifest() and time.monotonic() < deadline:
            time.sleep(0.01)
        return json.loads(model.manifest())

    marker = tmp_path / "still-installing"
    marker.touch()
    monkeypatch.setenv(commands.STILL_INSTALLING, str(marker))
    monkeypatch.setattr(served_model, "is_intact", lambda _: False)
    monkeypatch.setattr(served_model, "prepared_page_model", prepare)
    model = ServedModel()
    model.start_preparing()
    assert state_after(0.1)["state"] == "preparing"
    marker.unlink()
    assert state_after(60)["message"].startswith("numpy is not installed. Stop the course")
