import shutil

import pytest

from tutorial_lib.lessons.paths import source_files
from tutorial_lib.models.local.errors import LocalModelError
from tutorial_lib.site import publishing, served_model
from tutorial_lib.site.building import BuildError
from tutorial_lib.site.notices import NOTICES_FILE, with_model_notices

RUNTIME = {"assets/runtime-aaaaaaaaaa/pyodide.asm.wasm": "python"}
OLD = {
    "index.html": "old",
    "gone/index.html": "old",
    "assets/course-0000000000/library.json": "old",
}
NEW = {
    "index.html": "new",
    "added/index.html": "new",
    "assets/course-1111111111/library.json": "new",
}
OWN = {
    "CNAME": "mine",
    "assets/course-photos/me.jpg": "mine",
    "assets/course-2024010112/notes.js": "mine",
    "assets/runtime-notes/notes.json": "mine",
    "assets/course-0000000000/notes.txt": "mine",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def contents(folder):
    files = source_files(folder)
    files.pop(publishing.MANIFEST, None)
    return {name: path.read_text("utf-8") for name, path in files.items()}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def publish(tmp_path, out, monkeypatch):
    """Publishes a small site, made of the given files, in place of the course."""
    monkeypatch.setenv("TOOLCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(publishing, "built_site", lambda: tmp_path / "built")

    def run(files, with_model=False):
        shutil.rmtree(tmp_path / "built", ignore_errors=True)
        write(tmp_path / "built", files)
        publishing.write_site(out, with_model=with_model)

    return run


def test_a_rebuild_removes_what_it_wrote_before_and_nothing_else(publish, out):
    publish(OLD)
    write(out, OWN)
    publish(NEW)
    assert contents(out) == NEW | OWN
    assert not (out / "gone").exists()


def test_an_outdated_page_that_the_user_changed_stays(publish, out):
    publish(OLD)
    write(out, {"gone/index.html": "mine"})
    publish(NEW)
    assert contents(out) == NEW | {"gone/index.html": "mine"}


def test_a_folder_with_an_empty_marker_loses_only_its_old_scripts(publish, out):
    write(out, OLD | OWN | {publishing.MANIFEST: ""})
    publish(NEW)
    assert contents(out) == NEW | OWN | {"gone/index.html": "old"}


@pytest.mark.parametrize("name", ["added/index.html", "added", "added/index.html/notes.txt"])
def test_a_users_file_in_a_new_pages_place_stops_the_build(publish, out, name):
    publish(OLD)
    write(out, {name: "mine"})
    with pytest.raises(BuildError, match="not from an earlier build"):
        publish(NEW)
    assert contents(out) == OLD | {name: "mine"}


def test_a_full_disk_leaves_the_old_site_whole(publish, out, monkeypatch):
    publish(OLD)

    def copy_until_full(source, destination, copy=shutil.copyfile):
        if "added" in str(source):
            raise OSError("No space left on device")
        copy(source, destination)

    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    with pytest.raises(OSError, match="No space"):
        publish(NEW)
    assert contents(out) == OLD


def test_a_failed_first_build_does_not_claim_the_folder(publish, out, monkeypatch):
    def fail():
        raise BuildError("Broken.")

    monkeypatch.setattr(publishing, "built_site", fail)
    with pytest.raises(BuildError, match="Broken"):
        publish(NEW)
    assert list(out.iterdir()) == []


def test_a_site_whose_cells_run_is_never_replaced_by_one_whose_cells_do_not(publish, out):
    publish(OLD | RUNTIME)
    with pytest.raises(BuildError, match="Python could not be fetched"):
        publish(NEW)
    assert contents(out) == OLD | RUNTIME


def test_the_model_is_added_and_can_be_left_out_again(publish, out, tmp_path, monkeypatch):
    write(tmp_path / "model", {"manifest.json": "ready", "part.bin": "weights"})
    write(tmp_path / "embedder", {"part.bin": "vectors"})
    monkeypatch.setattr(served_model, "prepared_page_model", lambda: tmp_path / "model")
    monkeypatch.setattr(served_model, "prepared_page_embedder", lambda: tmp_path / "embedder")
    site = NEW | RUNTIME | {"assets/model/manifest.json": "not included", NOTICES_FILE: "Theme"}
    publish(site, with_model=True)
    model = {"assets/model/manifest.json": "ready", "assets/model/part.bin": "weights"}
    notices = {NOTICES_FILE: with_model_notices("Theme")}
    assert contents(out) == site | model | {"assets/embedder/part.bin": "vectors"} | notices
    publish(site, with_model=False)
    assert contents(out) == site


def test_a_model_that_cannot_be_fetched_leaves_the_old_site_whole(publish, out, monkeypatch):
    def fail():
        raise LocalModelError("No network.")

    monkeypatch.setattr(served_model, "prepared_page_model", fail)
    publish(OLD | RUNTIME)
    with pytest.raises(BuildError, match=r"No network.*--no-model"):
        publish(NEW | RUNTIME, with_model=True)
    assert contents(out) == OLD | RUNTIME
