import pytest

from tutorial_lib.browser.library_bytecode import library_bytecode
from tutorial_lib.browser.runtime import runtimes_in


def test_a_module_that_does_not_compile_is_named_and_the_page_gets_no_bytecode(site, capsys):
    if not runtimes_in(site):
        pytest.skip("The site has no Python runtime.")
    assert library_bytecode({"broken.py": "def ("}, runtimes_in(site)[0]) == b""
    assert 'broken.py", line 1' in capsys.readouterr().err
