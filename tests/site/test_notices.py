import json
import re

import pytest

from tutorial_lib.browser.runtime import TOOLCHAIN, runtimes_in
from tutorial_lib.site.notices import NOTICES_FILE, RULE, notices_text, with_model_notices

PACKAGE_IN_PATH = re.compile(r"node_modules/((?:@[^/]+/)?[^/]+)")


def sections_of(text):
    """The text under each title, by the name in the title."""
    _, *parts = text.split(f"\n{RULE}\n")
    names = [title.partition(" (")[0].lower().replace("_", "-") for title in parts[::2]]
    return dict(zip(names, parts[1::2], strict=True))


@pytest.fixture
def notices(site):
    if not runtimes_in(site):
        pytest.skip("The site has no Python runtime. Its first build needs the network.")
    return sections_of((site / NOTICES_FILE).read_text("utf-8"))


def test_every_wheel_and_the_editor_have_their_own_notice(notices):
    requirements = (TOOLCHAIN / "requirements.txt").read_text("utf-8").split()
    wheels = [line.partition("==")[0] for line in requirements]
    bundles = "".join(path.read_text("utf-8") for path in TOOLCHAIN.glob("*.js"))
    imported = re.findall(r'from "(.+)"', bundles)
    indirect = ["@lezer/python", "style-mod", "w3c-keyname"]
    for name in [*wheels, *imported, *indirect]:
        assert "copyright" in notices[name].lower(), name


def test_every_package_that_the_theme_bundles_has_a_notice(site, notices):
    maps = [json.loads(path.read_bytes()) for path in site.glob("assets/**/*.map")]
    sources = " ".join(source for each in maps for source in each["sources"])
    bundled = set(PACKAGE_IN_PATH.findall(sources))
    assert "lunr" in bundled
    assert bundled <= notices.keys()
    assert not (site / "assets/javascripts/lunr").exists()


def test_python_itself_and_what_is_compiled_into_it_have_notices(notices):
    assert "github.com/pyodide/pyodide" in notices["pyodide"]
    assert "Mozilla Public License" in notices["licence text: mpl-2.0"]
    for holder in ("Python Software Foundation", "Stefan Krah", "Clark Cooper"):
        assert holder in notices["cpython"]
    assert {"emscripten", "musl", "pyo3, in pydantic-core"} <= notices.keys()


def test_the_navigation_leads_to_the_notices(site):
    assert 'href="../licences/"' in (site / "progress/index.html").read_text("utf-8")
    assert f'href="../{NOTICES_FILE}"' in (site / "licences/index.html").read_text("utf-8")


def test_a_site_with_no_runtime_still_has_the_themes_notice():
    assert "Martin Donath" in sections_of(notices_text(None))["material for mkdocs"]


def test_the_model_and_its_runtime_have_notices():
    notices = sections_of(with_model_notices(notices_text(None)))
    assert "Microsoft" in notices["onnx runtime, which runs the model"]
    assert "protobuf" in notices["the libraries in onnx runtime"]
    (model,) = [text for name, text in notices.items() if name.startswith("granite")]
    assert "weights have been changed" in model
    assert "Redistribution" in notices["the apache license, version 2.0"]
