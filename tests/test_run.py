"""run.py's set-up, in a small project of its own, with a stand-in for the installers."""

import shlex
import shutil
import subprocess
import sysconfig
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from course_setup import commands, environment, installers
from course_setup.environment import NOT_NEEDED_TO_SERVE, Environment, Packages
from course_setup.installers import SetupError
from course_setup.locking import locked
from course_setup.pip_settings import read_settings, uv_environment, uv_options
from tutorial_lib.lessons.paths import COURSE
from tutorial_lib.site.late_packages import STILL_INSTALLING

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
ADDRESS, READY = "The course is at http://127.0.0.1:1/", commands.SITE_IS_COMPLETE.decode()
STAND_IN_SERVER = f"""import os, time
print({ADDRESS!r}, {READY!r}, sep="\\n", flush=True)
if {STILL_INSTALLING!r} in os.environ:
    while os.path.exists(os.environ[{STILL_INSTALLING!r}]):
        time.sleep(0.01)
    print("Models can be prepared.")
"""


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "my course"
    folder.mkdir()
    (folder / "pyproject.toml").write_text("[project]\n", "utf-8")
    (folder / ".python-version").write_text(f"{sysconfig.get_python_version()}\n", "utf-8")
    return folder


@pytest.fixture
def installs(monkeypatch):
    """The installs that were asked for. None is carried out."""
    asked = []

    def install(python, project, leave_out, reinstall):
        print("Installed.", flush=True)
        asked.append(SimpleNamespace(project=project, leave_out=leave_out, reinstall=reinstall))

    monkeypatch.setattr(environment, "install", install)
    return asked


@pytest.fixture
def run(installs, monkeypatch, tmp_path):
    """Runs a command, with a toolcourse that prints two lines. Returns the new installs."""
    package = tmp_path / "stand-in" / "tutorial_lib"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "site.py").write_text(STAND_IN_SERVER, "utf-8")
    (package.parent / "pytest.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    monkeypatch.setenv("CHROMIUM", "installed")

    def run_in(folder, command):
        installs.clear()
        assert commands.run(folder, command) == 0
        return list(installs)

    return run_in


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True).stdout


def notebook_converter(folder):
    return shlex.split(git(folder, "config", "--local", "diff.notebook.textconv"))


def fail(*_, **__):
    raise SetupError("No network.")


def test_it_installs_again_only_when_something_changed(run, clone):
    words = ["lab", "serve", "setup", "serve", "test"]
    assert [len(run(clone, command)) for command in words] == [1, 0, 1, 0, 0]
    (clone / "pyproject.toml").write_text("[project]\nname = 'x'\n", "utf-8")
    (install,) = run(clone, "serve")
    assert not install.reinstall


def test_a_first_serve_installs_the_rest_after_the_lessons_are_ready(run, clone, capfd):
    first, second = run(clone, "serve")
    assert (first.leave_out, second.leave_out) == (NOT_NEEDED_TO_SERVE, [])
    lines = capfd.readouterr().out.splitlines()
    assert lines == ["Installed.", ADDRESS, READY, "Installed.", "Models can be prepared."]
    assert run(clone, "lab") == []


def test_the_site_is_served_even_if_the_rest_cannot_be_installed(run, clone, monkeypatch, capfd):
    Environment(clone).ensure(Packages.TO_SERVE)
    with monkeypatch.context() as offline:
        offline.setattr(environment, "install", fail)
        run(clone, "serve")
    assert "No network. The site works" in capfd.readouterr().err
    assert len(run(clone, "lab")) == 1


