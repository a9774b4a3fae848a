"""Imports point one way, and the core stays small enough to read."""

import ast
import subprocess
import sys

import pytest

from tutorial_lib.site.places import LIBRARY

LAYER = {"models": 1, "mcp": 1, "evaluation": 1, "samples": 1, "course": 2, "site": 3}
CORE = [path for path in sorted(LIBRARY.glob("*.py")) if path.name != "__init__.py"]
MODULES = CORE + [path for folder in LAYER for path in sorted((LIBRARY / folder).rglob("*.py"))]


def imports(path):
    package = ["tutorial_lib", *path.relative_to(LIBRARY).parent.parts]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            yield base + (node.module.split(".") if node.module else [])


def test_imports_point_one_way():
    for path in MODULES:
        own = LAYER.get(path.relative_to(LIBRARY).parts[0], 0)
        for top, *rest in imports(path):
            if top == "tutorial_lib":
                # The top-level package gathers names from every layer but the site.
                assert (LAYER.get(rest[0], 0) if rest else 3) <= own, f"{path} imports {rest}"


@pytest.mark.parametrize("path", CORE, ids=lambda path: path.name)
def test_the_core_needs_only_pydantic(path):
    assert {top for top, *_ in imports(path)} <= {
        "tutorial_lib",
        "pydantic",
        "pydantic_core",
        *sys.stdlib_module_names,
    }


def test_the_core_is_about_600_lines():
    lines = [line for path in CORE for line in path.read_text("utf-8").splitlines() if line.strip()]
    assert len(lines) <= 660


def test_importing_the_library_loads_nothing_heavy():
    program = "import sys, tutorial_lib; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert "tutorial_lib.agent" in loaded
    assert not {"openai", "anthropic", "mcp", "mkdocs", "IPython", "jsonschema"} & {*loaded.split()}
