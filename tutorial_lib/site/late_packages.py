"""A first `run.py serve` installs the packages that the models need while the site is served."""

import importlib
import os
import time
from pathlib import Path

STILL_INSTALLING = "TOOLCOURSE_STILL_INSTALLING"
"""run.py sets this variable to the path of a file, which it deletes when it has finished."""


def wait_for_late_packages() -> None:
    """Return when NumPy, ONNX Runtime and the others can be imported. Usually that is at once."""
    if marker := os.environ.get(STILL_INSTALLING):
        while Path(marker).exists():
            time.sleep(0.1)
        importlib.invalidate_caches()