def test_what_is_left_for_later_is_among_the_projects_packages():
    project = tomllib.loads((COURSE / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {Requirement(line).name for line in project["dependencies"]}
    assert set(NOT_NEEDED_TO_SERVE) - declared == {"ipykernel"}  # mkdocs-jupyter requires it.


def test_a_renamed_clone_is_set_up_again_with_the_same_tools(run, clone):
    run(clone, "setup")
    renamed = clone.rename(clone.with_name("renamed"))
    (install,) = run(renamed, "serve")
    assert (install.project, install.reinstall) == (f"{renamed}[dev]", True)
    assert run(renamed, "serve") == []


def test_an_environment_on_another_python_is_made_again(run, clone):
    run(clone, "setup")
    settings = clone / ".venv/pyvenv.cfg"
    settings.write_text("home = /usr/bin\nversion = 3.11.7\n", "utf-8")
    (install,) = run(clone, "serve")
    assert (install.project, install.reinstall) == (f"{clone}[dev]", True)
    assert "3.11.7" not in settings.read_text("utf-8")


def test_another_python_is_sought_only_if_the_course_needs_one(run, clone, monkeypatch):
    asked = []

    def answer(command, **_):
        asked.append(command)
        return SimpleNamespace(returncode=int("venv" in command), stdout="")

    run(clone, "lab")
    (clone / ".venv" / installers.UV_NAME).touch()
    (clone / ".python-version").write_text("3.99\n", "utf-8")
    monkeypatch.setattr(installers.subprocess, "run", answer)
    with pytest.raises(SetupError, match=r"needs Python 3\.99, which could not be found"):
        run(clone, "lab")
    assert asked[-1][-3:] == ["--python", "3.99", str(clone / ".venv")]


def test_an_environment_from_the_first_release_is_kept_and_brought_up_to_date(run, clone):
    (clone / ".venv").mkdir()
    (clone / ".venv/installed.txt").write_text("[project]\nversion = '0.1.0'\n[dev]", "utf-8")
    (clone / ".venv/mine.txt").touch()
    (install,) = run(clone, "serve")
    assert install.project == f"{clone}[dev]"
    assert (clone / ".venv/mine.txt").exists()


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_clones_module_type_does_not_reach_the_scripts_of_installed_packages(run, clone):
    (clone / "package.json").write_text('{"type": "module"}', "utf-8")
    run(clone, "lab")
    (clone / ".venv/yarn.js").write_text("require('util')", "utf-8")
    subprocess.run([shutil.which("node"), clone / ".venv/yarn.js"], check=True)


def test_an_interrupted_install_is_finished_by_the_next_run(run, clone, monkeypatch):
    with monkeypatch.context() as interrupted, pytest.raises(SetupError):
        interrupted.setattr(environment, "install", fail)
        run(clone, "lab")
    (packages,) = (clone / ".venv").glob("[Ll]ib/**/site-packages")
    for name in ("half-1.dist-info", "whole-1.dist-info"):
        (packages / name).mkdir()
    (packages / "whole-1.dist-info/INSTALLER").touch()
    assert len(run(clone, "lab")) == 1
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


def test_two_runs_at_once_install_once(installs, clone):
    (clone / ".venv").mkdir()
    with ThreadPoolExecutor() as pool, locked(clone / ".venv/install.lock"):
        runs = [pool.submit(Environment(clone).ensure, Packages.ALL) for _ in range(2)]
        assert installs == []
    assert sorted(each.result() for each in runs) == [False, True]
    assert len(installs) == 1


def test_uv_fetches_from_where_pip_would(monkeypatch):
    monkeypatch.setenv("UV_INSECURE_HOST", "mine.example")
    settings = read_settings(
        ":env:.default-timeout='7.5'\n"
        ":env:.cert='C:\\\\firm.pem'\n"
        "download.proxy='http://not-for-installs.example'\n"
        "global.cert='overridden.pem'\n"
        "global.extra-index-url='\\nhttps://a.example\\nhttps://b.example'\n"
        "global.find-links='one two'\n"
        "global.index-url='https://overridden.example'\n"
        "global.no-index='Yes'\n"
        "global.proxy='http://proxy.example'\n"
        "global.trusted-host='theirs.example'\n"
        "install.index-url='https://firm.example/?key=1'\n"
    )
    expected = {
        "UV_INDEX_URL": "https://firm.example/?key=1",
        "UV_EXTRA_INDEX_URL": "https://a.example https://b.example",
        "UV_HTTP_TIMEOUT": "8",
        "UV_INSECURE_HOST": "mine.example",
        "HTTPS_PROXY": "http://proxy.example",
        "SSL_CERT_FILE": "C:\\firm.pem",
    }
    variables = uv_environment(settings)
    assert {name: variables[name] for name in expected} == expected
    assert uv_options(settings) == ["--find-links=one", "--find-links=two", "--no-index"]


@pytest.mark.parametrize(
    ("failing", "message"),
    [({"download", "install"}, "were not installed"), ({"import pip", "ensurepip"}, "apt install")],
)
def test_a_failed_install_says_why(tmp_path, monkeypatch, failing, message):
    def answer(command, **_):
        return SimpleNamespace(returncode=int(bool(failing & set(command))), stdout="")

    monkeypatch.setattr(subprocess, "run", answer)
    with pytest.raises(SetupError, match=message):
        installers.install(tmp_path / "bin/python", "course", [], False)


def test_pip_installs_the_course_where_uv_cannot(tmp_path, monkeypatch):
    asked = []

    def answer(command, **_):
        asked.append(command)
        return SimpleNamespace(returncode=int("download" in command), stdout="")

    monkeypatch.setattr(subprocess, "run", answer)
    installers.install(tmp_path / "bin/python", "course", [], True)
    assert asked[-1][1:4] == ["-m", "pip", "install"]
    assert asked[-1][-3:] == ["--force-reinstall", "--editable", "course"]


@needs_git
@pytest.mark.parametrize("command", ["setup", "serve"])
def test_a_first_install_makes_notebook_diffs_readable(run, clone, command):
    git(clone, "init")
    run(clone, command)
    python, *arguments = notebook_converter(clone)
    assert Path(python).parents[1] == clone / ".venv"
    assert arguments == ["-m", "tutorial_lib.lessons.readable_diff"]


@needs_git
def test_only_the_courses_own_repository_is_configured(run, clone):
    git(clone.parent, "init")
    run(clone, "setup")
    assert notebook_converter(clone.parent) == []
    git(clone, "init")
    run(clone, "setup")
    assert notebook_converter(clone) != []


def test_setup_works_without_git(run, clone, monkeypatch):
    (clone / ".git").mkdir()
    monkeypatch.setenv("PATH", "")
    assert len(run(clone, "setup")) == 1
