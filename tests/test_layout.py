"""Imports point one way, and every package that is imported is declared."""

import ast
import graphlib
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tutorial_lib.lessons.paths import COURSE, LIBRARY, source_files

PART_OF_PYODIDE = ["js", "pyodide", "compression", "compiled_modules", "warm_up"]
LAYERS = [
    "invoke",
    "core",
    "models",
    "mcp",
    "evaluation",
    "samples",
    "course",
    "lessons",
    "ask",
    "browser",
    "site",
    "cli",
]


def module_name(relative_path):
    name = f"tutorial_lib/{relative_path}".removesuffix(".py").removesuffix("/__init__")
    return name.replace("/", ".")


FILES = {module_name(n): path for n, path in source_files(LIBRARY).items() if n.endswith(".py")}
# The package's own __init__.py gathers names from several layers, so it has no rank.
MODULES = [name for name in FILES if name != "tutorial_lib"]
# The starter is a user's program. The library copies it, and never imports it.
STARTER = [name for name in MODULES if ".starter_project." in name]


def imports(path, package=None):
    """The modules that a file imports anywhere in it, for types or inside a function too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in FILES else source


def imports_of(module):
    path = FILES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    return set(imports(path, package))


def layer_of(module):
    return module.split(".")[1]


def test_every_folder_has_a_rank():
    assert {layer_of(module) for module in MODULES} == set(LAYERS)


def test_the_starter_uses_only_public_names():
    imported = {name for module in STARTER for name in imports_of(module)}
    assert imported & FILES.keys() - {*STARTER} == {"tutorial_lib", "tutorial_lib.models"}


@pytest.mark.parametrize("module", [name for name in MODULES if name not in STARTER])
def test_a_module_imports_only_from_its_own_layer_and_earlier_ones(module):
    for imported in imports_of(module) & FILES.keys():
        assert imported != "tutorial_lib", "Import from the module that defines the name."
        assert LAYERS.index(layer_of(imported)) <= LAYERS.index(layer_of(module)), imported


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports_of(module) & FILES.keys() for module in FILES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


@pytest.mark.parametrize("module", [m for m in MODULES if layer_of(m) in ("invoke", "core")])
def test_the_core_needs_only_pydantic_and_a_docstring_parser(module):
    allowed = {"tutorial_lib", "pydantic", "pydantic_core", "docstring_parser"}
    assert {name.split(".")[0] for name in imports_of(module)} <= allowed | sys.stdlib_module_names


def undeclared(imported, requirements):
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    providers = packages_distributions()
    packages = {name.split(".")[0] for name in imported} - sys.stdlib_module_names
    return {
        package
        for package in packages - {"tutorial_lib", "course_setup", "tests", *PART_OF_PYODIDE}
        if not declared & set(map(canonicalize_name, providers.get(package, ())))
    }


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((COURSE / "pyproject.toml").read_text("utf-8"))["project"]
    by_the_library = [name for module in FILES for name in imports_of(module)]
    assert undeclared(by_the_library, project["dependencies"]) == set()
    # The benchmarks import peers, which docs/measurements.md says how to install.
    tests = [path for path in (COURSE / "tests").rglob("*.py") if "benchmarks" not in path.parts]
    by_the_tests = [name for path in tests for name in imports(path)]
    for_development = project["dependencies"] + project["optional-dependencies"]["dev"]
    assert undeclared(by_the_tests, for_development) == set()


def test_importing_the_library_loads_nothing_heavy():
    program = "import sys, tutorial_lib; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert "tutorial_lib.core.agent" in loaded
    heavy = {"openai", "anthropic", "mcp", "mkdocs", "IPython", "jsonschema", "bs4"}
    assert not heavy & {*loaded.split()}
