"""Compiles the course's library for page_imports.py to load. Runs in Pyodide, under Node."""

import json
from compression import zstd

from compiled_modules import compile_modules


def compile_library(library_json: str) -> bytes:
    sources = {path: text.encode() for path, text in json.loads(library_json).items()}
    compressed: bytes = zstd.compress(compile_modules("/course", sources), level=9)
    return compressed
