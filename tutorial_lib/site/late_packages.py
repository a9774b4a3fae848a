"""A first `run.py serve` installs the packages that the models need while the site is served."""

import importlib
import os
import sys

STILL_INSTALLING = "TOOLCOURSE_STILL_INSTALLING"
"""run.py sets this variable, and closes the server's input when it has finished."""


def wait_for_late_packages() -> None:
    """Return when NumPy, ONNX Runtime and the others can be imported. Usually that is at once."""
    if os.environ.get(STILL_INSTALLING):
        os.read(sys.stdin.fileno(), 1)
        importlib.invalidate_caches()
