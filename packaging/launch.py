"""The standalone app's entry point."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path

import llvmlite.utils

from recboot_gui.cli import main

PACKED_LLVM = Path(__file__).with_name("libllvmlite.so.zst")  # See shrinking.py.


@cache
def unpack_llvm():
    """Return a path to the library, in memory that is freed with the process."""
    import pyarrow

    descriptor = os.memfd_create("libllvmlite.so")
    with pyarrow.input_stream(PACKED_LLVM) as packed, open(descriptor, "wb", closefd=False) as file:
        shutil.copyfileobj(packed, file, 2**20)
    return f"/proc/self/fd/{descriptor}"


# Both take effect when numba is imported, which a command that needs no kernel never does.
os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "recboot_gui.system.frozen.KernelCache"
if PACKED_LLVM.exists():
    llvmlite.utils.get_library_name = unpack_llvm

sys.exit(main())
