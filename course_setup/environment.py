"""Keeps a clone's .venv in step with its pyproject.toml."""

import os
import re
import shutil
import sys
import sysconfig
import venv
from enum import IntEnum
from pathlib import Path

from .installers import install, switch_python
from .locking import locked

NOT_NEEDED_TO_SERVE = [
    "anthropic",
    "anyio",
    "gguf",
    "huggingface-hub",
    "ipykernel",
    "jupyterlab",
    "mcp",
    "ml-dtypes",
    "nbval",
    "numpy",
    "onnx",
    "onnxruntime",
    "openai",
    "opentelemetry-sdk",
    "pydantic-monty",
    "pytest",
    "safetensors",
    "starlette",
    "tokenizers",
    "uvicorn",
    "xllamacpp",
]
"""Building and serving the pages needs none of these, so the first page does not wait for them."""


class Packages(IntEnum):
    """How much is installed. Each includes those before it."""

    NONE = 0
    TO_SERVE = 1
    ALL = 2
    WITH_DEV_TOOLS = 3


LABELS = {Packages.TO_SERVE: "[serve]", Packages.ALL: "", Packages.WITH_DEV_TOOLS: "[dev]"}


class Environment:
    """The virtual environment of the clone at `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        # Python's version and the text of pyproject.toml at the last install,
        # followed by one of LABELS.
        self._record = self.folder / "installed.txt"
        # Where the clone was at the last install.
        self._location = self.folder / "location.txt"
        self._version = (root / ".python-version").read_text("utf-8").strip()

    def installed(self) -> Packages:
        """How much of today's pyproject.toml is installed, and works from this folder."""
        if self._has_the_right_python() and not self._has_moved():
            for packages, label in LABELS.items():
                if _read_if_present(self._record) == self._project() + label:
                    return packages
        return Packages.NONE

    def ensure(self, wanted: Packages) -> bool:
        """Install, unless that much is installed already. Say whether we did."""
        if self.installed() >= wanted:
            return False
        self.folder.mkdir(exist_ok=True)
        with locked(self.folder / "install.lock"):
            if self.installed() >= wanted:  # Another run.py did it while we waited.
                return False
            had_dev_tools = _read_if_present(self._record).endswith(LABELS[Packages.WITH_DEV_TOOLS])
            self._install(Packages.WITH_DEV_TOOLS if had_dev_tools else wanted)
        return True

    def _install(self, packages: Packages) -> None:
        what = "the rest of the course" if self.installed() else "the course"
        print(f"Installing {what} into {self.folder}, once...", file=sys.stderr)
        project = self._project()
        is_made_anew = self._has_moved() or not self._has_the_right_python()
        if is_made_anew:
            self._create()
        # Otherwise the clone's own package.json applies to JupyterLab's scripts, and breaks them.
        (self.folder / "package.json").write_text('{"type": "commonjs"}', "utf-8")
        self._forget_half_installed_packages()
        install(
            self.python,
            f"{self.root}[dev]" if packages == Packages.WITH_DEV_TOOLS else str(self.root),
            leave_out=NOT_NEEDED_TO_SERVE if packages == Packages.TO_SERVE else [],
            # What was installed before holds the old path, or was built for the old Python.
            reinstall=is_made_anew and self._record.exists(),
        )
        self._record.write_text(project + LABELS[packages], "utf-8")
        self._location.write_text(self.root.as_uri(), "utf-8")

    def _create(self) -> None:
        # venv would keep these links, which may lead to another Python or to nothing.
        for link in self.python.parent.glob("python*"):
            if link.is_symlink():
                link.unlink()
        venv.create(self.folder, symlinks=os.name != "nt")
        if not self._has_the_right_python():
            print(f"The course runs on Python {self._version}. Finding it...", file=sys.stderr)
            switch_python(self.python, self._version)
            # uv replaces the other links, but not this one.
            self.python.with_name(f"python{sysconfig.get_python_version()}").unlink(missing_ok=True)

    def _has_the_right_python(self) -> bool:
        settings = _read_if_present(self.folder / "pyvenv.cfg")
        # venv writes `version`, and uv writes `version_info`.
        made_for = re.search(r"^version(?:_info)? = (\d+\.\d+)", settings, re.MULTILINE)
        return self.python.exists() and made_for is not None and made_for[1] == self._version

    def _forget_half_installed_packages(self) -> None:
        """After an interrupted install, make the installer see which packages it must do again.

        uv and pip both write INSTALLER only after all of a package's files are in place.
        """
        for pattern in ("lib/python*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
            for metadata in self.folder.glob(pattern):
                if not (metadata / "INSTALLER").exists():
                    shutil.rmtree(metadata)

    def _has_moved(self) -> bool:
        return self._record.exists() and _read_if_present(self._location) != self.root.as_uri()

    def _project(self) -> str:
        return f"{self._version}\n" + (self.root / "pyproject.toml").read_text("utf-8")


def _read_if_present(path: Path) -> str:
    return path.read_text("utf-8") if path.exists() else ""
