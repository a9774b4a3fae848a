"""Sets up .venv if need be, then runs a command in it.

python3 run.py serve    or any other toolcourse command
python3 run.py test     the tests; further arguments go to pytest
python3 run.py setup    only install, with the development tools
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Do nothing if this pyproject.toml is already installed, with these extras or more."""
    stamp, project = VENV / "installed.txt", (ROOT / "pyproject.toml").read_text("utf-8")
    if stamp.exists() and stamp.read_text("utf-8") in (project + extras, project + "[dev]"):
        return
    print(f"Installing into {VENV}. This takes a minute or two, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # Compiling every file of every package would double the wait.
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--editable"]
    subprocess.run([*pip, f"{ROOT}{extras}"], check=True)
    browsers = ("chromium", "chromium-browser", "google-chrome")
    if extras and not os.environ.get("CHROMIUM") and not any(map(shutil.which, browsers)):
        # If this fails, the browser tests skip and say how to get one.
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=False)
    stamp.write_text(project + extras, "utf-8")


def main(command: str = "--help", *arguments: str) -> int:
    install("[dev]" if command in ("test", "setup") else "")
    if command == "setup":
        return 0
    if command == "test":
        # A notebook's cells share a kernel, so they must stay on one worker.
        workers = ["-n", "2", "--dist", "loadscope"]
        return subprocess.call([PYTHON, "-m", "pytest", *workers, *arguments], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "tutorial_lib.site", command, *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later.")
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Set-up failed: {error}")
