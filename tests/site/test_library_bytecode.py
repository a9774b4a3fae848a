import json

import pytest

from tutorial_lib.browser import library_bytecode as compiling
from tutorial_lib.browser.library_bytecode import library_bytecode
from tutorial_lib.browser.runtime import PAGE_PYTHON, runtimes_in


def test_a_module_that_does_not_compile_is_named_and_the_page_gets_no_bytecode(capsys):
    assert library_bytecode({"broken.py": b"def ("}) == b""
    assert "broken.py, line 1" in capsys.readouterr().err


def test_another_release_of_python_gives_the_page_no_bytecode(monkeypatch, capsys):
    monkeypatch.setattr(compiling, "PAGE_PYTHON", "3.99")
    assert library_bytecode({"fine.py": b"x = 1"}) == b""
    assert "with Python 3.99" in capsys.readouterr().err


def test_the_page_runs_the_release_that_the_library_is_compiled_for(site):
    if not runtimes_in(site):
        pytest.skip("The site has no Python runtime.")
    contents = json.loads((runtimes_in(site)[0] / "contents.json").read_bytes())
    assert contents["lock"]["info"]["python"].startswith(f"{PAGE_PYTHON}.")
