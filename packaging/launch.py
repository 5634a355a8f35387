"""The standalone app's entry point."""

import os
import sys

# Read when numba is imported, which a command that needs no kernel never does.
os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "recboot_gui.system.frozen.KernelCache"

from recboot_gui.cli import main

sys.exit(main())
