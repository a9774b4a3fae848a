import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest

from course_setup.environment import NOT_NEEDED_TO_SERVE
from tests.cli.output import one_line
from tests.notebooks.proof import LESSONS
from tutorial_lib.browser.runtime import runtime_folder, runtimes_in
from tutorial_lib.lessons.paths import COURSE

OFFLINE = {"PATH": "", "TOOLCOURSE_CONDA_MIRROR": (COURSE / "no-such-mirror").as_uri()}
"""The machine has no Node, and cannot fetch one."""


@pytest.mark.parametrize("command", ["build", "lab"])
def test_a_folder_that_cannot_be_written_gets_one_line(toolcourse, tmp_path, command):
    (tmp_path / "file").touch()
    assert "Cannot use file" in one_line(toolcourse(command, "file/folder"))


def test_build_never_removes_or_overwrites_other_files(toolcourse, tmp_path, site):
    assert toolcourse("build", "out", "--no-model").returncode == 0
    (tmp_path / "out" / "CNAME").touch()
    assert toolcourse("build", "out", "--no-model").returncode == 0
    assert (tmp_path / "out" / "CNAME").exists()
    assert "holds other files" in one_line(toolcourse("build", "."))


def test_offline_the_site_still_reads_and_quizzes(toolcourse, tmp_path):
    done = toolcourse("build", "out", TOOLCOURSE_CACHE=str(tmp_path / "cache"), **OFFLINE)
    assert (done.returncode, "Cells will not run" in done.stderr) == (0, True), done.stderr
    assert "install Node.js" in done.stderr
    page = (tmp_path / "out/notebooks" / LESSONS[0].slug / "index.html").read_text("utf-8")
    assert "data-question" in page
    assert "could not fetch Python" in page
    assert 'data-do="run"' not in page


def test_an_offline_rebuild_keeps_the_cells_running(toolcourse, tmp_path, site):
    if not runtimes_in(site):
        pytest.skip("The first build needs the network.")
    assert toolcourse("build", "out", "--no-model").returncode == 0
    cache = tmp_path / "cache"
    done = toolcourse("build", "out", "--no-model", TOOLCOURSE_CACHE=str(cache), **OFFLINE)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "out/notebooks" / LESSONS[0].slug / "index.html").read_text("utf-8")
    assert 'data-do="run"' in page
    assert runtimes_in(tmp_path / "out")

    shutil.rmtree(cache / runtime_folder().name)
    assert (
        toolcourse(
            "build", "fresh", "--no-model", TOOLCOURSE_CACHE=str(cache), **OFFLINE
        ).returncode
        == 0
    )
    assert runtimes_in(tmp_path / "fresh")


def test_only_our_own_old_sites_are_removed_from_the_cache(toolcourse, tmp_path, site):
    cache = tmp_path / "cache"
    own_folders = [cache / "site-notes", cache / "site-2024010112"]
    old_sites = [cache / f"site-{number:010}" for number in range(4)]
    for folder in own_folders:
        folder.mkdir(parents=True)
        os.utime(folder, (0, 0))
    for age, folder in enumerate(old_sites):
        shutil.copytree(
            site / "assets", folder / "assets", ignore=shutil.ignore_patterns("runtime-*")
        )
        os.utime(folder, (1000 - age, 1000 - age))
    shutil.copytree(site, cache / site.name)  # This saves building it again.
    assert (
        toolcourse("build", "out", "--no-model", TOOLCOURSE_CACHE=str(cache), **OFFLINE).returncode
        == 0
    )
    assert all(folder.is_dir() for folder in own_folders)
    assert [folder.is_dir() for folder in old_sites] == [True, True, False, False]


def packages_of_a_first_serve(folder):
    """Links to the installed packages, but for those that run.py leaves for later."""
    late = [distribution(name) for name in [*NOT_NEEDED_TO_SERVE, "ipython"]]
    late_folders = {file.parts[0] for each in late for file in each.files}
    folder.mkdir()
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if package.name not in late_folders:
            (folder / package.name).symlink_to(package, package.is_dir())
    return folder


def test_a_wheel_builds_the_course_from_any_folder_with_only_the_first_packages(tmp_path, site):
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "-w", tmp_path, COURSE], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)  # The command runs here, so this copy is the one imported.
    (tmp_path / "tutorial_lib/lessons/bundled/docs/review.md").write_text(
        "# From the wheel", "utf-8"
    )
    environment = os.environ | {
        "PYTHONPATH": str(packages_of_a_first_serve(tmp_path / "first")),
        "JUPYTER_PATH": str(Path(sys.prefix, "share/jupyter")),  # nbconvert's templates
    }
    build = [sys.executable, "-S", "-m", "tutorial_lib.site", "build", "out", "--no-model"]
    subprocess.run(build, cwd=tmp_path, env=environment, check=True)
    assert "From the wheel" in (tmp_path / "out/review/index.html").read_text("utf-8")
    assert len(list(tmp_path.glob("out/notebooks/*/index.html"))) == len(LESSONS)
