"""Tells Python in the page where to find the packages and the course's library."""

import importlib
import json
import sys
from collections.abc import Callable
from compression import zstd
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from compiled_modules import FINDER, RUN_WHEN_USED, add_modules

RUNTIME = Path("/runtime")
JavaScriptBytes = Any
"""A Uint8Array."""


def import_standard_modules() -> None:
    """Import those that every lesson will need. Python is idle until the packages are here."""
    for name in FINDER.modules:
        if name not in RUN_WHEN_USED:
            importlib.import_module(name)


def add_packages(contents: str, download: Callable[[str], JavaScriptBytes]) -> None:
    """Make the wheels and the rest of Python's library importable, and import pydantic."""

    def read(name: str) -> bytes:
        data: bytes = zstd.decompress(download(f"{name}.zst").to_bytes())
        return data

    @cache
    def path_of(name: str) -> str:
        RUNTIME.mkdir(exist_ok=True)
        (RUNTIME / name).write_bytes(read(name))
        return str(RUNTIME / name)

    add_modules(read("packages.compiled"))
    sys.meta_path.append(OnDemandFinder(json.loads(contents), path_of))
    # The library will need these. Import them now, while it is still downloading.
    from pydantic import BaseModel, Field, TypeAdapter  # noqa: F401


def add_library(bytecode: JavaScriptBytes) -> None:
    """Make the library in /course importable. With no bytecode, its source is compiled as usual."""
    sys.path.append("/course")
    if compressed := bytecode.to_bytes():
        add_modules(zstd.decompress(compressed))


class OnDemandFinder:
    """Downloads a module that the runtime left out of its first download."""

    def __init__(self, contents: dict[str, Any], path_of: Callable[[str], str]) -> None:
        self._native_modules = contents["native"]
        self._modules_in_rest_zip = set(contents["later"])
        self._path_of = path_of

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name in self._native_modules:
            return spec_from_file_location(name, self._path_of(f"{name}.so"))
        if name in self._modules_in_rest_zip:
            # The module's package may have come from elsewhere, so look in its folder here.
            folder = Path(self._path_of("rest.zip"), *name.split(".")[:-1])
            return PathFinder.find_spec(name, [str(folder)])
        return None
