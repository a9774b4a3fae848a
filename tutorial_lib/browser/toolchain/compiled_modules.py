"""Keeps the bytecode of many modules in one file, and imports from that.

Compiling them in the browser would take longer than the rest of the start-up, and files are slow
to open there. This is the first module that the page imports, so it imports little itself.
"""

import marshal
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType

RUN_WHEN_USED = ["_colorize"]
"""`traceback` imports this, which is slow, and uses it only when there is an error to print."""


def module_name(path: str) -> str:
    """`json/__init__.py` gives `json`, and `json/tool.py` gives `json.tool`."""
    return path.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def compile_modules(folder: str, sources: dict[str, bytes], keep_docstrings: bool = True) -> bytes:
    """Compile sources, given by their paths within the folder that the page will have them in."""
    modules = {}
    for path, source in sources.items():
        file = f"{folder}/{path}"
        optimize = 0 if keep_docstrings else 2
        code = compile(source, file, "exec", dont_inherit=True, optimize=optimize)
        modules[module_name(path)] = (file, marshal.dumps(code))
    return marshal.dumps(modules)


def add_modules(compiled: bytes) -> None:
    """Make what `compile_modules` returned importable."""
    FINDER.modules |= marshal.loads(compiled)


class CompiledLoader(SourceFileLoader):
    """Runs a module's bytecode. Tracebacks and `inspect.getsource` still read its source file."""

    def __init__(self, name: str, file: str, bytecode: bytes) -> None:
        super().__init__(name, file)
        self._bytecode = bytecode

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(self._bytecode)
        return code


class CompiledFinder:
    def __init__(self) -> None:
        self.modules: dict[str, tuple[str, bytes]] = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        file, bytecode = self.modules[name]
        loader = CompiledLoader(name, file, bytecode)
        spec = ModuleSpec(name, loader, origin=file)
        if name in RUN_WHEN_USED:
            from importlib.util import LazyLoader

            spec.loader = LazyLoader(loader)
        spec.has_location = True
        if file.endswith("/__init__.py"):
            spec.submodule_search_locations = [file.removesuffix("/__init__.py")]
        return spec


FINDER = CompiledFinder()
