"""Compiles the library when the site is built, which saves the page from doing so at each start."""

import sys
import sysconfig
from compression import zstd

from .runtime import PAGE_PYTHON
from .toolchain.compiled_modules import compile_modules


def library_bytecode(sources: dict[str, bytes]) -> bytes:
    """What the page loads as library.zst. If it is empty, the page compiles the source itself."""
    # Bytecode is the same on every kind of machine, but only within one release of Python.
    if sysconfig.get_python_version() != PAGE_PYTHON:
        return _no_bytecode(f"To avoid that, build the site with Python {PAGE_PYTHON}.")
    try:
        return zstd.compress(compile_modules("/course", sources), level=9)
    except SyntaxError as error:
        return _no_bytecode(f"The library has a syntax error: {error}")


def _no_bytecode(advice: str) -> bytes:
    print(f"Python in the page will start later. {advice}", file=sys.stderr)
    return b""
