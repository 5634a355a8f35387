"""Where the standalone app caches its compiled numba kernels.

By default numba names the cache folder after the source file's path. In the app that path is
relative, so every new working directory would mean compiling again. packaging/launch.py tells numba
to use this class.
"""

from types import FunctionType

from numba.core.caching import UserWideCacheLocator

from recboot_gui.system import folders


class KernelCache(UserWideCacheLocator):  # type: ignore[misc]
    """Puts each module's kernels in the user's cache folder."""

    def __init__(self, function: FunctionType, file: str) -> None:
        super().__init__(function, file)
        self._module = function.__module__

    def get_cache_path(self) -> str:
        return str(folders.cache() / "kernels" / self._module)
