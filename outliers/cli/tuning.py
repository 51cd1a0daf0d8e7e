"""Settings for a whole process. The command makes them; the library leaves them to its user."""

import gc
import os
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def tune_process() -> None:
    """Call this before NumPy is imported."""
    # Imports and results are many small objects with no cycles: searching them often is waste.
    gc.set_threshold(100_000)
    # Our matrices are small, and BLAS's threads would spin on the cores that our own need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most arrays are freed before a huge page repays the time that it takes to clear one.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    if sys.platform == "linux":
        _share_freed_memory()


def _share_freed_memory() -> None:
    """glibc gives each thread a heap of its own, whose freed arrays no other thread reuses."""
    with suppress(ImportError, OSError, AttributeError):  # Other C libraries may lack the call.
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
