import json
import socket
import subprocess
import sys
import zipfile
from urllib.request import urlopen

import pytest

from tests.lessons.proof import LESSONS
from tests.models.provider_server import chat_reply
from tutorial_lib.course.search import CourseSearch
from tutorial_lib.site.lab import copy_lessons
from tutorial_lib.site.passages import read_passages
from tutorial_lib.site.places import COURSE

TOOLS = [
    {"name": "cart.add", "description": "Put an item in the basket."},
    {"name": "track", "description": "Track a parcel."},
]


def one_line(done):
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    return line


def test_serve_answers_on_loopback(site, tmp_path):
    command = [sys.executable, "-m", "tutorial_lib.site", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[4]
            assert url.startswith("http://127.0.0.1:")
            with urlopen(url) as home:
                assert home.read() == (site / "index.html").read_bytes()
        finally:
            server.terminate()


def test_a_busy_port_gets_one_line(toolcourse):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in one_line(toolcourse("serve", "--port", port))


@pytest.mark.parametrize("command", ["build", "lab"])
def test_a_folder_that_cannot_be_written_gets_one_line(toolcourse, tmp_path, command):
    (tmp_path / "file").touch()
    assert "Cannot use file" in one_line(toolcourse(command, "file/folder"))


def test_build_never_removes_or_overwrites_other_files(toolcourse, tmp_path, site):
    assert toolcourse("build", "out").returncode == 0
    (tmp_path / "out" / "CNAME").touch()
    assert toolcourse("build", "out").returncode == 0
    assert (tmp_path / "out" / "CNAME").exists()
    assert "holds other files" in one_line(toolcourse("build", "."))


def test_without_node_the_site_still_reads_and_quizzes(toolcourse, tmp_path):
    done = toolcourse("build", "out", PATH="", TOOLCOURSE_CACHE=str(tmp_path / "cache"))
    assert (done.returncode, "Install Node.js" in done.stderr) == (0, True), done.stderr
    page = (tmp_path / "out/notebooks" / LESSONS[0].slug / "index.html").read_text("utf-8")
    assert "data-question" in page
    assert 'data-do="run"' not in page


def test_lab_never_overwrites_an_edit(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    first, second, *_ = (tmp_path / "mine" / name for name in copy_lessons(tmp_path / "mine"))
    first.write_bytes(b"my work")
    second.unlink()
    assert copy_lessons(tmp_path / "mine") == [second.name]
    assert first.read_bytes() == b"my work"


def test_a_wheel_builds_the_course_from_any_folder(toolcourse, tmp_path, site):
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "-w", tmp_path, COURSE], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)  # The command runs here, so this copy is the one imported.
    (tmp_path / "tutorial_lib/site/bundled/docs/review.md").write_text("# From the wheel", "utf-8")
    assert toolcourse("build", "out").returncode == 0
    assert "From the wheel" in (tmp_path / "out/review/index.html").read_text("utf-8")
    assert len(list(tmp_path.glob("out/notebooks/*/index.html"))) == len(LESSONS)


def test_ask_says_that_it_is_a_search_and_links_three_passages(toolcourse):
    printed = toolcourse("ask", "how is any different from forcing a tool?").stdout
    assert "not a model" in printed
    assert printed.count("http://127.0.0.1:8000/") == 3
    assert "08-tool-choice/#" in printed


def test_with_a_model_ask_is_a_tutor_that_cites_what_it_read(toolcourse, provider):
    best = CourseSearch(read_passages(COURSE)).ask("idempotency key")[0]
    number = best["number"]
    provider.replies += [
        chat_reply(calls=[("a", "search_course", {"query": "idempotency key"})]),
        chat_reply(calls=[("b", "read_section", {"number": number})]),
        chat_reply(f"Use a key [{number}], not [9999].\x1b[2J"),
    ]
    model = f"openai-chat:m@{provider.url}/v1"
    printed = toolcourse("ask", "paid twice?", TOOLCOURSE_MODEL=model).stdout
    assert provider.bodies[2]["messages"][-1]["content"] == best["text"]
    assert (printed.count("http://"), best["url"] in printed, "\x1b" in printed) == (1, True, False)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "tools.json").write_text(json.dumps(TOOLS), "utf-8")
    rows = "request,tool\nAdd a kettle,cart.add\nTrack it,track\n<b>Where</b> is 日本,track\n"
    (tmp_path / "requests.csv").write_text(rows, "utf-8")
    return "eval", "tools.json", "requests.csv"


def test_eval_reports_in_text_json_and_html_and_can_fail_a_build(toolcourse, files, tmp_path):
    done = toolcourse(*files, "--html", "report.html", "--min-accuracy", "0.7")
    assert done.returncode == 1
    for expected in ("not a language model", "2 of 3 right", "illegal name"):
        assert expected in done.stdout
    assert "&lt;b&gt;Where" in (tmp_path / "report.html").read_text("utf-8")
    done = toolcourse(*files, "--json", "--min-accuracy", "0.6")
    assert (done.returncode, json.loads(done.stdout)["misses"][0]["expected"]) == (0, "track")
    assert "would overwrite" in one_line(toolcourse(*files, "--html", "requests.csv"))


def test_output_survives_a_console_that_is_not_utf8(toolcourse, files):
    assert toolcourse(*files, PYTHONIOENCODING="cp1252").returncode == 0


def test_an_interrupted_model_run_keeps_what_it_paid_for(toolcourse, files, provider, tmp_path):
    setting = {
        "TOOLCOURSE_MODEL": f"openai-chat:m@{provider.url}/v1",
        "TOOLCOURSE_API_KEY": "sk-secret",
        "TOOLCOURSE_CACHE": str(tmp_path / "cache"),
    }
    track = chat_reply(calls=[("a", "track", {})])
    provider.replies += [chat_reply(calls=[("a", "cart_add", {})]), (429, {"error": "Slow down"})]
    assert "rate-limiting" in toolcourse(*files, **setting).stderr
    (kept,) = (tmp_path / "cache").iterdir()
    assert b"sk-secret" not in kept.read_bytes()
    provider.replies += [track, track]
    result = json.loads(toolcourse(*files, "--json", **setting).stdout)
    assert (result["right"], result["model"], len(provider.bodies)) == (3, "m", 4)
    assert not kept.exists()
