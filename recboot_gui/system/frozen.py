"""Where the standalone app keeps its compiled kernels.

Left alone, numba names the folder after a source file's path. In the app that path is relative,
so each new working folder would mean compiling again. packaging/launch.py names this class to it.
"""

from types import FunctionType

from numba.core.caching import UserWideCacheLocator

from recboot_gui.system import folders


class KernelCache(UserWideCacheLocator):  # type: ignore[misc]
    """numba stamps each entry with the executable, so another build never loads this one's code."""

    def __init__(self, function: FunctionType, file: str) -> None:
        super().__init__(function, file)
        self._module = function.__module__

    def get_cache_path(self) -> str:
        return str(folders.cache() / "kernels" / self._module)
