"""Installs packages with uv, which pip fetches first. Where uv fails, pip does the install."""

import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .pip_settings import read_settings, uv_environment, uv_options

UV_REQUIREMENT = "uv>=0.14,<0.15"
UV_NAME = "uv.exe" if os.name == "nt" else "uv"
NOT_INSTALLED = "The packages were not installed. Check the network and the messages above."
NO_PIP = (
    "This Python has neither pip nor the module that installs it. "
    "On Debian or Ubuntu, run: sudo apt install python3-venv"
)


class SetupError(Exception):
    """The course was not installed. The message says why."""


def install(python: Path, project: str, leave_out: Sequence[str], reinstall: bool) -> None:
    """Install a project, editable, for a virtual environment's Python.

    Args:
        leave_out: Packages that need not be installed, even though something requires them.
        reinstall: Whether to replace the packages that are there already.
    """
    if _install_with_uv(python, project, leave_out, reinstall):
        return
    # pip has settings that uv lacks, and runs on more kinds of machine.
    print("uv could not install the course. Trying pip, which is slower.", file=sys.stderr)
    if not _has_pip(python):
        _add_pip(python)
    # Compiling every file of every package would double the wait.
    options = ["--quiet", "--no-compile", *(["--force-reinstall"] if reinstall else [])]
    pip = [str(python), "-m", "pip", "install"]
    if subprocess.run([*pip, *options, "--editable", project]).returncode != 0:
        raise SetupError(NOT_INSTALLED)


def switch_python(python: Path, version: str) -> None:
    """Put a virtual environment on another Python. uv finds that on the machine, or fetches it."""
    venv, pip = python.parents[1], _find_pip(python)
    uv = venv / UV_NAME
    if uv.exists() or _download_uv(pip, uv):
        command = [str(uv), "venv", "--quiet", "--allow-existing", "--python", version, str(venv)]
        if subprocess.run(command, env=uv_environment(_pip_settings(pip))).returncode == 0:
            return
    raise SetupError(
        f"The course needs Python {version}, which could not be found or fetched. "
        "Install it, and run run.py with it."
    )


def _install_with_uv(python: Path, project: str, leave_out: Sequence[str], reinstall: bool) -> bool:
    """Say whether it worked."""
    venv, pip = python.parents[1], _find_pip(python)
    uv = venv / UV_NAME
    with ThreadPoolExecutor() as pool:
        # pip is slow to start, so ask for its settings while it downloads.
        reading = pool.submit(_pip_settings, pip)
        if not uv.exists() and not _download_uv(pip, uv):
            return False
        settings = reading.result()
    (venv / "left-out.txt").write_text("\n".join(leave_out), "utf-8")
    command = [str(uv), "pip", "install", "--quiet", "--python", str(python), "--editable", project]
    options = uv_options(settings)
    if leave_out:
        options += ["--excludes", "left-out.txt"]
    if reinstall:
        options.append("--reinstall")
    done = subprocess.run([*command, *options], cwd=venv, env=uv_environment(settings))
    return done.returncode == 0


def _find_pip(python: Path) -> list[str]:
    """The command that runs pip. Borrowing the system's is quicker than installing one."""
    for candidate in (python, Path(sys.executable)):
        if _has_pip(candidate):
            return [str(candidate), "-m", "pip"]
    _add_pip(python)
    return [str(python), "-m", "pip"]


def _has_pip(python: Path) -> bool:
    return subprocess.run([python, "-c", "import pip"], capture_output=True).returncode == 0


def _add_pip(python: Path) -> None:
    if subprocess.run([python, "-m", "ensurepip"], capture_output=True).returncode != 0:
        raise SetupError(NO_PIP)


def _pip_settings(pip: list[str]) -> dict[str, str]:
    listing = subprocess.run([*pip, "config", "list"], capture_output=True, text=True)
    return read_settings(listing.stdout)


def _download_uv(pip: list[str], uv: Path) -> bool:
    """Take the program out of its wheel, and say whether that worked."""
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:"]
    # A download installs nothing, so it is safe outside a virtual environment.
    environment = os.environ | {"PIP_REQUIRE_VIRTUALENV": "false"}
    with tempfile.TemporaryDirectory(dir=uv.parent) as work:
        command = [*pip, "download", *options, "--dest", work, UV_REQUIREMENT]
        if subprocess.run(command, env=environment, capture_output=True).returncode != 0:
            return False
        with zipfile.ZipFile(next(Path(work).glob("uv-*.whl"))) as wheel:
            (name,) = [name for name in wheel.namelist() if name.endswith(f"/scripts/{UV_NAME}")]
            program = Path(wheel.extract(name, work))
        program.chmod(0o755)
        program.replace(uv)
    return True
