"""Runs one of run.py's commands, after installing what it needs."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .environment import Environment, Packages
from .installers import SetupError

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SITE_IS_COMPLETE = b"The lessons are ready."
"""What `toolcourse serve` prints when it has nothing more to fetch or build."""
STILL_INSTALLING = "TOOLCOURSE_STILL_INSTALLING"
"""Names a file. While that exists, the server prepares no model."""

NEEDED_FOR = {
    "serve": Packages.TO_SERVE,
    "setup": Packages.WITH_DEV_TOOLS,
    "test": Packages.WITH_DEV_TOOLS,
}


def run(root: Path, command: str = "--help", *arguments: str) -> int:
    """Run a command in the clone at `root`, and return its exit code."""
    environment = Environment(root)
    needed = NEEDED_FOR.get(command, Packages.ALL)
    just_installed = environment.ensure(needed)
    if just_installed or command == "setup":
        _set_up_notebook_diffs(environment)
    if just_installed and needed == Packages.WITH_DEV_TOOLS:
        _install_a_browser_if_missing(environment)
    if command == "setup":
        return 0
    python = str(environment.python)
    if command == "test":
        # A notebook's cells share a kernel, so they must stay on one worker.
        # Tests often wait for a browser or a subprocess, so it takes three to keep two cores busy.
        workers = ["-n", "3", "--dist", "loadscope"]
        return subprocess.call([python, "-m", "pytest", *workers, *arguments], cwd=root)
    toolcourse = [python, "-m", "tutorial_lib.site", command, *arguments]
    if environment.installed() < Packages.ALL:
        return _serve_and_install_the_rest(toolcourse, environment)
    return subprocess.call(toolcourse)


def _serve_and_install_the_rest(serve: list[str], environment: Environment) -> int:
    """Wait until the site is complete, so that the install does not delay it."""
    marker = environment.folder / "still-installing"
    marker.touch()
    variables = os.environ | {STILL_INSTALLING: str(marker)}
    with subprocess.Popen(serve, stdout=subprocess.PIPE, env=variables) as server:
        assert server.stdout
        for line in server.stdout:
            sys.stdout.buffer.write(line)
            sys.stdout.flush()
            if line.startswith(SITE_IS_COMPLETE):
                _install_the_rest(environment)
                marker.unlink(missing_ok=True)
    return server.returncode


def _install_the_rest(environment: Environment) -> None:
    try:
        if environment.ensure(Packages.ALL):
            print("Everything is installed.", file=sys.stderr)
    except (OSError, SetupError) as error:
        print(f"{error} The site works, and the next command will try again.", file=sys.stderr)


def _install_a_browser_if_missing(environment: Environment) -> None:
    if not os.environ.get("CHROMIUM") and not any(shutil.which(name) for name in BROWSERS):
        # If this fails, the browser tests skip and say how to get one.
        subprocess.run([environment.python, "-m", "playwright", "install", "chromium"], check=False)


def _set_up_notebook_diffs(environment: Environment) -> None:
    """Make `git diff` show notebooks as text, in this clone only."""
    git, git_folder = shutil.which("git"), environment.root / ".git"
    if not git or not git_folder.exists():
        return
    # Git gives this to a POSIX shell, on Windows too.
    python = shlex.quote(environment.python.as_posix())
    converter = f"{python} -m tutorial_lib.lessons.readable_diff"
    # Naming the folder keeps git from finding some repository that the course is inside.
    config = [git, f"--git-dir={git_folder}", "config", "--local"]
    # If this fails, git says why, and the course still works.
    subprocess.run([*config, "diff.notebook.textconv", converter], check=False)
