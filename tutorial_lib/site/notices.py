"""The copyright and licence notices of other people's code that the site includes."""

from functools import cache
from importlib.metadata import PackagePath, distribution
from pathlib import Path

from ..models.embedding.files import EMBEDDING_MODEL
from ..models.local.weights import COURSE_MODEL

NOTICES_FILE = "third-party-notices.txt"
RULE = "=" * 79
# Each is a title, the installed package that holds the licence file, and the end of its path.
THEME_LICENCES = [
    ("Material for MkDocs", "mkdocs-material", "licenses/LICENSE"),
    ("Material Design Icons", "mkdocs-material", ".icons/material/LICENSE"),
    ("Octicons", "mkdocs-material", ".icons/octicons/LICENSE"),
    ("Font Awesome Free", "mkdocs-material", ".icons/fontawesome/LICENSE.txt"),
    ("mkdocstrings", "mkdocstrings", "licenses/LICENSE"),
    ("mkdocstrings-python", "mkdocstrings-python", "licenses/LICENSE"),
]
# ONNX Runtime's npm package leaves out its licence files.
MODEL_LICENCES = [
    ("ONNX Runtime, which runs the model", "onnxruntime", "onnxruntime/LICENSE"),
    ("The libraries in ONNX Runtime", "onnxruntime", "onnxruntime/ThirdPartyNotices.txt"),
    ("The Apache License, Version 2.0", "huggingface-hub", "licenses/LICENSE"),
]
MODEL_NOTICE = f"""{RULE}
{COURSE_MODEL.name}, {EMBEDDING_MODEL.name} and Tokenizers.js (Apache-2.0)
{RULE}
This site includes these three, under the Apache License below.

{COURSE_MODEL.name} is by IBM: https://huggingface.co/{COURSE_MODEL.repository}
Its weights have been changed: they are rescaled, rotated, rounded to 8 bits and stored for ONNX.

{EMBEDDING_MODEL.name} is by the Sentence Transformers project, and is included unchanged from
https://huggingface.co/{EMBEDDING_MODEL.repository}

Tokenizers.js is by Hugging Face: https://github.com/huggingface/tokenizers.js
"""


def notices_text(runtime: Path | None) -> str:
    """The notices of the theme, and of the page's Python and editor."""
    sections = ["This site includes the following work by other people.\n"]
    sections += [_installed_licence(*each) for each in THEME_LICENCES]
    if runtime:
        sections.append((runtime / "notices.txt").read_text("utf-8"))
    return "\n".join(sections)


def with_model_notices(notices: str) -> str:
    """The notices of a published site that includes the models."""
    licences = [_installed_licence(*each) for each in MODEL_LICENCES]
    return "\n".join([notices, MODEL_NOTICE, *licences])


def _installed_licence(title: str, package: str, ending: str) -> str:
    (licence,) = [file for file in _files_of(package) if file.as_posix().endswith(ending)]
    return f"{RULE}\n{title}\n{RULE}\n{licence.read_text('utf-8')}"


@cache
def _files_of(package: str) -> list[PackagePath]:
    """Cached, because the theme has many thousands of files."""
    return distribution(package).files or []
