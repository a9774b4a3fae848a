"""Splits Python's library and the wheels into three files. Runs in Pyodide, under Node.

start.zip has the standard modules that every lesson imports, and packages.compiled has the wheels'.
rest.zip has all the others, and the page downloads it only when a cell imports one of them.
"""

import ast
import importlib.util
import io
import json
import marshal
import sys
import zipfile
from collections.abc import Iterable
from compression import zstd
from importlib.machinery import FrozenImporter
from pathlib import Path

from compiled_modules import compile_modules, module_name

WORK = Path("/toolchain")
RUNTIME = WORK / "runtime"
PACKAGES = Path("/packages")
AT_START = """__future__ abc ast asyncio collections concurrent.futures contextlib contextvars copy
dataclasses datetime enum functools hashlib html inspect io itertools json linecache logging math
operator pathlib posixpath pprint random re string textwrap threading time traceback typing
unicodedata urllib.parse warnings dis encodings.ascii encodings.latin_1 encodings.utf_8_sig
sqlite3 pydantic.dataclasses docstring_parser snowballstemmer.english_stemmer"""
OWN_MODULES = ["sitecustomize.py", "compiled_modules.py", "warm_up.py", "page_imports.py"]
NEEDED_FIRST = (
    *("encodings/", "importlib/__init__.py", "types.py", "warnings.py", "_py_warnings.py"),
    *("compression/", "enum.py"),
)
"""Python imports these before compiled_modules.py is ready, so they are ordinary .pyc files."""
NEVER_USED = ("pydantic/v1/", "pydantic/mypy.py", "jsonschema/tests/", "jsonschema/benchmarks/")
CORE_SCHEMA = "pydantic_core/core_schema.py"
"""It types some 700 keys of pydantic's own dictionaries, and only type checkers read those."""
SMALL, QUICK = 16, 9
"""Zstandard's levels. The first is slower, so it is kept for what every lesson waits for."""

Files = dict[str, bytes]


def import_what_lessons_need() -> None:
    """Fill `sys.modules`. Pydantic imports much of itself only when it is first used."""
    for name in AT_START.split():
        importlib.import_module(name)
    from pydantic import BaseModel, Field, TypeAdapter

    class Sample(BaseModel):
        size: int = Field(1, ge=1)

    def handler(sample: Sample, names: list[str] | None = None) -> None: ...

    TypeAdapter(handler).json_schema()  # type: ignore[arg-type]


def read_archives(archives: Iterable[Path]) -> Files:
    files: Files = {}
    for archive in archives:
        with zipfile.ZipFile(archive) as source:
            files |= {name: source.read(name) for name in source.namelist() if is_needed(name)}
    return files


def is_needed(name: str) -> bool:
    if name.startswith("snowballstemmer/") and name.endswith("_stemmer.py"):
        return name.endswith("/english_stemmer.py")
    if name.startswith("bs4/"):
        return name in ("bs4/_typing.py", "bs4/dammit.py")
    return not name.startswith(NEVER_USED) and not name.endswith((".pyi", "/"))


def install_wheels() -> Files:
    """Make the wheels importable here, and return their files."""
    files = read_archives(WORK.glob("wheels/*.whl"))
    # Empty the stemmer's __init__.py, which would import every language.
    files["snowballstemmer/__init__.py"] = b""
    # The page uses Beautiful Soup only to decode files, so it needs none of its parser.
    files["bs4/__init__.py"] = b""
    files[CORE_SCHEMA] = without_key_types(files[CORE_SCHEMA])
    for name, data in files.items():
        (PACKAGES / name).parent.mkdir(parents=True, exist_ok=True)
        (PACKAGES / name).write_bytes(data)
    sys.path.append(str(PACKAGES))
    return files


def without_key_types(source: bytes) -> bytes:
    """Empty each TypedDict. Python would compile every key's type, though it checks none."""
    module = ast.parse(source)
    for node in ast.walk(module):
        if isinstance(node, ast.ClassDef) and "TypedDict" in map(ast.unparse, node.bases):
            node.body = [ast.Pass()]
    return ast.unparse(module).encode()


def take(files: Files, paths: Iterable[str]) -> Files:
    """Remove these paths from `files`, and return them with their contents."""
    return {path: files.pop(path) for path in list(paths)}


def imported(files: Files) -> list[str]:
    """The source files whose modules have been imported."""
    modules = {path: module_name(path) for path in files if path.endswith(".py")}
    # A frozen module is part of the interpreter, which never reads its file.
    return [
        path
        for path, module in modules.items()
        if module in sys.modules and not FrozenImporter.find_spec(module)
    ]


def as_pyc_files(sources: Files) -> Files:
    header = importlib.util.MAGIC_NUMBER + bytes(12)
    return {
        f"{path}c": header + marshal.dumps(compile(source, path, "exec", dont_inherit=True))
        for path, source in sources.items()
    }


def zipped(files: Files) -> bytes:
    """An archive with no compression. Compressing it as a whole makes it smaller."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for path, data in sorted(files.items()):
            writer.writestr(path, data)
    return archive.getvalue()


def write_compressed(name: str, data: bytes, level: int = SMALL) -> None:
    (RUNTIME / f"{name}.zst").write_bytes(zstd.compress(data, level))


def write_start_zip(sources: Files) -> None:
    first = take(sources, [path for path in sources if path.startswith(NEEDED_FIRST)])
    own = {name: (WORK / name).read_bytes() for name in OWN_MODULES}
    others = {"standard.zst": zstd.compress(compile_modules("/lib/python", sources), SMALL)}
    (WORK / "start.zip").write_bytes(zipped(as_pyc_files(first | own) | others))


def write_rest_zip(files: Files) -> None:
    # Several lessons import jsonschema, which is slow to compile.
    importlib.import_module("jsonschema")
    compiled = as_pyc_files(take(files, imported(files)))
    write_compressed("rest.zip", zipped(files | compiled), QUICK)


def main() -> None:
    standard = read_archives([WORK / "node_modules/pyodide/python_stdlib.zip"])
    wheels = install_wheels()
    native = take(wheels, [path for path in wheels if path.endswith(".so")])
    for path, data in native.items():
        write_compressed(f"{module_name(path)}.so", data)

    import_what_lessons_need()
    write_start_zip(take(standard, imported(standard)))
    # Docstrings are nearly half of pydantic.
    packages = compile_modules(str(PACKAGES), take(wheels, imported(wheels)), keep_docstrings=False)
    write_compressed("packages.compiled", packages)
    rest = standard | wheels
    later = sorted(module_name(path) for path in rest if path.endswith(".py"))
    write_rest_zip(rest)

    lock = json.loads((WORK / "node_modules/pyodide/pyodide-lock.json").read_bytes())
    contents = {
        "native": sorted(map(module_name, native)),
        "later": later,
        "lock": lock | {"packages": {}},
    }
    (RUNTIME / "contents.json").write_text(json.dumps(contents), "utf-8")


main()
