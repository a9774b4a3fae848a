"""The first code that Python runs in the page. It makes the imports that follow cheaper."""

import gc
import sys
from compression import zstd
from zipimport import zipimporter

from compiled_modules import FINDER, add_modules

gc.disable()  # Imports make many objects and no garbage. The bridge turns it on again.
sys.meta_path.insert(0, FINDER)
start_zip = zipimporter(__file__.rpartition("/")[0])
add_modules(zstd.decompress(start_zip.get_data("standard.zst")))

from warm_up import warm_up  # noqa: E402  It imports from the modules that were just added.

warm_up()
